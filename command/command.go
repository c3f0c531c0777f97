// Package command is the fieldgate command as a library, for a program that adds
// validators of its own.
package command

import (
	"context"
	"os"

	"github.com/fieldgate/fieldgate/internal/cli"
	_ "github.com/fieldgate/fieldgate/internal/cli/headroom" // Shortens start-up.
	"github.com/fieldgate/fieldgate/validators"
)

// Version is what the version command prints. When it is empty, Go's build information gives it.
var Version string

// Main runs the command with the process's arguments and streams, and exits with its
// status. Every subcommand knows the given validators beside the built-in ones.
func Main(more ...validators.Validator) {
	os.Exit(cli.Run(context.Background(), cli.Invocation{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: Version, Validators: more,
	}))
}
