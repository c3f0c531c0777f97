package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan/audit"
	"github.com/fieldgate/fieldgate/validators/knative"
)

type auditCommand struct {
	connection connectionFlags
	review     reviewFlags
	output     outputFlags
	options    audit.Options
}

func newAuditCommand() *cobra.Command {
	c := &auditCommand{}
	command := &cobra.Command{
		Use:   "audit",
		Short: "Check the stored objects of a cluster, as they are or after a planned change",
		Long: `Check every stored object that a validator judges, with the cluster's own CRDs and Knative
settings. It only reads, never reads Secrets, and needs neither Gatekeeper nor the provider.

--candidate and a validator's parameter in --set describe a planned change. The report then
sets apart what is newly broken.

Exit status: 0 passed, 1 something is invalid, or what --fail-on names, 2 misuse or something
could not be checked.`,
		Example: `  # What is invalid today, as a page to send to the teams
  fieldgate audit -o html > audit.html

  # What will be invalid after a change
  fieldgate audit --candidate new-crds/ --fail-on new
  fieldgate audit --set shoot.kubernetesVersion=1.36
  fieldgate audit --set knative.features.kubernetes.podspec-nodeselector=disabled

  # One team's objects
  fieldgate audit --context production -n shop -l app=basket`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	c.connection.register(command)
	c.review.register(command)
	c.output.register(command)
	flags := command.Flags()
	flags.StringVarP(&c.options.LabelSelector, "selector", "l", "", "only objects with these labels, as for kubectl")
	flags.StringVar(&c.options.FieldSelector, "field-selector", "", "only objects with these fields, such as metadata.name=web")
	flags.IntVar(&c.options.PageSize, "chunk-size", 500, "objects to list in one request; 0 is all")
	flags.StringVar(&c.options.KnativeNamespace, "knative-namespace", knative.Namespace, "namespace of Knative Serving's ConfigMaps")
	return command
}

func (c *auditCommand) run(command *cobra.Command, _ []string) error {
	change, err := c.complete(command)
	if err != nil {
		return err
	}
	c.output.gate.OnlyChangeIsNew = change != ""
	results, err := c.output.newResults(command, c.options.World.Set(), report.Options{
		Grouped: true, Change: change, Run: runFacts(command, c.options.Judge, c.connection.inWords()),
	})
	if err != nil {
		return err
	}
	if c.options.Cluster, err = c.connection.config(); err != nil {
		return err
	}
	if err := audit.Run(command.Context(), c.options, results); err != nil {
		return err
	}
	if err := c.review.waivers.finish(results); err != nil {
		return err
	}
	status := conclude(results)
	if results.Judged() == 0 {
		command.PrintErrln("fieldgate: warning: nothing was checked, as no object that a validator judges was found")
	}
	return status
}

// complete fills the options from the flags, and returns the planned change in words.
func (c *auditCommand) complete(command *cobra.Command) (change string, err error) {
	o := &c.options
	if o.Judge, change, err = c.review.judge(command, true); err != nil {
		return "", err
	}
	o.Namespace = c.connection.chosenNamespace()
	o.Related, o.Stdin = c.review.related, command.InOrStdin()
	if _, err := labels.Parse(o.LabelSelector); err != nil {
		return "", fmt.Errorf("--selector: %w", err)
	}
	if _, err := fields.ParseSelector(o.FieldSelector); err != nil {
		return "", fmt.Errorf("--field-selector: %w", err)
	}
	if o.PageSize < 0 {
		return "", errors.New("--chunk-size must not be negative")
	}
	// These formats are written while the audit runs, and so could meet the progress line.
	streams := slices.Contains([]string{"json", "github", "gitlab"}, strings.ToLower(c.output.format))
	stdout, _ := command.OutOrStdout().(*os.File)
	if stderr, _ := command.ErrOrStderr().(*os.File); isTerminal(stderr) && (!streams || !isTerminal(stdout)) {
		o.Progress = stderr
	}
	return change, nil
}
