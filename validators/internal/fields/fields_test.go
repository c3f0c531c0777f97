package fields

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

var (
	rule = &validators.Rule{ID: "probe/rule"}
	path = field.NewPath("a")
)

// probe is a validator that runs one check at path.
type probe func(Field)

func (probe) Describe() validators.Description {
	return validators.Description{Name: "probe", Rules: []*validators.Rule{rule}}
}

func (probe) Claim(schema.GroupVersionKind) validators.Claim { return validators.Claimed }

func (p probe) Validate(_ context.Context, c *validators.Check) error {
	p(At(c, rule, path))
	return nil
}

func (p probe) review(ctx context.Context, t *testing.T) validators.Verdict {
	return ruletest.Set(t, p).Review(ctx, validators.Review{Object: []byte(`{"apiVersion": "v1", "kind": "Probe"}`)})
}

func TestEachCheckAtItsEdges(t *testing.T) {
	lasting := func(d time.Duration) *metav1.Duration { return &metav1.Duration{Duration: d} }
	for _, test := range []struct {
		passes, fails func(Field) bool
		want          string
	}{
		{
			func(f Field) bool { return Present(f, "a") }, func(f Field) bool { return Present(f.Child("b").Index(1), "") },
			"a.b[1] Required: must be set",
		},
		{
			func(f Field) bool { return AtLeast(f, new(1), 1) && AtLeast(f, nil, 1) }, func(f Field) bool { return AtLeast(f.Key("b"), new(0), 1) },
			"a[b] Invalid: must be 1 or more",
		},
		{
			func(f Field) bool { return Between(f, new(1), 1, 2) && Between(f, new(2), 1, 2) }, func(f Field) bool { return Between(f.Member("b"), new(3), 1, 2) },
			"a.b Invalid: must be from 1 to 2",
		},
		{
			func(f Field) bool { return DurationAtLeast(f, lasting(time.Minute), time.Minute) },
			func(f Field) bool { return DurationAtLeast(f.Member("b.c"), lasting(time.Minute-1), time.Minute) },
			"a[b.c] Invalid: must be 1m or longer",
		},
		{
			func(f Field) bool { return DurationBetween(f, lasting(time.Hour), 0, time.Hour) },
			func(f Field) bool { return DurationBetween(f, lasting(time.Hour+1), 30*time.Second, time.Hour) },
			"a Invalid: must be from 30s to 1h",
		},
		{
			func(f Field) bool { return PositiveDuration(f, lasting(1)) }, func(f Field) bool { return PositiveDuration(f, lasting(0)) },
			"a Invalid: must be longer than 0s",
		},
		{
			func(f Field) bool { return NonNegativeQuantity(f, &resource.Quantity{}) },
			func(f Field) bool { return NonNegativeQuantity(f, new(resource.MustParse("-1m"))) },
			"a Invalid: must be 0 or more",
		},
		{
			func(f Field) bool { return OneOf(f, new("b"), "a", "b") && OneOf(f, IfSet(new("")), "a") },
			func(f Field) bool { return OneOf(f, new("secret"), "a", "b", "c") },
			"a NotSupported: must be a, b or c",
		},
		{
			func(f Field) bool { return MaxItems(f, 2, 2) }, func(f Field) bool { return MaxItems(f, 3, 2) },
			"a TooMany: has 3 items; at most 2 are allowed",
		},
		{
			func(f Field) bool { return Unchanged(f, []string{}, nil) }, func(f Field) bool { return Unchanged(f, nil, new("b")) },
			`a Invalid: cannot be changed; keep "b"`,
		},
		{
			func(f Field) bool { return Unchanged(f, new(1), new(1)) }, func(f Field) bool { return Unchanged(f, new(1), nil) },
			"a Invalid: cannot be added later; leave it unset",
		},
		{
			func(f Field) bool { return EmptyOr(f, "", DNSLabel) && PresentAs(f, "b", DNSLabel) }, func(f Field) bool { return EmptyOr(f.About("B"), "B", DNSLabel) },
			`a Invalid: "B": must be ` + DNSLabel.Description,
		},
		{
			func(f Field) bool { return ExactlyOne(f, Chosen("b", true), Chosen("c", false)) },
			func(f Field) bool { return ExactlyOne(f, Chosen("b", false), Chosen("c", false)) },
			"a Required: must set one of b or c",
		},
	} {
		var passed, failed bool
		var got []string
		for _, f := range probe(func(f Field) { passed, failed = test.passes(f), !test.fails(f) }).review(t.Context(), t).Errors {
			got = append(got, f.Field+" "+strings.TrimPrefix(string(f.Type), "FieldValue")+": "+f.Message)
		}
		if !passed || !failed || !slices.Equal(got, []string{test.want}) {
			t.Errorf("want %q, got %q; passed %t, failed %t", test.want, got, passed, failed)
		}
	}
}

