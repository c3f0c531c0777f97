// Command fieldgate validates Kubernetes objects: for Gatekeeper, in files and in clusters.
package main

import (
	"context"
	"os"

	"github.com/fieldgate/fieldgate/internal/cli"
)

// version is set by release builds, with -ldflags "-X main.version=...".
var version string

func main() {
	os.Exit(cli.Run(context.Background(), cli.Invocation{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version,
	}))
}
