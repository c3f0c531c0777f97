package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/scan/audit"
	"github.com/fieldgate/fieldgate/internal/scan/coverage"
	"github.com/fieldgate/fieldgate/validators/knative"
)

type auditCommand struct {
	connection requestFlags
	scope      scopeFlags
	review     reviewFlags
	output     outputFlags
	delivery   deliveryFlags
	exitZero   bool
	options    audit.Options
}

func newAuditCommand() *cobra.Command {
	c := &auditCommand{}
	command := &cobra.Command{
		Use:   "audit",
		Short: "Check the stored objects of a cluster, as they are or after a planned change",
		Long: `Check every stored object that a validator judges, with the cluster's own CRDs and Knative
settings. It never reads Secrets, writes only with --publish, and needs neither Gatekeeper nor
the provider. With -n, rights in those namespaces are enough.

--candidate and a validator's parameter in --set describe a planned change. The report then
sets apart what is newly broken.

Exit status: 0 passed, 1 something is invalid, or what --fail-on names, 2 misuse or something
could not be checked.`,
		Example: `  # What is invalid today, as a page to send to the teams
  fieldgate audit -o html > audit.html

  # A page for each team, or Reports in each namespace
  fieldgate audit -o html --output-dir pages --split-by-label team
  fieldgate audit --publish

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
	c.scope.register(command)
	c.delivery.register(command)
	c.review.register(command)
	c.output.register(command)
	flags := command.Flags()
	flags.BoolVar(&c.exitZero, "exit-zero", false, "exit 0 in place of 1, for a job that only reports")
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
	options := report.Options{Grouped: true, Change: change, Run: runFacts(command, c.options.Judge, c.source())}
	if err := c.output.complete(command, c.options.World.Set(), &options); err != nil {
		return err
	}
	if c.options.Cluster, err = c.connection.config(); err != nil {
		return err
	}
	sink, err := c.delivery.sink(command, c.options, c.output.format, options)
	if err != nil {
		return err
	}
	results := scan.NewResults(sink, c.output.gate)
	if err := audit.Run(command.Context(), c.options, results); err != nil {
		return err
	}
	if err := c.review.waivers.finish(results); err != nil {
		return err
	}
	undelivered := c.delivery.finish(command.Context(), results)
	status := conclude(results)
	if results.Judged() == 0 {
		command.PrintErrln("fieldgate: warning: nothing was checked, as no object that a validator judges was found")
	}
	if c.exitZero && errors.Is(status, exitInvalid) {
		status = nil
	}
	return cmp.Or(undelivered, status)
}

// complete fills the options from the flags, and returns the planned change in words.
func (c *auditCommand) complete(command *cobra.Command) (change string, err error) {
	o := &c.options
	if o.Judge, change, err = c.review.judge(command, true); err != nil {
		return "", err
	}
	o.Related, o.Stdin, o.Coverage = c.review.related, command.InOrStdin(), coverage.New()
	if err := c.scope.apply(o); err != nil {
		return "", err
	}
	if err := c.delivery.apply(o, c.review.waivers.baselinePath != ""); err != nil {
		return "", err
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

// source names the cluster, and the namespaces if some were chosen.
func (c *auditCommand) source() string {
	words := c.connection.inWords(c.options.Namespaces...)
	if c.options.NamespaceSelector != nil {
		words += ", where a namespace has the labels " + c.options.NamespaceSelector.String()
	}
	return words
}
