package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/rules/ruledoc"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

type rulesCommand struct {
	format string
	sample bool
}

func newRulesCommand() *cobra.Command {
	c := &rulesCommand{}
	command := &cobra.Command{
		Use:   "rules [ID | VALIDATOR | PATTERN]",
		Short: "List the rules, or explain one",
		Example: `  # All rules, one validator's, and those that a pattern in exempt would waive
  fieldgate rules
  fieldgate rules eviction
  fieldgate rules '*/unknown-field'

  # One rule, with a refused and an accepted example
  fieldgate rules eviction/hand-over`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFromSet(cobra.ShellCompDirectiveNoFileComp, ruleIDs),
		RunE: func(command *cobra.Command, args []string) error {
			text, err := c.answer(command.Context(), append(args, "*")[0])
			if err == nil {
				_, err = fmt.Fprint(command.OutOrStdout(), text)
			}
			return err
		},
	}
	command.Flags().StringVarP(&c.format, "output", "o", "text", "`format`: text, json")
	command.Flags().BoolVar(&c.sample, "sample", false, "print the valid object that a validator's examples change")
	completeWith(command, "output", "text", "json")
	return command
}

func (c *rulesCommand) answer(ctx context.Context, query string) (string, error) {
	if c.format != "text" && c.format != "json" {
		return "", fmt.Errorf("unknown output format %q; use text or json", c.format)
	}
	set, err := newSet(ctx, ruledoc.Now)
	if err != nil {
		return "", err
	}
	if c.sample {
		return sampleOf(set, query)
	}

	rules := slices.DeleteFunc(ruledoc.Rules(set), func(r ruledoc.Rule) bool {
		matches, _ := path.Match(query, r.ID)
		return !matches && query != "*" && query != path.Dir(r.ID)
	})
	switch {
	case len(rules) == 0:
		if nearest, found := suggest.Nearest(query, slices.Concat(ruleIDs(set), validatorNames(set))); found {
			return "", fmt.Errorf("no rule matches %q; did you mean %q?", query, nearest)
		}
		return "", fmt.Errorf("no rule matches %q; 'fieldgate rules' lists them", query)
	case rules[0].ID != query && c.format == "json":
		return indentedJSON(rules)
	case rules[0].ID != query:
		return ruledoc.Table(rules), nil
	}
	explanation, err := rules[0].Explain(ctx, set)
	if err == nil && c.format == "json" {
		return indentedJSON(explanation)
	}
	return explanation.Text(), err
}

func sampleOf(set *validators.Set, validator string) (string, error) {
	d, err := describe(set, validator)
	if err != nil {
		return "", errors.New("--sample needs a validator's name; " + suggest.Choice(validator, validatorNames(set)))
	}
	if d.Sample == "" {
		return "", fmt.Errorf("%s has no sample", d.Name)
	}
	return example.Dedent(d.Sample) + "\n", nil
}

func indentedJSON[T []ruledoc.Rule | ruledoc.Explanation](value T) (string, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return string(text) + "\n", err
}
