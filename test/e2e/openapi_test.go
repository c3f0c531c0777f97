//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
)

func testOpenAPIOnMutants(t *testing.T) {
	openAPIGivesTheCRDsVerdicts(t, []*cluster.Object{fromYAML(t, crtest.GadgetCRD)}, []*cluster.Object{fromYAML(t, crtest.Gadget)}, 300)
}

func testOpenAPIOnRealCRDs(t *testing.T) {
	files := input.Open([]string{ruletest.Testdata(t, "corpus", "crd", "kubernetes-sigs+gateway-api"), ruletest.Testdata(t, "pod-templates")}, nil)
	defer files.Close()
	var crds, objects []*cluster.Object
	for document := range files.Documents() {
		if document.Fault != nil {
			t.Fatalf("%s: %v", document.Place(), document.Fault)
		}
		if document.JSON == nil {
			continue
		}
		if object := fromYAML(t, string(document.JSON)); document.GroupKind() == input.CRDKind {
			crds = append(crds, object)
		} else {
			objects = append(objects, object)
		}
	}
	openAPIGivesTheCRDsVerdicts(t, crds, objects, 2)
}

// openAPIGivesTheCRDsVerdicts stores each object and mutants of it while its CRD takes anything.
// Under the real CRD, the namespace's owner must then find what an administrator finds.
func openAPIGivesTheCRDsVerdicts(t *testing.T, crds, objects []*cluster.Object, copies int) {
	ctx, in, rng := t.Context(), namespace(t, ""), rand.New(rand.NewPCG(*gadgetSeed, 0))
	stored := 0
	for _, crd := range crds {
		typed, err := cluster.As[apiextensionsv1.CustomResourceDefinition](crd)
		must(t, err)
		if typed.Spec.Scope != apiextensionsv1.NamespaceScoped {
			continue
		}
		loose := crd.DeepCopy()
		for _, version := range loose.Object["spec"].(map[string]any)["versions"].([]any) {
			version.(map[string]any)["schema"] = map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}}
		}
		must(t, shared.Apply(ctx, loose))
		for _, object := range objects {
			for i := 0; i < copies && object.GetKind() == typed.Spec.Names.Kind && object.GroupVersionKind().Group == typed.Spec.Group; i++ {
				mutant := &cluster.Object{Object: crtest.Mutate(rng, object.Object, typed.Spec.Versions[0].Schema.OpenAPIV3Schema, i%5)}
				mutant.Object["metadata"] = map[string]any{"name": fmt.Sprint("m", stored), "namespace": in}
				// Even a loose CRD refuses some, such as a negative count behind the scale subresource.
				if shared.Create(ctx, mutant).Err == nil {
					stored++
				}
			}
		}
		must(t, shared.Apply(ctx, crd))
	}
	grant(t, "owner", in, `[{apiGroups: ["*"], resources: ["*"], verbs: [list]}]`)
	eventually(t, func() error {
		operators, owners := reportOf(t, "audit", "-n", in), reportOf(t, "audit", "-n", in, "--as", "owner")
		if diff := cmp.Diff(operators.findings(), owners.findings()); diff != "" || owners.Summary != operators.Summary {
			return fmt.Errorf("%+v, and the owner %+v:\n%s", operators.Summary, owners.Summary, diff)
		}
		if s := owners.Summary; s.Valid+s.Invalid != stored || min(s.Valid, s.Invalid) < stored/5 {
			return fmt.Errorf("got %+v of %d objects", s, stored)
		}
		t.Logf("%+v, with %d findings", owners.Summary, len(owners.findings()))
		return nil
	})
}
