package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fieldgate/fieldgate/internal/output"
	"github.com/fieldgate/fieldgate/validators"
)

// outputFlag is the -o of check, audit and report.
type outputFlag struct{ format string }

func (f *outputFlag) register(command *cobra.Command) {
	command.Flags().StringVarP(&f.format, "output", "o", "text", "`format`: "+strings.Join(output.Formats, ", "))
	completeWith(command, "output", output.Formats...)
}

func (f *outputFlag) newReport(command *cobra.Command, set *validators.Set, options output.Options) (*output.Report, error) {
	options.Command, options.Version, options.Rules = command.Name(), command.Root().Version, allRules(set)
	stdout, _ := command.OutOrStdout().(*os.File)
	options.Colour = isTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return output.New(f.format, command.OutOrStdout(), options)
}

func isTerminal(file *os.File) bool {
	return file != nil && term.IsTerminal(int(file.Fd()))
}

// conclude ends the report, and returns the exit status that it calls for.
func conclude(report *output.Report) error {
	if err := report.Close(); err != nil {
		return err
	}
	switch {
	case report.Summary.Unchecked > 0:
		return exitTrouble
	case report.Summary.Invalid > 0 || report.Cut > 0:
		return exitInvalid
	}
	return nil
}
