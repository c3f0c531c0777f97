package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/config"
	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/kubernetes"
)

// reviewFlags say how check and audit judge.
type reviewFlags struct {
	validator, profile, now string
	settings                []string
	related                 world.Paths
	config                  string
	waivers                 waiverFlags
	// applied is the configuration, once its settings are among the flags.
	applied *config.File
}

func (f *reviewFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.related.Register(flags)
	f.waivers.register(command)
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		err := run(command, args)
		return withSettingsOf(f.applied, err)
	}
	flags.StringVar(&f.config, configFlag, "", "`file` of flags and waivers; \"\" for none (default: the nearest "+config.Name+")")
	flags.StringVar(&f.validator, "validator", "", "ask only this validator (default: all that claim the kind; in a cluster, all but kubernetes)")
	flags.StringVar(&f.profile, "profile", "", "rules to apply: upstream, recommended (the default) or strict")
	flags.StringArrayVar(&f.settings, "set", nil, "`KEY=VALUE` of profile, exempt, unknownFields or VALIDATOR.PARAMETER[.KEY]; repeatable")
	flags.StringVar(&f.now, "now", "", "`time` for waivers and for rules that read the clock, such as 2026-01-02T15:04:05Z (default: the present)")
	completeWith(command, "profile", string(validators.Upstream), string(validators.Recommended), string(validators.Strict))
	_ = command.RegisterFlagCompletionFunc("validator", completeFromSet(cobra.ShellCompDirectiveNoFileComp, validatorNames))
	_ = command.RegisterFlagCompletionFunc("set", completeFromSet(cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace, settingChoices))
}

func (f *reviewFlags) clock() (func() time.Time, error) {
	if f.now == "" {
		return time.Now, nil
	}
	now, err := time.Parse(time.RFC3339, strings.Replace(f.now, " ", "T", 1))
	if err != nil {
		return nil, fmt.Errorf("--now %q is not a time such as 2026-01-02T15:04:05Z", f.now)
	}
	return func() time.Time { return now }, nil
}

// judge completes all the command's flags from the configuration, so it comes before any
// is read. It also returns the planned change in words, if there is one.
func (f *reviewFlags) judge(command *cobra.Command, inCluster bool) (judge scan.Judge, change string, err error) {
	ctx := command.Context()
	configuration, err := configure(command, f.config)
	if err != nil {
		return judge, "", err
	}
	f.applied = configuration
	now, err := f.clock()
	if err != nil {
		return judge, "", err
	}
	var related *world.World
	builtIn := kubernetes.Options{Audit: inCluster, DefinedKinds: func(group string) []string { return related.DefinedKinds(group) }}
	set, err := builtin.NewSet(builtin.Options{Now: now, Kubernetes: builtIn, More: addedValidators(ctx)})
	if err != nil {
		return judge, "", err
	}
	if err := f.waivers.start(command, configuration, set, now()); err != nil {
		return judge, "", err
	}
	related = world.New(set)
	p, err := f.parameters(ctx, set)
	judge = scan.Judge{World: related, Validator: f.validator, Scenario: scan.Scenario{Parameters: p.planned}}
	if len(p.change) > 0 {
		judge.Scenario.Planned, judge.Today = true, &scan.Scenario{Parameters: p.today}
	}
	return judge, strings.Join(p.change, " "), err
}

// parameters are those of every review of a run.
type parameters struct {
	// planned has all that the flags say. Today leaves out the validators' own
	// parameters, which describe a change; it is nil if there are none.
	planned, today json.RawMessage
	// change repeats the flags that make the difference.
	change []string
}

// parameters refuses what would otherwise make every single object unchecked.
func (f *reviewFlags) parameters(ctx context.Context, set *validators.Set) (parameters, error) {
	var p parameters
	var owners []string
	values, onBothSides := parameterValues{}, validators.CommonParameters().Names()
	if f.profile != "" {
		values["profile"] = mustMarshal(f.profile)
	}
	for _, setting := range f.settings {
		owner, err := values.add(setting, settables(set), f.validator)
		if err != nil {
			return p, fmt.Errorf("--set %s: %w", setting, err)
		}
		owners = append(owners, owner)
		name, _, _ := strings.Cut(setting, "=")
		if s, _, _ := findSettable(name, settables(set), f.validator); s.Tuning {
			onBothSides = append(onBothSides, s.Name)
		} else if owner != "" {
			p.change = append(p.change, "--set "+setting)
		}
	}
	switch crds := string(values["crds"]); {
	case crds == `"candidate"` && len(f.related.CandidateCRDs)+len(f.related.Candidate) == 0:
		return p, errors.New("--set customresource.crds=candidate needs --candidate-crds")
	case len(f.related.CandidateCRDs) > 0 && f.validator != "" && f.validator != "customresource":
		return p, fmt.Errorf("--candidate-crds has no effect with --validator %s", f.validator)
	}
	for _, path := range f.related.Candidate {
		p.change = append(p.change, "--candidate "+path)
	}
	for _, path := range f.related.CandidateCRDs {
		p.change = append(p.change, "--candidate-crds "+path)
	}

	if len(values) > 0 {
		p.planned = mustMarshal(values)
	}
	if len(p.change) > 0 {
		maps.DeleteFunc(values, func(name string, _ json.RawMessage) bool {
			return !slices.Contains(onBothSides, name)
		})
		p.today = mustMarshal(values)
	}
	return p, f.tryOut(ctx, set, p.planned, owners)
}

// tryOut has the set judge the common parameters, and each owner its own on its sample.
func (f *reviewFlags) tryOut(ctx context.Context, set *validators.Set, planned json.RawMessage, owners []string) error {
	objects := []json.RawMessage{json.RawMessage(`{"apiVersion":"v1","kind":"Unclaimed"}`)}
	for _, d := range set.Describe() {
		// The samples of custom resources would need their CRD.
		if slices.Contains(owners, d.Name) && d.Sample != "" && d.Name != "customresource" {
			sample, err := example.Apply(d.Sample)
			if err != nil {
				return err
			}
			objects = append(objects, sample)
		}
	}
	for _, object := range objects {
		review := validators.Review{Validator: f.validator, Operation: validators.Create, Object: object, Parameters: planned}
		if verdict := set.Review(ctx, review); verdict.Result == validators.Unchecked {
			return errors.New(verdict.Reason)
		}
	}
	return nil
}
