package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/policy"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/templates"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	onlyTemplate    = "template"
	onlyConstraints = "constraints"
)

type policyCommand struct {
	provider, only string
}

func newPolicyCommand() *cobra.Command {
	c := &policyCommand{}
	command := &cobra.Command{
		Use:   "policy VALIDATOR",
		Short: "Print a validator's ConstraintTemplate and stock constraints",
		Long: `Print a validator's ConstraintTemplate and its stock constraints. They audit every object of
its kinds, and warn or deny where a namespace, or a cluster-scoped object, has the label
fieldgate.dev/enforce. No cluster is contacted.`,
		Example: `  # Gatekeeper must have read the template before it takes the constraints
  fieldgate policy shoot --provider garden --only template | kubectl apply -f -
  fieldgate policy shoot --only constraints | kubectl apply -f -`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFromSet(cobra.ShellCompDirectiveNoFileComp, validatorNames),
		RunE:              c.run,
	}
	command.Flags().StringVar(&c.provider, "provider", policy.DefaultProvider, "`name` of the Provider that the template calls")
	command.Flags().StringVar(&c.only, "only", "", "print only this `part`: template or constraints")
	completeWith(command, "only", onlyTemplate, onlyConstraints)
	return command
}

func (c *policyCommand) run(command *cobra.Command, args []string) error {
	if !slices.Contains([]string{"", onlyTemplate, onlyConstraints}, c.only) {
		return fmt.Errorf("unknown value %q for --only; use template or constraints", c.only)
	}
	set, err := newSet(command.Context(), nil)
	if err != nil {
		return err
	}
	d, err := describe(set, args[0])
	if err != nil {
		return err
	}
	p, err := policy.For(templates.Sources(), d, c.provider)
	if err != nil {
		return err
	}

	var parts []string
	if c.only != onlyConstraints {
		parts = append(parts, p.Template)
	}
	if c.only != onlyTemplate {
		if p.Constraints == "" {
			return fmt.Errorf("%s declares no kinds for constraints to match; set Description.Kinds, or use --only template", d.Name)
		}
		parts = append(parts, p.Constraints+p.ClusterScoped)
	}
	_, err = fmt.Fprint(command.OutOrStdout(), strings.Join(parts, "---\n"))
	return err
}

func describe(set *validators.Set, validator string) (validators.Description, error) {
	names := validatorNames(set)
	if i := slices.Index(names, validator); i >= 0 {
		return set.Describe()[i], nil
	}
	return validators.Description{}, fmt.Errorf("unknown validator %q; %s", validator, suggest.Choice(validator, names))
}
