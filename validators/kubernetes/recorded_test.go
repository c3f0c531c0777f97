package kubernetes_test

import (
	"os"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// realPaths has the server's paths that no submitted object has.
var realPaths = map[string]string{
	"spec.LoadBalancerSourceRanges[0]":                              "spec.loadBalancerSourceRanges[0]",
	"spec.attachedRequired":                                         "spec.attachRequired",
	"spec.metrics[0].resource.target.averageUtilization":            "spec.targetCPUUtilizationPercentage",
	"spec.persistentvolumesource":                                   "spec",
	"spec.resources[storage]":                                       "spec.resources.requests[storage]",
	"spec.template.spec.volumes[0].name":                            "spec.volumeClaimTemplates[0].metadata.name",
	"spec.template.spec.volumes[0].persistentVolumeClaim.claimName": "spec.volumeClaimTemplates[0].metadata.name",
	"spec.volumes[0].projected.path":                                "spec.volumes[0].projected",
	"volumeMode":                                                    "spec.volumeMode",
}

// agrees says whether the verdict has the server's errors, and no others.
func agrees(verdict validators.Verdict, expect []validators.Finding) bool {
	if len(expect) == 0 {
		return verdict.Result == validators.Valid
	}
	// The server gives no type for what it cannot decode, and then stops.
	same := func(got, want validators.Finding) bool {
		return (want.Type == "" || got.Type == want.Type) && (got.Field == want.Field || got.Field == realPaths[want.Field])
	}
	for _, want := range expect {
		if !slices.ContainsFunc(verdict.Errors, func(got validators.Finding) bool { return same(got, want) }) {
			return false
		}
	}
	for _, got := range verdict.Errors {
		if !slices.ContainsFunc(expect, func(want validators.Finding) bool { return same(got, want) || want.Type == "" }) {
			return false
		}
	}
	return verdict.Result == validators.Invalid
}

func TestRecordedCases(t *testing.T) {
	set := ruletest.Set(t, validator)
	for i, recorded := range ruletest.Lines[ruletest.Case](t, "kubernetes", "cases.jsonl.gz") {
		if verdict := set.Review(t.Context(), recorded.Review); !agrees(verdict, recorded.Expect) {
			t.Errorf("case %d: want %v, got %+v\n%s", i, ruletest.Places(recorded.Expect), verdict, recorded.Review.Object)
		}
	}
}

func TestRecordedFiles(t *testing.T) {
	type recorded struct {
		File, Kind, Name string
		Result           validators.Result
		Expect           []validators.Finding
	}
	set := ruletest.Set(t, validator)
	for _, want := range ruletest.Lines[recorded](t, "kubernetes", "verdicts.jsonl") {
		files, found := input.Open([]string{ruletest.Testdata(t, want.File)}, nil), false
		for d := range files.Documents() {
			if d.Kind != want.Kind || d.Name != want.Name {
				continue
			}
			if found = true; d.JSON == nil {
				// The command refuses to guess between duplicate keys. The server was sent the last.
				d.JSON = must(yaml.YAMLToJSON(must(os.ReadFile(ruletest.Testdata(t, want.File)))))
			}
			verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: d.JSON})
			if verdict.Result != want.Result || !agrees(verdict, want.Expect) {
				t.Errorf("%+v: got %+v", want, verdict)
			}
		}
		files.Close()
		if !found {
			t.Errorf("%+v: no such object", want)
		}
	}
}
