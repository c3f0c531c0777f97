package shoot

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// TestRealManifests wants no published Shoot refused for what Gardener fills in.
func TestRealManifests(t *testing.T) {
	filledIn := []string{ruleMetadata.ID, ruleVersion.ID, ruleMachineImage.ID, ruleCloudProfile.ID, ruleNetworkRange.ID}
	set, results := ruletest.Set(t, New()), map[validators.Result]int{}
	err := filepath.WalkDir(ruletest.Testdata(t, "corpus", "gardener"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(text), "\nkind: Shoot\n") {
			return err
		}
		for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(string(text))); ; {
			var document runtime.RawExtension
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			} else if document.Raw == nil {
				continue
			}
			verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: document.Raw})
			results[verdict.Result]++
			if verdict.Reason != "" || slices.ContainsFunc(verdict.Errors, func(f validators.Finding) bool { return slices.Contains(filledIn, f.Rule) }) {
				t.Errorf("%s: %+v", path, verdict)
			}
		}
	})
	if t.Log(results); err != nil || results[validators.Valid] == 0 {
		t.Errorf("want some valid Shoots, got %v and the error %v", results, err)
	}
}
