package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/rules/inputrules"
	"github.com/fieldgate/fieldgate/validators"
)

func completeWith(command *cobra.Command, flag string, choices ...string) {
	// The only errors are for a flag that does not exist or already has a completion.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func completeFromSet(directive cobra.ShellCompDirective, choices func(*validators.Set) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		set, err := newSet(command.Context(), nil)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return slices.DeleteFunc(choices(set), func(choice string) bool { return !strings.HasPrefix(choice, typed) }), directive
	}
}

func validatorNames(set *validators.Set) []string {
	var names []string
	for _, d := range set.Describe() {
		names = append(names, d.Name)
	}
	return names
}

// settingChoices has each parameter alone or, where its values are few, with each of them.
func settingChoices(set *validators.Set) []string {
	var choices []string
	for _, s := range settables(set) {
		values := s.Choices
		if s.Type == validators.BooleanParameter {
			values = []string{"true", "false"}
		}
		if len(values) == 0 {
			choices = append(choices, s.fullName())
		}
		for _, value := range values {
			choices = append(choices, s.fullName()+"="+value)
		}
	}
	return choices
}

func allRules(set *validators.Set) []*validators.Rule {
	var rules []*validators.Rule
	for _, d := range set.Describe() {
		rules = append(rules, d.Rules...)
	}
	return append(rules, inputrules.Description.Rules...)
}

func ruleIDs(set *validators.Set) []string {
	var ids []string
	for _, rule := range allRules(set) {
		ids = append(ids, rule.ID)
	}
	return ids
}
