package metadata

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const sample = `{apiVersion: example.com/v1, kind: Jar, metadata: {name: a, namespace: b, uid: c, resourceVersion: "7", generation: 2,
  creationTimestamp: "2026-01-01T00:00:00Z"}}`

var (
	jar  = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Jar"}
	rule = &validators.Rule{ID: "jar/metadata"}
)

// jars is both a validator and an API server's strategy, for a kind that has only metadata.
type jars struct {
	rest.RESTCreateUpdateStrategy
	kind     validators.Kind
	form     fields.Form
	upstream apivalidation.ValidateNameFunc
}

type validator struct{ jars }

func (v validator) Describe() validators.Description {
	return validators.Description{Name: "jar", Kinds: validators.Kinds{v.kind}, Rules: []*validators.Rule{rule}}
}

func (validator) Claim(schema.GroupVersionKind) validators.Claim { return validators.Claimed }

func (v validator) Validate(_ context.Context, c *validators.Check) error {
	write, err := validators.Prepare[metav1.PartialObjectMetadata](c)
	if err == nil {
		Name(c, rule, write.Metadata, v.form)
		Prefix(c, rule, write.Metadata, v.form)
		Contents(c, rule, write.Metadata)
	}
	return err
}

func (jars) ObjectKinds(runtime.Object) ([]schema.GroupVersionKind, bool, error) {
	return []schema.GroupVersionKind{jar}, false, nil
}
func (j jars) NamespaceScoped() bool                                                   { return !j.kind.ClusterScoped }
func (jars) PrepareForUpdate(context.Context, runtime.Object, runtime.Object)          {}
func (jars) Canonicalize(runtime.Object)                                               {}
func (jars) WarningsOnCreate(context.Context, runtime.Object) []string                 { return nil }
func (jars) WarningsOnUpdate(context.Context, runtime.Object, runtime.Object) []string { return nil }

func (jars) PrepareForCreate(_ context.Context, object runtime.Object) {
	object.(*metav1.PartialObjectMetadata).Generation = 1
}

func (j jars) Validate(_ context.Context, object runtime.Object) field.ErrorList {
	return apivalidation.ValidateObjectMeta(&object.(*metav1.PartialObjectMetadata).ObjectMeta, j.NamespaceScoped(), j.upstream, Path)
}

func (j jars) ValidateUpdate(ctx context.Context, object, _ runtime.Object) field.ErrorList {
	return j.Validate(ctx, object)
}

// causes takes a write through the steps of an API server's handlers and store.
func (j jars) causes(t *testing.T, review validators.Review) []validators.Finding {
	var object, old metav1.PartialObjectMetadata
	if err := errors.Join(json.Unmarshal(review.Object, &object), json.Unmarshal(review.OldObject, &old)); err != nil {
		t.Fatal(err)
	}
	owners := object.OwnerReferences
	object.ManagedFields, object.OwnerReferences = nil, nil
	for _, owner := range owners {
		if !slices.ContainsFunc(object.OwnerReferences, func(kept metav1.OwnerReference) bool { return reflect.DeepEqual(kept, owner) }) {
			object.OwnerReferences = append(object.OwnerReferences, owner)
		}
	}
	if j.kind.ClusterScoped {
		old.Namespace = ""
	}
	ctx := request.WithNamespace(t.Context(), cmp.Or(object.Namespace, old.Namespace))
	generated := object.Name == "" && object.GenerateName != ""

	var err error
	if review.Operation == validators.Create {
		rest.WipeObjectMetaSystemFields(&object)
		rest.FillObjectMetaSystemFields(&object)
		if generated {
			object.Name = names.SimpleNameGenerator.GenerateName(object.GenerateName)
		}
		err = rest.BeforeCreate(j, ctx, &object)
	} else {
		if generated {
			object.Name = old.Name
		}
		err = rest.BeforeUpdate(j, ctx, &object, &old)
	}
	if err == nil {
		return nil
	}
	refusal, is := errors.AsType[*apierrors.StatusError](err)
	if !is || !apierrors.IsInvalid(err) {
		t.Fatalf("%v\n%s", err, review.Object)
	}
	var findings []validators.Finding
	for _, cause := range refusal.ErrStatus.Details.Causes {
		if generated && cause.Field == "metadata.name" {
			cause.Field = "metadata.generateName"
		}
		findings = append(findings, validators.Finding{Field: cause.Field, Type: field.ErrorType(cause.Type)})
	}
	return findings
}

// The server counts owners after it has dropped the repeats.
var ownerIndex = regexp.MustCompile(`ownerReferences\[\d+\]`)

func places(findings []validators.Finding) []string {
	for i := range findings {
		findings[i].Field = ownerIndex.ReplaceAllString(findings[i].Field, "ownerReferences[]")
	}
	return ruletest.Places(findings)
}

func TestMutantsGetTheAPIServersVerdict(t *testing.T) {
	const owner = `{apiVersion: v1, kind: Pod, name: a, uid: "1", controller: true}`
	mutator, err := mutate.New[metav1.PartialObjectMetadata](mutate.Hints{
		"generateName":      `[a-, a., A-, aB-, "-", "a%", a.b]`,
		"finalizers":        `[[orphan, foregroundDeletion], [example.com/a], [a b]]`,
		"ownerReferences":   "[[" + owner + ", " + owner + "]]",
		"ownerReferences[]": "[" + owner + `, {apiVersion: v1, kind: Event, name: b, uid: "2", controller: true}]`,
	})
	if err != nil {
		t.Fatal(err)
	}
	olds := []string{"", `metadata.deletionTimestamp: "2026-01-02T00:00:00Z"` + "\nmetadata.deletionGracePeriodSeconds: 0\nmetadata.finalizers: [example.com/a]"}
	rng, seen, accepted := rand.New(rand.NewPCG(1, 2)), map[string]bool{}, 0
	for _, j := range []jars{
		{kind: validators.Kind{GroupVersionKind: jar, NeedsResourceVersion: true}, form: fields.Subdomain, upstream: apivalidation.NameIsDNSSubdomain},
		{kind: validators.Kind{GroupVersionKind: jar, NeedsResourceVersion: true, ClusterScoped: true}, form: fields.DNSLabel, upstream: apivalidation.NameIsDNSLabel},
	} {
		set := ruletest.Set(t, validator{j})
		for i := range 1500 {
			review := validators.Review{Operation: []validators.Operation{validators.Create, validators.Update}[i%2], OldObject: ruletest.JSON(t, sample, olds[i/2%2])}
			var object map[string]any
			if err := json.Unmarshal(review.OldObject, &object); err != nil {
				t.Fatal(err)
			}
			for range 1 + rng.IntN(4) {
				mutator.Mutate(rng, object)
			}
			if review.Object, err = json.Marshal(object); err != nil {
				t.Fatal(err)
			}
			verdict, want := set.Review(t.Context(), review), places(j.causes(t, review))
			if got := places(verdict.Errors); !slices.Equal(got, want) || (verdict.Result == validators.Valid) != (len(want) == 0) {
				t.Fatalf("%s: want %q, got %s %q\n%s", review.Operation, want, verdict.Result, got, review.Object)
			}
			for _, place := range want {
				seen[place] = true
			}
			if len(want) == 0 {
				accepted++
			}
		}
	}
	t.Logf("%d accepted, and %d sorts of fault", accepted, len(seen))
	if accepted < 400 || len(seen) < 18 {
		t.Error("the mutants reach too little")
	}
}
