//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
)

var (
	gadgetWrites = flag.Int("customresource.writes", 1500, "writes in the custom resource comparison")
	gadgetSeed   = flag.Uint64("customresource.seed", 1, "seed of the custom resource comparison")
)

// TestCustomResourceVerdicts stores objects under a CRD that takes anything, tightens
// it, and then wants the same answer to random writes from kube-apiserver and from the
// validator. The cluster is its own, so that no webhook has a say.
func TestCustomResourceVerdicts(t *testing.T) {
	c, rng := cluster.New(t, cluster.Options{}), rand.New(rand.NewPCG(*gadgetSeed, 0))
	crd, err := cluster.As[apiextensionsv1.CustomResourceDefinition](fromYAML(t, crtest.GadgetCRD))
	must(t, err)
	mutant := func(of *cluster.Object, changes int) *cluster.Object {
		return &cluster.Object{Object: crtest.Mutate(rng, of.Object, crd.Spec.Versions[0].Schema.OpenAPIV3Schema, changes)}
	}
	gadget := fromYAML(t, crtest.Gadget)

	must(t, c.ApplyYAML(t.Context(), cluster.LooseCRD("test.example.com/v1", "Gadget", "gadgets")))
	for i := range *gadgetWrites / 15 {
		old := mutant(gadget, i%5)
		old.Object["metadata"] = map[string]any{"name": fmt.Sprintf("old-%d", i), "namespace": "default"}
		created := c.Create(t.Context(), old)
		must(t, created.Err)
		old.SetResourceVersion(created.Object.GetResourceVersion())
		must(t, c.Update(t.Context(), old, "status").Err)
	}
	must(t, c.ApplyYAML(t.Context(), crtest.GadgetCRD))
	eventually(t, func() error {
		if c.DryRun(t.Context(), changed(t, gadget, "spec: {mode: None}")).Err == nil {
			return errors.New("the loose CRD is still in force")
		}
		return nil
	})
	olds, err := c.List(t.Context(), "test.example.com/v1", "Gadget", "default")
	must(t, err)
	installed, err := c.Get(t.Context(), fromYAML(t, crtest.GadgetCRD))
	must(t, err)
	catalog := customresource.NewCatalog()
	must(t, catalog.Put(gadgetJSON(t, installed)))
	set := ruletest.Set(t, customresource.New(catalog, nil))
	gadgets, err := c.Resource(gadget)
	must(t, err)

	outcomes, differences := map[string]int{}, 0
	for number := 0; number < *gadgetWrites && differences < 8; number++ {
		review := validators.Review{Operation: validators.Create, Parameters: []byte(`{"profile":"upstream","unknownFields":"error"}`)}
		var object *cluster.Object
		if number%3 == 0 {
			object = mutant(gadget, 1+rng.IntN(3))
			_, err = gadgets.Create(t.Context(), object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
		} else {
			old := &olds[rng.IntN(len(olds))]
			review.Operation, review.OldObject = validators.Update, gadgetJSON(t, old)
			var subresource []string
			if object = mutant(old, number%3*2-1); number%3 == 2 {
				review.SubResource, subresource = "status", []string{"status"}
			}
			object.SetName(old.GetName())
			_, err = gadgets.Update(t.Context(), object, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}, subresource...)
		}
		review.Object = gadgetJSON(t, object)
		verdict := set.Review(t.Context(), review)
		outcomes[fmt.Sprintf("%s%s %s", review.Operation, review.SubResource, verdict.Result)]++
		if slices.ContainsFunc(verdict.Warnings, func(f validators.Finding) bool { return f.Ratcheted }) {
			outcomes["ratcheted"]++
		}
		if difference := gadgetDifference(err, verdict, review.Operation); difference != "" {
			differences++
			t.Errorf("write %d, %s %s: %s\nnew: %s\nold: %s", number, review.Operation, review.SubResource, difference, review.Object, review.OldObject)
		}
	}
	t.Log(outcomes)
	if len(outcomes) != 7 {
		t.Errorf("each sort of write should be both accepted and refused, and some ratcheted; got %q", slices.Sorted(maps.Keys(outcomes)))
	}
}

func gadgetJSON(t *testing.T, object *cluster.Object) []byte {
	t.Helper()
	document, err := json.Marshal(object.Object)
	must(t, err)
	return document
}

func gadgetDifference(refusal error, verdict validators.Verdict, operation validators.Operation) string {
	status, isStatus := errors.AsType[*apierrors.StatusError](refusal)
	switch {
	case verdict.Result == validators.Unchecked:
		return verdict.Reason
	case refusal == nil:
		return crtest.Difference(nil, verdict.Errors, operation)
	case apierrors.IsBadRequest(refusal):
		// The server could not decode the object, and names no field.
		if !slices.ContainsFunc(verdict.Errors, func(f validators.Finding) bool {
			return f.Rule == "customresource/unknown-field" || f.Rule == "customresource/field-type"
		}) {
			return fmt.Sprintf("the server says %q, and fieldgate %+v", refusal, verdict)
		}
		return ""
	case !isStatus || !apierrors.IsInvalid(refusal):
		return refusal.Error()
	}
	var causes []validators.Finding
	for _, cause := range status.Status().Details.Causes {
		causes = append(causes, validators.Finding{Field: cause.Field, Type: field.ErrorType(cause.Type), Message: cause.Message})
	}
	return crtest.Difference(causes, verdict.Errors, operation)
}
