package validatortest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	ruleCone = &validators.Rule{
		ID: "kiln/cone", Summary: "The cone is at most 10.",
		Refuses: []validators.Example{{Change: "cone: 11", Field: "cone"}},
		Accepts: []validators.Example{{}},
	}
	ruleFuel = &validators.Rule{
		ID: "kiln/fuel", Summary: "A kiln has a fuel.",
		Refuses: []validators.Example{{Change: "fuel: null", Field: "fuel"}},
		Accepts: []validators.Example{{}},
	}
)

// kiln is a validator with the flaw that it names.
type kiln struct {
	flaw    string
	partial bool
}

func (k kiln) Describe() validators.Description {
	return validators.Description{
		Name: "kiln", Rules: []*validators.Rule{ruleCone, ruleFuel}, PartialTypes: k.partial,
		Sample: "{apiVersion: example.com/v1, kind: Kiln, metadata: {name: a}, cone: 6, fuel: gas}",
	}
}

func (kiln) Claim(schema.GroupVersionKind) validators.Claim { return validators.Claimed }

func (k kiln) Validate(_ context.Context, c *validators.Check) error {
	var object struct {
		metav1.PartialObjectMetadata `json:",inline"`
		Cone                         int    `json:"cone"`
		Fuel                         string `json:"fuel"`
	}
	if err := c.Decode(&object); err != nil {
		return err
	}
	if object.Cone > 10 {
		c.Invalid(ruleCone, field.NewPath("cone"), "must be at most 10")
		switch {
		case k.flaw == "returns early", k.flaw == "returns when exempt" && !c.Applies(ruleCone):
			return nil
		case k.flaw == "gives up", k.flaw == "gives up on updates" && c.Operation == validators.Update:
			return errors.New("too hot to look")
		case k.flaw == "misspells":
			c.Required(ruleFuel, field.NewPath("metadata", "lables"), "must be set")
		case k.flaw == "says more":
			c.AsWarnings().Invalid(ruleFuel, field.NewPath("fuel"), "will run out")
		}
	}
	if object.Fuel == "" {
		c.Required(ruleFuel, field.NewPath("fuel"), "must be set")
	}
	return nil
}

// recorder takes the failures of a test that is meant to fail.
type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures += fmt.Sprintf(format+"\n", args...)
}

func wantFailure(t *testing.T, want string, test func(testing.TB)) {
	t.Helper()
	r := &recorder{TB: t}
	test(r)
	if !strings.Contains(r.failures, want) || (want == "") != (r.failures == "") {
		t.Errorf("want a failure with %q, got %q", want, r.failures)
	}
}

func TestExamplesPinTheWholeVerdict(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(updateVariable, "1")
	Examples(t, kiln{})
	t.Setenv(updateVariable, "")
	Examples(t, kiln{})
	wantFailure(t, "will run out", func(t testing.TB) { Examples(t, kiln{flaw: "says more"}) })

	if err := os.WriteFile("glaze.go", []byte(`var ruleGlaze = &validators.Rule{ID: "kiln/glaze"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, "glaze.go declares kiln/glaze", func(t testing.TB) { Examples(t, kiln{}) })
}

func TestPropertiesFindFlaws(t *testing.T) {
	twoFaults := validators.Review{Operation: validators.Create, Object: []byte(`{"apiVersion": "example.com/v1", "kind": "Kiln", "cone": 11}`)}
	for validator, want := range map[kiln]string{
		{}:                                 "",
		{partial: true}:                    "",
		{flaw: "misspells"}:                "no such place as metadata.lables",
		{flaw: "misspells", partial: true}: "no such place as metadata.lables",
		{flaw: "gives up"}:                 "unchecked: kiln: too hot",
		{flaw: "gives up on updates"}:      "an unchanged update is unchecked",
		{flaw: "returns when exempt"}:      "exempting kiln/cone removes kiln/fuel",
	} {
		wantFailure(t, want, func(t testing.TB) { Properties(t, validator, append(Reviews(t, validator), twoFaults)) })
	}
}

func TestIndependenceFindsAnEarlyReturn(t *testing.T) {
	hasty, excuse := kiln{flaw: "returns early"}, Prerequisite{Rule: ruleCone, Of: []*validators.Rule{ruleFuel}}
	Independence(t, kiln{})
	Independence(t, hasty, excuse)
	wantFailure(t, "kiln/cone hides kiln/fuel", func(t testing.TB) { Independence(t, hasty) })
	wantFailure(t, "does not hide it", func(t testing.TB) { Independence(t, kiln{}, excuse) })
}

var (
	clays = validators.Relate(validators.Need{GroupVersionKind: schema.GroupVersionKind{Version: "v1", Kind: "Clay"}, Resource: "clays"},
		func(object json.RawMessage) (validators.Entry[bool], error) {
			var clay metav1.PartialObjectMetadata
			err := json.Unmarshal(object, &clay)
			return validators.Entry[bool]{Key: clay.Name}, err
		})
	twoClays = `
		{apiVersion: v1, kind: Clay, metadata: {name: red}}
		---
		{apiVersion: v1, kind: Clay, metadata: {name: white}}`
	ruleClay = &validators.Rule{
		ID: "potter/clay", Summary: "The clay exists.",
		Refuses: []validators.Example{{With: twoClays, Change: "clay: blue", Field: "clay"}},
		Accepts: []validators.Example{{With: twoClays}, {With: twoClays, Change: "clay: white"}, {Change: "clay: blue"}},
	}
)

// potter looks objects up.
type potter struct{ kiln }

func (potter) Describe() validators.Description {
	return validators.Description{
		Name: "potter", Rules: []*validators.Rule{ruleClay}, Needs: []*validators.Need{clays.Need}, PartialTypes: true,
		Sample: "{apiVersion: example.com/v1, kind: Pot, clay: red}", SampleTextField: "clay",
	}
}

func (potter) Validate(_ context.Context, c *validators.Check) error {
	var pot struct {
		Clay string `json:"clay"`
	}
	err := c.Decode(&pot)
	if _, presence := clays.Lookup(c, pot.Clay); presence == validators.Absent {
		c.Invalid(ruleClay, field.NewPath("clay"), "must name a Clay")
	}
	return err
}

func TestExamplesCarryRelatedObjects(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(updateVariable, "1")
	Examples(t, potter{})
	Properties(t, potter{}, Reviews(t, potter{}))
}
