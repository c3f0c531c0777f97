//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

func TestAuditFindsObjectsStoredBeforeTheirCRDWasTightened(t *testing.T) {
	apply(t, sizedCRD("Gadget", 100))
	anywhere := namespace(t, "")
	large := admitted(t, create(t, anywhere, changed(t, sized(t, "Gadget", largeSize), "spec: {spare: 60}")))
	large = admitted(t, shared.Patch(t.Context(), large, "status: {seen: 70}", "status"))
	small := admitted(t, create(t, anywhere, sized(t, "Gadget", smallSize)))
	auditedClean(t, "customresource", large, small)

	apply(t, sizedCRD("Gadget", 10))
	auditAgreesWithCheck(t, large, sizedCRD("Gadget", 10), "spec.size: ", "spec.spare: ", "status.seen: ")
	auditedClean(t, "customresource", small)
}

func TestAuditFindsObjectsThatACandidateCRDWouldRefuse(t *testing.T) {
	withTighterWidgets(t)
	large := admitted(t, create(t, namespace(t, ""), widget(t, largeSize)))
	auditAgreesWithCheck(t, large, sizedCRD("Widget", 10), tooLarge)
}

func auditAgreesWithCheck(t *testing.T, stored *cluster.Object, crd string, texts ...string) {
	t.Helper()
	objectFile, crdFile := filepath.Join(t.TempDir(), "object.json"), filepath.Join(t.TempDir(), "crd.yaml")
	text, err := stored.MarshalJSON()
	must(t, err)
	must(t, os.WriteFile(objectFile, text, 0o600))
	must(t, os.WriteFile(crdFile, []byte(crd), 0o600))

	stdout, stderr, status := fieldgate(t, "check", "--as=stored", "-o=json", "--crds="+crdFile, objectFile)
	var report struct{ Results []validators.Verdict }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != 1 || len(report.Results) != 1 {
		t.Fatalf("check ended with %d (%v):\n%s%s", status, err, stdout, stderr)
	}
	var want []string
	for _, finding := range slices.Concat(report.Results[0].Errors, report.Results[0].Warnings) {
		want = append(want, fmt.Sprintf("%s: %s: %s", finding.Rule, finding.Field, finding.Message))
	}
	got := audited(t, "customresource", stored, texts...)
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the audit says %q, and check says %q", got, want)
	}
}
