package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

// outputFlag is the -o of check, audit and report.
type outputFlag struct{ format string }

func (f *outputFlag) register(command *cobra.Command) {
	command.Flags().StringVarP(&f.format, "output", "o", "text", "`format`: "+strings.Join(report.Formats, ", "))
	completeWith(command, "output", report.Formats...)
}

func (f *outputFlag) newReport(command *cobra.Command, set *validators.Set, options report.Options) (*scan.Results, error) {
	options.Command, options.Version, options.Rules = command.Name(), command.Root().Version, allRules(set)
	stdout, _ := command.OutOrStdout().(*os.File)
	options.Colour = isTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	sink, err := report.New(f.format, command.OutOrStdout(), options)
	return scan.NewResults(sink), err
}

func isTerminal(file *os.File) bool {
	return file != nil && term.IsTerminal(int(file.Fd()))
}

// conclude ends the report, and returns the exit status that it calls for.
func conclude(results *scan.Results) error {
	if err := results.Close(); err != nil {
		return err
	}
	switch {
	case results.Summary.Unchecked > 0:
		return exitTrouble
	case results.Summary.Invalid > 0 || results.Cut > 0:
		return exitInvalid
	}
	return nil
}
