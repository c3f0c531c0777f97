package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// outputFlags say how check, audit and report show their results, and which fail the run.
type outputFlags struct {
	format string
	gate   scan.Gate
}

func (f *outputFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&f.format, "output", "o", "text", "`format`: "+strings.Join(report.Formats, ", "))
	flags.StringSliceVar(&f.gate.FailOn, "fail-on", []string{scan.FailOnInvalid}, "`list` of what exits 1: "+strings.Join(scan.FailOnChoices, ", "))
	flags.StringSliceVar(&f.gate.SkipKinds, "skip-kind", nil, "leave out this `KIND[.GROUP]`; repeatable")
	completeWith(command, "output", report.Formats...)
	completeWith(command, "fail-on", scan.FailOnChoices...)
}

func (f *outputFlags) newResults(command *cobra.Command, set *validators.Set, options report.Options) (*scan.Results, error) {
	if err := f.complete(command, set, &options); err != nil {
		return nil, err
	}
	sink, err := report.New(f.format, command.OutOrStdout(), options)
	return scan.NewResults(sink, f.gate), err
}

// complete fills in the gate, and the options that all commands share.
func (f *outputFlags) complete(command *cobra.Command, set *validators.Set, options *report.Options) error {
	if len(f.gate.FailOn) == 0 {
		// An unset variable in a pipeline must not turn the gate off.
		return fmt.Errorf("--fail-on needs one or more of %s", strings.Join(scan.FailOnChoices, ", "))
	}
	for i, choice := range f.gate.FailOn {
		if f.gate.FailOn[i] = strings.TrimSpace(choice); !slices.Contains(scan.FailOnChoices, f.gate.FailOn[i]) {
			return fmt.Errorf("unknown value %q for --fail-on; %s", choice, suggest.Choice(choice, scan.FailOnChoices))
		}
	}
	for _, d := range set.Describe() {
		for _, need := range d.Needs {
			// Of a kind that is needed by name, the other objects are ordinary ones.
			if len(need.Names) == 0 {
				f.gate.Related = append(f.gate.Related, need.GroupKind())
			}
		}
	}
	options.Command, options.Version, options.Rules = command.Name(), command.Root().Version, allRules(set)
	options.Log = command.ErrOrStderr()
	options.EveryWarning = f.gate.FailsOn(scan.FailOnWarning)
	stdout, _ := command.OutOrStdout().(*os.File)
	options.Colour = isTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return nil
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
	case results.Failed():
		return exitInvalid
	}
	return nil
}
