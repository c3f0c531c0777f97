package validators_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

// outline is a verdict in a line: the result, then each finding's rule and field.
// A warning starts with "~", and a preexisting finding ends with "*".
func outline(verdict validators.Verdict) string {
	parts := []string{string(verdict.Result)}
	for i, findings := range [][]validators.Finding{verdict.Errors, verdict.Warnings} {
		for _, f := range findings {
			_, rule, _ := strings.Cut(f.Rule, "/")
			part := strings.Repeat("~", i) + rule + "@" + f.Field
			if f.Preexisting {
				part += "*"
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

func create(t *testing.T, change, parameters string) validators.Review {
	return validators.Review{
		Operation:  validators.Create,
		Object:     ruletest.JSON(t, oven.Sample, change),
		Parameters: ruletest.JSON(t, parameters),
	}
}

func judge(t *testing.T, review validators.Review) validators.Verdict {
	return ruletest.Set(t, oven.Validator{}).Review(t.Context(), review)
}

func TestExamplesAndProperties(t *testing.T) {
	validatortest.Examples(t, oven.Validator{})
	validatortest.Properties(t, oven.Validator{}, validatortest.Reviews(t, oven.Validator{}))
}

func TestVerdictOnTheWire(t *testing.T) {
	for change, want := range map[string]string{
		"":                  `{"result":"valid","errors":[],"warnings":[],"truncated":false}`,
		"kind: Toaster":     `{"result":"skipped","errors":[],"warnings":[],"truncated":false}`,
		"spec.celsius: 900": `{"result":"invalid","errors":[{"field":"spec.celsius","type":"FieldValueInvalid","rule":"oven/heat","message":"must be at most 300","severity":"error","fingerprint":"f31f38fe949fe80b38f9"}],"warnings":[],"truncated":false}`,
	} {
		if got, err := json.Marshal(judge(t, create(t, change, ""))); err != nil || string(got) != want {
			t.Errorf("%q: got %s (%v)", change, got, err)
		}
	}
}

func TestParametersChooseTheFindings(t *testing.T) {
	const faults = "spec.celsius: 900\nspec.trays: [{loaves: 13}]"
	for _, test := range []struct{ change, parameters, want string }{
		{faults, "profile: upstream", "invalid heat@spec.celsius"},
		{faults, "", "invalid heat@spec.celsius tray-load@spec.trays[0].loaves"},
		{faults, "profile: strict", "invalid heat@spec.celsius tray-load@spec.trays[0].loaves tray-name@spec.trays[0].name"},
		{faults, "{profile: strict, exempt: [oven/tray-*]}", "invalid heat@spec.celsius"},
		{faults, "exempt: [oven/heat, oven/tray-load]", "valid"},
		{faults, "exempt: ['*']", "valid"},
		{faults, "{profile: upstream, maxCelsius: 1000000}", "valid"},
		{"spec.celsius: 20", "", "valid ~cold@spec.celsius"},
		{"spec.fuel: peat", "", "valid ~fuel@spec.fuel"},
		{"spec.fuel: peat", "profile: upstream", "invalid fuel@spec.fuel"},
		{"spec.celcius: 1", "", "valid ~unknown-field@spec.celcius"},
		{"spec.celcius: 1", "unknownFields: error", "invalid unknown-field@spec.celcius"},
		{"spec.celcius: 1", "unknownFields: ignore", "valid"},
	} {
		if got := outline(judge(t, create(t, test.change, test.parameters))); got != test.want {
			t.Errorf("%q with %q: got %q, want %q", test.change, test.parameters, got, test.want)
		}
	}
}

func TestAManifestMayHoldNothingUnknown(t *testing.T) {
	review := create(t, "spec.fuel: peat\nspec.Celsius: 1\nspec.trays[1][a.b]: 1", "")
	review.Manifest = true
	verdict := judge(t, review)
	if got, want := outline(verdict), "invalid unknown-field@spec.Celsius fuel@spec.fuel unknown-field@spec.trays[1][a.b]"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	if got := verdict.Errors[0].Message; got != `unknown field; did you mean "celsius"?` {
		t.Errorf("got %q", got)
	}
}

func TestAWrongTypeIsOneFindingAndTheRestIsStillChecked(t *testing.T) {
	for change, want := range map[string]string{
		"spec.fuel: 5":                      "spec.fuel: must be a string, not a number",
		"spec.trays: {top: 1}":              "spec.trays: must be a list, not an object",
		"spec.trays[0]: secret":             "spec.trays[0]: must be an object, not a string",
		"spec.trays[0].loaves: '4'":         "spec.trays[0].loaves: must be a 32-bit integer, not a string",
		"spec.trays[0].loaves: 4.5":         "spec.trays[0].loaves: must be a 32-bit integer",
		"spec.trays[0].loaves: 3000000000":  "spec.trays[0].loaves: must be a 32-bit integer",
		"spec.power: lots":                  "spec.power: must be a quantity such as 100m or 2Gi",
		"spec.power: '1e-2000000000'":       "spec.power: must be a quantity such as 100m or 2Gi",
		"metadata.labels: {a.b/c: true}":    "metadata.labels[a.b/c]: must be a string, not a boolean",
		"metadata.creationTimestamp: today": "metadata.creationTimestamp: must be a time such as 2026-01-31T09:00:00Z",
	} {
		var got []string
		for _, f := range judge(t, create(t, change+"\nspec.celsius: 900", "profile: strict")).Errors {
			got = append(got, f.Field+": "+f.Message)
		}
		if joined := strings.Join(got, "\n"); len(got) != 2 || !strings.Contains(joined+"\n", want+"\n") || !strings.Contains(joined, "spec.celsius") {
			t.Errorf("%q: want %q and the heat, got %q", change, want, got)
		}
	}
}

func TestWhatCannotBeCheckedIsNamed(t *testing.T) {
	with := func(edit func(*validators.Review)) validators.Review {
		review := create(t, "", "")
		edit(&review)
		return review
	}
	update := func(old, subResource string) validators.Review {
		return with(func(r *validators.Review) {
			r.Operation, r.OldObject, r.SubResource = validators.Update, json.RawMessage(old), subResource
		})
	}
	object := func(text string) validators.Review {
		return with(func(r *validators.Review) { r.Object = json.RawMessage(text) })
	}
	sample := string(ruletest.JSON(t, oven.Sample))
	for want, review := range map[string]validators.Review{
		`unknown parameter "profil"; did you mean "profile"?`: create(t, "", "profil: strict"),
		`unknown value "lax" for profile`:                     create(t, "", "profile: lax"),
		`no rule matches "oven/haet"; did you mean "oven/h`:   create(t, "", "exempt: [oven/haet]"),
		`no rule matches "oven/["`:                            create(t, "", "exempt: ['oven/[']"),
		`parameters.exempt must be a list`:                    create(t, "", "exempt: oven/heat"),
		`unknown value "no" for unknownFields`:                create(t, "", "unknownFields: 'no'"),
		`parameters.maxCelsius must be a 64-bit integer`:      create(t, "", "maxCelsius: hot"),
		`parameters must be a JSON object`:                    create(t, "", "[strict]"),
		`panicked: the door fell off`:                         create(t, "metadata.name: panic", ""),
		`oven: the thermometer is broken`:                     create(t, "metadata.name: broken", ""),
		`needs an apiVersion and a kind`:                      create(t, "kind: 5", ""),
		`not GROUP/VERSION`:                                   create(t, "apiVersion: a/b/c", ""),
		`unknown validator "stove"`:                           with(func(r *validators.Review) { r.Validator = "stove" }),
		`unknown operation "DELETE"`:                          with(func(r *validators.Review) { r.Operation = "DELETE" }),
		`subResource "status" needs an UPDATE`:                with(func(r *validators.Review) { r.SubResource = "status" }),
		`an UPDATE needs an oldObject`:                        update("null", ""),
		`cannot judge the subresource "scale"`:                update(sample, "scale"),
		`the old object is a Pod`:                             update(`{"apiVersion": "v1", "kind": "Pod"}`, ""),
		`has no object`:                                       object(""),
		`is not a JSON object`:                                object("[]"),
		`is not valid JSON`:                                   object(sample[:len(sample)-2]),
		`followed by more text`:                               object(sample + "{}"),
		`limit of 256 levels`:                                 object(`{"a":` + strings.Repeat("[", 256) + strings.Repeat("]", 256) + "}"),
	} {
		if verdict := judge(t, review); verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, want) {
			t.Errorf("want unchecked with %q, got %+v", want, verdict)
		}
	}
}

func TestANodeDrainIsSkipped(t *testing.T) {
	review := create(t, "{apiVersion: policy/v1, kind: Eviction}", "")
	review.SubResource = "eviction"
	if verdict := judge(t, review); verdict.Result != validators.Skipped {
		t.Errorf("got %+v", verdict)
	}
}

func TestAnInterruptedReviewIsNotValid(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	set := ruletest.Set(t, oven.Validator{Pause: func(context.Context) { cancel() }})
	if verdict := set.Review(ctx, create(t, "metadata.name: slow", "")); verdict.Result != validators.Unchecked {
		t.Errorf("got %+v", verdict)
	}
}

func TestFindingsComeInPathOrder(t *testing.T) {
	var want []string
	for i := range 12 {
		want = append(want, fmt.Sprintf("tray-load@spec.trays[%d].loaves", i))
	}
	got := outline(judge(t, create(t, "spec.trays: ["+strings.Repeat("{loaves: 13},", 12)+"]", "")))
	if diff := cmp.Diff("invalid "+strings.Join(want, " "), got); diff != "" {
		t.Error(diff)
	}
}

func TestMessagesAreOneShortLine(t *testing.T) {
	message := judge(t, create(t, `spec.fuel: "a\nb\e[31m`+strings.Repeat("é", 2000)+`"`, "")).Warnings[0].Message
	if !strings.HasPrefix(message, `a\nb\x1b[31m`) || len(message) > 1024 || !strings.HasSuffix(message, "é...") {
		t.Errorf("got %d bytes: %q", len(message), message)
	}
}

// stub is a validator made of its parts.
type stub struct {
	description validators.Description
	validate    func(*validators.Check)
}

func (s stub) Describe() validators.Description             { return s.description }
func (stub) Claim(schema.GroupVersionKind) validators.Claim { return validators.Claimed }
func (s stub) Validate(_ context.Context, c *validators.Check) error {
	s.validate(c)
	return nil
}

func TestWhoIsAsked(t *testing.T) {
	always := &validators.Rule{ID: "all/always"}
	set := ruletest.Set(t, oven.Validator{}, stub{
		validators.Description{Name: "all", Rules: []*validators.Rule{always}},
		func(c *validators.Check) { c.Forbidden(always, nil, "no") },
	})
	for _, test := range []struct{ validator, change, parameters, want string }{
		{"", "", "", "invalid always@ heat@spec.celsius"},
		{"", "", "maxCelsius: 900", "invalid always@"},
		{"all", "", "maxCelsius: 900", "unchecked"},
		{"oven", "", "exempt: [all/always]", "invalid heat@spec.celsius"},
		{"", "kind: Stove", "", "invalid always@"},
		{"oven", "kind: Stove", "", "invalid heat@spec.celsius"},
		{"oven", "kind: Toaster", "", "skipped"},
		{"oven", "metadata.name: foreign", "", "skipped"},
		{"", "metadata.name: panic", "", "unchecked always@"},
	} {
		review := create(t, "spec.celsius: 900\n"+test.change, test.parameters)
		review.Validator = test.validator
		if got := outline(set.Review(t.Context(), review)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestARuleMustBeDescribed(t *testing.T) {
	set := ruletest.Set(t, stub{validators.Description{Name: "s"}, func(c *validators.Check) {
		c.Invalid(&validators.Rule{ID: "s/hidden"}, nil, "no")
	}})
	if verdict := set.Review(t.Context(), create(t, "", "")); verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, "s/hidden") {
		t.Errorf("got %+v", verdict)
	}
}

func TestNewSetRefusesAmbiguity(t *testing.T) {
	rules := func(rules ...*validators.Rule) []validators.Validator {
		return []validators.Validator{stub{description: validators.Description{Name: "s", Rules: rules}}}
	}
	for want, members := range map[string][]validators.Validator{
		`two validators are named "oven"`: {oven.Validator{}, oven.Validator{}},
		`validator name "My Oven"`:        {stub{description: validators.Description{Name: "My Oven"}}},
		`rule ID "t/a"`:                   rules(&validators.Rule{ID: "t/a"}),
		`two rules have the ID "s/a"`:     rules(&validators.Rule{ID: "s/a"}, &validators.Rule{ID: "s/a"}),
		`unknown profile "lax"`:           rules(&validators.Rule{ID: "s/a", Profile: "lax"}),
	} {
		if _, err := validators.NewSet(members...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
