package cli

import (
	"errors"
	"fmt"
	"path"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/violations"
	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
)

type reportCommand struct {
	connection  connectionFlags
	output      outputFlags
	export      string
	constraints []string
}

func newReportCommand() *cobra.Command {
	c := &reportCommand{}
	command := &cobra.Command{
		Use:   "report",
		Short: "Show what Gatekeeper's own audit found",
		Long: `Show the violations of Gatekeeper's latest audit, grouped by namespace and object.

They come from the status of the cluster's constraints, which keeps only some; the report says
how many were cut. With --export they come in full from Gatekeeper's disk export, and no
cluster is contacted.

Exit status: 0 passed, 1 some violation, or what --fail-on names, 2 misuse,
or the audit is missing or incomplete.`,
		Example: `  # From the constraints' status, leaving out other policies
  fieldgate report --constraint 'Fieldgate*'

  # In full, from the latest run in a copy of the export folder
  fieldgate report --export violations/ -o html > report.html`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	c.connection.register(command)
	c.output.register(command)
	command.Flags().StringVar(&c.export, "export", "", "`path` of a file or folder of Gatekeeper's disk export, or - for standard input")
	command.Flags().StringArrayVar(&c.constraints, "constraint", nil, "only constraints whose name or kind matches this `pattern`; repeatable")
	return command
}

func (c *reportCommand) run(command *cobra.Command, _ []string) error {
	for _, pattern := range c.constraints {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--constraint %q: %w", pattern, err)
		}
	}
	set, err := newSet(command.Context(), nil)
	if err != nil {
		return err
	}
	results, err := c.output.newResults(command, set, report.Options{Grouped: true, FindingsOnly: true, Policies: true, Run: c.runFacts(command)})
	if err != nil {
		return err
	}
	audit := &violations.Audit{Results: results, Rules: allRules(set), Namespace: c.connection.chosenNamespace(), Constraints: c.constraints}
	if err := c.read(command, audit); err != nil {
		return err
	}
	return conclude(results)
}

// runFacts has no time, as the notes give that of Gatekeeper's audit.
func (c *reportCommand) runFacts(command *cobra.Command) report.Run {
	source := "Gatekeeper's export in " + pathsInWords([]string{c.export})
	if c.export == "" {
		source = "Gatekeeper's audit of " + c.connection.inWords(c.connection.chosenNamespace())
	}
	return report.Run{Source: source, Profile: "each constraint's own", Flags: givenFlags(command)}
}

func (c *reportCommand) read(command *cobra.Command, audit *violations.Audit) error {
	if c.export != "" {
		if c.connection.Kubeconfig != "" || c.connection.CurrentContext != "" {
			return errors.New("--export reads files, not a cluster; leave out --kubeconfig and --context")
		}
		return audit.ReadExport(c.export, command.InOrStdin())
	}
	config, err := c.connection.config()
	if err != nil {
		return err
	}
	client, err := cluster.Connect(config)
	if err != nil {
		return err
	}
	if err := client.RequireNamespace(command.Context(), audit.Namespace); err != nil {
		return err
	}
	return audit.ReadStatus(command.Context(), config)
}
