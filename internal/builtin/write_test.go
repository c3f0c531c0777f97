package builtin_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestEveryValidatorPreparesAWriteAlike(t *testing.T) {
	const owner = `{apiVersion: v1, kind: ConfigMap, name: a, uid: "1", controller: true}`
	set := newSet(t)
	for _, d := range set.Describe() {
		sample := d.Sample
		if d.Name == "gardenlet" {
			// Its own sample is a file, which has no metadata.
			sample = string(must(os.ReadFile("../../validators/gardenlet/samples/gardenlet.yaml")))
		}
		var declared metav1.TypeMeta
		if err := json.Unmarshal(ruletest.JSON(t, sample), &declared); err != nil {
			t.Fatal(err)
		}
		for _, test := range []struct {
			change string
			want   []string
		}{
			{"metadata.managedFields: [{operation: Guess, fieldsType: Other}]", nil},
			{"metadata.labels: {team: night shift}", []string{"metadata.labels FieldValueInvalid"}},
			{"apiVersion: " + declared.GroupVersionKind().Group + "/v9", []string{"apiVersion FieldValueNotSupported"}},
			{"metadata.ownerReferences: [" + owner + ", " + owner + "]", nil},
			{"metadata.name: null\nmetadata.generateName: web", nil},
			{"metadata.name: null\nmetadata.generateName: Web", []string{"metadata.generateName FieldValueInvalid"}},
			{"metadata.namespace: null", nil},
		} {
			review := validators.Review{Validator: d.Name, Operation: validators.Create, Manifest: true, Object: ruletest.JSON(t, sample, test.change)}
			verdict := set.Review(t.Context(), review)
			if got := ruletest.Places(verdict.Errors); !slices.Equal(got, test.want) || (verdict.Result == validators.Valid) != (test.want == nil) {
				t.Errorf("%s, %q: want %q, got %+v", d.Name, test.change, test.want, verdict)
			}
		}
	}
}
