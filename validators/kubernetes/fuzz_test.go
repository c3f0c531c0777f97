package kubernetes_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/builtintest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func FuzzKubernetes(f *testing.F) {
	for _, sample := range builtintest.Samples(f) {
		object := must(json.Marshal(sample.Object))
		f.Add(object, []byte(nil), false)
		f.Add(object, object, true)
	}
	set := ruletest.Set(f, validator)
	f.Fuzz(func(t *testing.T, object, old []byte, manifest bool) {
		review := validators.Review{Operation: validators.Create, Manifest: manifest, Object: object}
		if len(old) > 0 {
			review.Operation, review.OldObject = validators.Update, old
		}
		if verdict := set.Review(t.Context(), review); strings.Contains(verdict.Reason, "panicked") {
			t.Fatal(verdict.Reason)
		}
	})
}
