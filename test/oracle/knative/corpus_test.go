package knative

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestCorpus(t *testing.T) {
	c, s, number := newComparison(t), newSettings(), 0
	err := filepath.WalkDir(ruletest.Testdata(t, "corpus", "knative"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for documents := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text))); ; {
			document, err := documents.Read()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			var kind metav1.TypeMeta
			object, err := yaml.YAMLToJSON(document)
			if err != nil || yaml.Unmarshal(object, &kind) != nil || kind.APIVersion != "serving.knative.dev/v1" {
				continue
			}
			number++
			c.compare(number, kind.Kind, validators.Review{Operation: validators.Create, Manifest: true, Object: object, Parameters: marshal(t, s)}, s)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	c.Report()
}

// The recorded cases' verdicts are tested beside the validator. Here their paths are.
func TestRecordedCases(t *testing.T) {
	c := newComparison(t)
	for number, recorded := range ruletest.Lines[ruletest.Case](t, "cases", "knative.jsonl.gz") {
		review, s := recorded.Review, newSettings()
		var kind metav1.TypeMeta
		if err := errors.Join(yaml.Unmarshal(review.Parameters, &s), yaml.Unmarshal(review.Object, &kind)); err != nil {
			t.Fatal(err)
		}
		review.Parameters = marshal(t, s)
		c.compare(number, kind.Kind, review, s)
	}
	c.Report()
}
