package policy

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/templates"
	"github.com/fieldgate/fieldgate/validators"
)

func policyFor(t *testing.T, d validators.Description) Policy {
	t.Helper()
	d.Name = "glaze-2"
	p, err := For(templates.Sources(), d, "pottery")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheTemplateCallsTheGivenProviderAndValidator(t *testing.T) {
	template := policyFor(t, validators.Description{Parameters: []string{"untyped"}}).Template
	for _, want := range []string{
		"kind: FieldgateGlaze2", `fieldgate.violations("glaze-2")`, `"provider": "pottery"`,
		"untyped:\n              x-kubernetes-preserve-unknown-fields: true",
	} {
		if !strings.Contains(template, want) {
			t.Errorf("no %q in:\n%s", want, template)
		}
	}
	if strings.Contains(template, `"provider": "fieldgate"`) {
		t.Error("the template still calls the default provider")
	}
}

func TestNoConstraintIsWrittenWithoutKinds(t *testing.T) {
	kind := schema.GroupVersionKind{Group: "pottery.example.com", Kind: "Kiln"}
	for _, test := range []struct {
		kind                       validators.Kind
		constraints, clusterScoped int
	}{
		{validators.Kind{GroupVersionKind: kind}, 3, 0},
		{validators.Kind{GroupVersionKind: kind, ClusterScoped: true}, 1, 2},
		{validators.Kind{GroupVersionKind: kind, OnRequest: true}, 0, 0},
		{validators.Kind{GroupVersionKind: kind, Unconstrained: true}, 0, 0},
	} {
		p := policyFor(t, validators.Description{Kinds: validators.Kinds{test.kind}})
		for _, part := range []struct {
			text string
			want int
		}{{p.Constraints, test.constraints}, {p.ClusterScoped, test.clusterScoped}} {
			if strings.Count(part.text, "kind: Fieldgate") != part.want || strings.Count(part.text, `kinds: ["Kiln"]`) != part.want {
				t.Errorf("%+v: want %d constraints on Kilns, got:\n%s", test.kind, part.want, part.text)
			}
		}
	}
}
