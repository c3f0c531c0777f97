package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/config"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/waiver"
	"github.com/fieldgate/fieldgate/validators"
)

// waiverFlags say which findings check and audit accept.
type waiverFlags struct {
	paths []string
	// baselinePath is the file to write.
	baselinePath string
	run          waiver.Run
}

func (f *waiverFlags) register(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.paths, "waivers", nil, "accept the findings that the waivers in this `file` cover; repeatable")
	command.Flags().StringVar(&f.baselinePath, "write-waivers", "", "write a waiver for each of today's errors to this `file`")
}

// start puts the waivers in the command's context, where every review finds them.
func (f *waiverFlags) start(command *cobra.Command, configuration *config.File, set *validators.Set, now time.Time) error {
	waivers, err := f.read(configuration)
	if err != nil {
		return err
	}
	f.run.Today = waiver.Day(now)
	if len(waivers) > 0 {
		f.run.List, err = waiver.NewList(waivers, ruleIDs(set))
		if fault, is := errors.AsType[*waiver.Fault](err); is {
			return fmt.Errorf("%s:%d: %w", waivers[fault.Index].File, waivers[fault.Index].Line, fault.Cause)
		}
	}
	if f.baselinePath != "" {
		f.run.Baseline = &waiver.Baseline{Reason: "was there on " + f.run.Today}
	}
	command.SetContext(waiver.With(command.Context(), f.run))
	return err
}

// read includes the file to write, whose reasons and dates are not to be lost. So no
// other sort of file is ever overwritten.
func (f *waiverFlags) read(configuration *config.File) ([]waiver.Waiver, error) {
	waivers := configuration.Waivers
	paths := slices.DeleteFunc(slices.Clone(f.paths), f.isBaseline)
	if f.isBaseline(configuration.Path) {
		return nil, errors.New("--write-waivers would replace the configuration; name another file, and list it there under waivers")
	}
	if info, err := os.Stat(f.baselinePath); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		paths = append(paths, f.baselinePath)
	}
	for _, path := range paths {
		file, err := config.Read(path, nil)
		if err != nil && path == f.baselinePath {
			return nil, fmt.Errorf("--write-waivers replaces only a waivers file: %w", err)
		} else if err != nil {
			return nil, fmt.Errorf("--waivers: %w", err)
		}
		waivers = append(waivers, file.Waivers...)
	}
	return waivers, nil
}

func (f *waiverFlags) isBaseline(path string) bool {
	if f.baselinePath == "" {
		return false
	}
	one, err := os.Stat(path)
	other, otherErr := os.Stat(f.baselinePath)
	if err != nil || otherErr != nil {
		return input.RealPath(path) == input.RealPath(f.baselinePath)
	}
	return os.SameFile(one, other)
}

// finish names the waivers that did nothing, and writes the baseline.
func (f *waiverFlags) finish(results *scan.Results) error {
	var usage waiver.Usage
	if f.run.List != nil {
		usage = f.run.List.Usage(f.run.Today)
	}
	results.UnusedWaivers, results.ExpiredWaivers = usage.Unused, usage.Expired
	if f.run.Baseline == nil {
		return nil
	}
	isInBaseline := func(w waiver.Waiver) bool { return w.File == f.baselinePath }
	kept := usage.Used
	if results.Summary.Unchecked > 0 || results.Judged() == 0 {
		// What was not checked may still need them.
		kept = append(kept, usage.Unused...)
	} else {
		results.UnusedWaivers = slices.DeleteFunc(usage.Unused, isInBaseline)
	}
	results.ExpiredWaivers = slices.DeleteFunc(usage.Expired, isInBaseline)
	kept = slices.DeleteFunc(kept, func(w waiver.Waiver) bool { return !isInBaseline(w) })
	added := f.run.Baseline.Waivers(results.LeavesOut)
	if err := config.WriteWaivers(f.baselinePath, append(kept, added...)); err != nil {
		return fmt.Errorf("--write-waivers: %w", err)
	}
	results.Note("wrote %s, with waivers: %d new, %d kept; pass it with --waivers, or list it under waivers in %s", f.baselinePath, len(added), len(kept), config.Name)
	return nil
}
