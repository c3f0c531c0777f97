// Command fieldgate validates Kubernetes objects: for Gatekeeper, in files and in clusters.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/fieldgate/fieldgate/internal/cli"
)

// version is set by release builds, with -ldflags "-X main.version=...".
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for an orderly end; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, cli.Invocation{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version,
	}))
}
