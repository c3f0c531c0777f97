package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/report/openreports"
	"github.com/fieldgate/fieldgate/internal/report/split"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/scan/audit"
)

// deliveryFlags hand the findings of an audit to the teams: in the cluster, or as a file for each.
type deliveryFlags struct {
	publish            bool
	publishAs          string
	folder, splitLabel string

	publisher *openreports.Publisher
}

func (f *deliveryFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.publish, "publish", false, "also keep the findings in the cluster, as the Reports of openreports.io")
	flags.StringVar(&f.publishAs, "publish-as", "", "`suffix` that keeps this run's Reports apart from those of others")
	flags.StringVar(&f.folder, "output-dir", "", "write a report for each namespace into this `folder`, in the format of -o")
	flags.StringVar(&f.splitLabel, "split-by-label", "", "write one for each value of this `label` of namespaces instead")
}

func (f *deliveryFlags) apply(o *audit.Options, writesWaivers bool) error {
	switch {
	case f.publishAs != "" && !f.publish:
		return errors.New("--publish-as needs --publish")
	case f.publish && writesWaivers:
		return errors.New("--publish with --write-waivers would publish every error as waived; write the waivers first")
	case f.splitLabel != "" && f.folder == "":
		return errors.New("--split-by-label needs --output-dir")
	}
	if faults := validation.IsQualifiedName(f.splitLabel); f.splitLabel != "" && len(faults) > 0 {
		return fmt.Errorf("--split-by-label %q is not the key of a label: %s", f.splitLabel, strings.Join(faults, "; "))
	}
	o.WantsLabels = f.splitLabel != "" || f.folder != "" && len(o.Namespaces) == 0
	if f.publish {
		o.OutputGroup = openreports.Group
	}
	return nil
}

// sink has the run's own report last, so that its notes tell of the others.
func (f *deliveryFlags) sink(command *cobra.Command, o audit.Options, format string, options report.Options) (_ scan.Sink, err error) {
	var all sinks
	if f.publish {
		f.publisher, err = openreports.New(command.Context(), o.Cluster, o.Coverage, openreports.Options{Change: options.Change, Suffix: f.publishAs})
		if err != nil {
			return nil, fmt.Errorf("--publish: %w", err)
		}
		all = append(all, f.publisher)
	}
	if f.folder != "" {
		splitter, err := split.New(o.Coverage, split.Options{Folder: f.folder, Format: format, Label: f.splitLabel, Report: options})
		if err != nil {
			return nil, fmt.Errorf("--output-dir: %w", err)
		}
		all, format = append(all, splitter), "text"
	}
	own, err := report.New(format, command.OutOrStdout(), options)
	return append(all, own), err
}

func (f *deliveryFlags) finish(ctx context.Context, results *scan.Results) error {
	if f.publisher == nil {
		return nil
	}
	done, err := f.publisher.Publish(ctx)
	results.Note("%s", done)
	if err != nil {
		return fmt.Errorf("--publish: %w", err)
	}
	return nil
}

// sinks all get each result.
type sinks []scan.Sink

func (all sinks) Add(result *scan.Result) (err error) {
	for _, sink := range all {
		err = errors.Join(err, sink.Add(result))
	}
	return err
}

func (all sinks) Finish(totals *scan.Totals) (err error) {
	for _, sink := range all {
		err = errors.Join(err, sink.Finish(totals))
	}
	return err
}
