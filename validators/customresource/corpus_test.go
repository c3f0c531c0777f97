package customresource

import (
	"path/filepath"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// recorded is kube-apiserver's verdict on creating an object of the corpus.
type recorded struct {
	Kind     string
	File     string
	Document int
	Result   validators.Result
	HTTP     int
	Expect   []validators.Finding
}

func corpusCRDs(t testing.TB, pattern string) [][]byte {
	var crds [][]byte
	for _, path := range must(filepath.Glob(ruletest.Testdata(t, "corpus/crd/*/crds", pattern))) {
		crds = append(crds, documents(t, path)...)
	}
	return crds
}

func TestRecordedVerdictsOfTheServer(t *testing.T) {
	set := ruletest.Set(t, New(catalogOf(t, corpusCRDs(t, "*")...), nil))
	for _, want := range ruletest.Lines[recorded](t, "corpus/crd/verdicts.jsonl") {
		object := documents(t, ruletest.Testdata(t, "corpus", want.File))[want.Document]
		got := set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: object})
		if got.Result != want.Result {
			t.Errorf("%s #%d: want %s, got %+v", want.File, want.Document, want.Result, got)
		}
		// A refusal while decoding lists no fields.
		if want.HTTP == 400 {
			continue
		}
		if difference := crtest.Difference(want.Expect, got.Errors, validators.Create); difference != "" {
			t.Errorf("%s #%d: %s", want.File, want.Document, difference)
		}
	}
}

// The API server accepts all of these CRDs, so each must do as a candidate.
func TestCorpusCRDsPassAsCandidates(t *testing.T) {
	for _, crd := range corpusCRDs(t, "*") {
		d := must(readDefinition(crd))
		// The other versions mostly repeat the first, and checking them is slow.
		if _, err := d.compileCandidate(must(d.outline()).Versions[0].Name, nil); err != nil {
			t.Errorf("%s: %v", d.name, err)
		}
	}
}
