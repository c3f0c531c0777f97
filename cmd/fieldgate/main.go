// Command fieldgate validates Kubernetes objects: for Gatekeeper, in files and in clusters.
package main

import "github.com/fieldgate/fieldgate/command"

// version is set by release builds, with -ldflags "-X main.version=...".
var version string

func main() {
	command.Version = version
	command.Main()
}
