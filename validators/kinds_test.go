package validators_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestKindsClaimEveryVersionOfTheirOwnGroup(t *testing.T) {
	wheel := kilnKind.GroupVersion().WithKind("Wheel")
	kinds := validators.Kinds{{GroupVersionKind: kilnKind}, {GroupVersionKind: wheel, OnRequest: true}}
	for kind, want := range map[schema.GroupVersionKind]validators.Claim{
		kilnKind:                               validators.Claimed,
		kilnKind.GroupKind().WithVersion("v2"): validators.Claimed,
		wheel:                                  validators.ClaimedOnRequest,
		{Group: "other.example.com", Version: "v1", Kind: "Kiln"}: validators.NotClaimed,
		kilnKind.GroupVersion().WithKind("Pot"):                   validators.NotClaimed,
	} {
		if got := kinds.Claim(kind); got != want {
			t.Errorf("%s: want %d, got %d", kind, want, got)
		}
	}
}

func TestAnUnknownVersionIsInvalidOrUncheckedAndNeverJudged(t *testing.T) {
	judged := false
	setFor := func(kind schema.GroupVersionKind) *validators.Set {
		return ruletest.Set(t, declared{validators.Description{Name: "kiln", Kinds: validators.Kinds{{GroupVersionKind: kind}}},
			func(*validators.Check) error { judged = true; return nil }})
	}
	object := ruletest.JSON(t, kiln, "apiVersion: pottery.example.com/v2")
	for _, test := range []struct {
		manifest   bool
		parameters string
		want       validators.Result
	}{
		{true, "{}", validators.Invalid},
		{false, "profile: upstream", validators.Invalid},
		{false, "{}", validators.Unchecked},
		{true, "exempt: [kiln/api-version]", validators.Unchecked},
	} {
		verdict := setFor(kilnKind).Review(t.Context(), validators.Review{
			Operation: validators.Create, Manifest: test.manifest, Object: object, Parameters: ruletest.JSON(t, test.parameters),
		})
		said := verdict.Reason
		for _, f := range verdict.Errors {
			said += f.Rule + " " + f.Field + " " + f.Message
		}
		if judged || verdict.Result != test.want || !strings.Contains(said, "pottery.example.com/v1") {
			t.Errorf("%+v: judged is %t, and the verdict %+v", test, judged, verdict)
		}
	}

	anyVersion := setFor(kilnKind.GroupKind().WithVersion(""))
	if verdict := anyVersion.Review(t.Context(), validators.Review{Manifest: true, Object: object}); !judged || verdict.Result != validators.Valid {
		t.Errorf("a kind with no version: judged is %t, and the verdict %+v", judged, verdict)
	}
}

func TestPartialTypesHaveNoUnknownFields(t *testing.T) {
	type partial struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct {
			Cone int `json:"cone"`
		} `json:"spec"`
	}
	rulesBroken := func(partialTypes bool, change string) (rules []string) {
		set := ruletest.Set(t, declared{validators.Description{Name: "kiln", Kinds: validators.Kinds{{GroupVersionKind: kilnKind}}, PartialTypes: partialTypes},
			func(c *validators.Check) error { _, err := validators.Prepare[partial](c); return err }})
		verdict := set.Review(t.Context(), validators.Review{
			Operation: validators.Create, Manifest: true, Object: ruletest.JSON(t, kiln, change), Parameters: []byte(`{"unknownFields": "error"}`),
		})
		if verdict.Result == validators.Unchecked {
			t.Fatal(verdict.Reason)
		}
		for _, f := range append(verdict.Errors, verdict.Warnings...) {
			rules = append(rules, f.Rule+" "+f.Field)
		}
		return rules
	}
	for _, test := range []struct {
		partialTypes bool
		change       string
		want         []string
	}{
		{true, "spec: {cone: 6, glaze: tin}", nil},
		{true, "spec: {cone: hot, glaze: tin}", []string{"kiln/field-type spec.cone"}},
		{false, "spec: {cone: 6, glaze: tin}", []string{"kiln/unknown-field apiVersion", "kiln/unknown-field kind", "kiln/unknown-field spec.glaze"}},
	} {
		if diff := cmp.Diff(test.want, rulesBroken(test.partialTypes, test.change)); diff != "" {
			t.Errorf("%+v:\n%s", test, diff)
		}
	}
}
