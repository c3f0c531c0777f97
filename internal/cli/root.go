// Package cli is the fieldgate command: its flags, its help and its exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

// Invocation is what one run of the command gets from its process.
type Invocation struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Version is the release's. When empty, Go's build information gives it.
	Version string
	// Validators are added to the built-in ones.
	Validators []validators.Validator
}

// exitStatus is the error of a command that has already said all there is to say.
type exitStatus int

const (
	// exitInvalid says that something is wrong with what was examined.
	exitInvalid exitStatus = 1
	// exitTrouble says that the command was misused, or could not examine everything.
	exitTrouble exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

const maxErrorLineBytes = 2000

// Run runs the command and returns its exit status.
func Run(ctx context.Context, invocation Invocation) int {
	root := newRootCommand(resolveVersion(invocation.Version))
	// Cobra takes nil to mean os.Args.
	root.SetArgs(append([]string{}, invocation.Args...))
	root.SetIn(invocation.Stdin)
	root.SetOut(invocation.Stdout)
	root.SetErr(invocation.Stderr)

	err := root.ExecuteContext(context.WithValue(ctx, addedKey{}, invocation.Validators))
	if err == nil {
		return 0
	}
	if status, said := errors.AsType[exitStatus](err); said {
		return int(status)
	}
	// Errors quote file names and what servers said.
	for line := range strings.Lines("fieldgate: " + err.Error()) {
		fmt.Fprintln(invocation.Stderr, printable.Line(strings.TrimSpace(line), maxErrorLineBytes))
	}
	return int(exitTrouble)
}

func newRootCommand(version string) *cobra.Command {
	root := &cobra.Command{
		Use:   "fieldgate",
		Short: "Validate Kubernetes objects for Gatekeeper, in files and in clusters",
		Long: `fieldgate judges Kubernetes' built-in kinds, Evictions, custom resources, Gardener
Shoots, gardenlet configuration and Knative workloads. It says which objects are
invalid today, and which will be after a planned change.

Exit status: 0 nothing is invalid, 1 something is invalid, 2 misuse or something
could not be checked.`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("fieldgate {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, command.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(),
		newAuditCommand(),
		newReportCommand(),
		newExportCommand(),
		newRulesCommand(),
		newPolicyCommand(),
		endsInOrder(newServeCommand(version)),
		newDoctorCommand(),
		newConstraintsCommand(),
		newCandidatesCommand(),
		newVersionCommand(version),
	)
	return root
}

// endsInOrder makes the first signal cancel the command's context, and only a second
// one end the process. Other commands end at once, even while they wait for input.
func endsInOrder(command *cobra.Command) *cobra.Command {
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop)
		command.SetContext(ctx)
		return run(command, args)
	}
	return command
}