// randomName is often valid in some form, and often at the edge of a length.
func randomName(rng *rand.Rand) string {
	parts := []string{"a", "a", "b", "0", "-", "-", ".", "/", "_", "A", "%", "é", strings.Repeat("a", 61), strings.Repeat("a.", 125)}
	var name strings.Builder
	for range rng.IntN(5) {
		name.WriteString(parts[rng.IntN(len(parts))])
	}
	return name.String()
}

func TestPlainNamesHaveEveryForm(t *testing.T) {
	rng, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		name := randomName(rng)
		if !isPlainName(name) {
			continue
		}
		plain++
		for _, form := range []Form{DNSLabel, ServiceName, Subdomain, LabelKey, LabelValue, PathSegment} {
			if faults := form.faults(name); len(faults) > 0 {
				t.Fatalf("%q: %q", name, faults)
			}
		}
	}
	if plain < 1000 {
		t.Errorf("only %d names were plain", plain)
	}
}

func TestLabelsAnnotationsAndSelectorsAreJudgedAsByKubernetes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		entries := map[string]string{randomName(rng): randomName(rng)}
		annotations := map[string]string{randomName(rng): strings.Repeat("a", i%2*(apivalidation.TotalAnnotationSizeLimitB-2))}
		selector := &metav1.LabelSelector{MatchLabels: entries, MatchExpressions: []metav1.LabelSelectorRequirement{{
			Key: randomName(rng), Operator: []metav1.LabelSelectorOperator{"In", "Exists", "Is"}[rng.IntN(3)], Values: []string{randomName(rng)}[:rng.IntN(2)],
		}}}
		var want []validators.Finding
		for _, err := range slices.Concat(
			metavalidation.ValidateLabels(entries, path.Child("labels")),
			apivalidation.ValidateAnnotations(annotations, path.Child("annotations")),
			metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path),
		) {
			want = append(want, validators.Finding{Field: err.Field, Type: err.Type})
		}
		verdict := probe(func(f Field) {
			Labels(f.Child("labels"), entries)
			Annotations(f.Child("annotations"), annotations)
			LabelSelector(f, selector)
		}).review(t.Context(), t)
		if got, want := ruletest.Places(verdict.Errors), ruletest.Places(want); !slices.Equal(got, want) {
			t.Fatalf("%+v: want %q, got %q", selector, want, got)
		}
	}
}

func TestALoopOverItemsEndsWithItsReview(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	wentOn := false
	verdict := probe(func(f Field) {
		cancel()
		f.Index(0)
		wentOn = true
	}).review(ctx, t)
	if wentOn || verdict.Result != validators.Unchecked {
		t.Errorf("went on: %t; %+v", wentOn, verdict)
	}
}

func TestOnlyTextThatCouldFitIsMatched(t *testing.T) {
	longest := strings.Repeat("a", 253) + "/" + strings.Repeat("a", 63)
	if !LabelKey.Fits(longest) {
		t.Error("the longest label key does not fit")
	}
	form := NewForm(IfShort(func(string) []string { return nil }), "anything")
	if form.Fits(longest + "a") {
		t.Error("a longer text was matched")
	}
}
