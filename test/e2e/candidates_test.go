//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// bulkyCRDs come to over 4 MB, which compression cannot bring under one ConfigMap's limit.
func bulkyCRDs() (crds []string) {
	for i := range 8 {
		var noise strings.Builder
		for range 20_000 {
			noise.WriteString(rand.Text())
		}
		crds = append(crds, strings.Replace(sizedCRD(fmt.Sprint("Bulk", i), 1), "note: {type: string}", "note: {type: string, enum: ["+noise.String()+"]}", 1))
	}
	return crds
}

func everyReplicaExports(t *testing.T, pattern string) {
	t.Helper()
	for _, replica := range release.Replicas() {
		eventually(t, func() error {
			reply, err := http.Get("http://" + replica.HealthAddress + "/metrics")
			if err != nil {
				return err
			}
			defer reply.Body.Close()
			text, _ := io.ReadAll(reply.Body)
			return mentions([]string{string(text)}, []string{pattern})
		})
	}
}

func TestCandidatesAreLoadedAndRemovedByOneCommand(t *testing.T) {
	candidates := func(wantStatus int, want string, args ...string) {
		t.Helper()
		stdout, stderr, status := fieldgate(t, append([]string{"candidates", "--kubeconfig=" + shared.Kubeconfig}, args...)...)
		if status != wantStatus || !strings.Contains(stdout+stderr, want) {
			t.Fatalf("%q: want status %d and %q, got %d:\n%s%s", args, wantStatus, want, status, stdout, stderr)
		}
	}
	parts := func() (count int) {
		configMaps, err := shared.List(t.Context(), "v1", "ConfigMap", cluster.Namespace)
		must(t, err)
		for _, configMap := range configMaps {
			if strings.HasPrefix(configMap.GetName(), "fieldgate-candidates-") {
				count++
			}
		}
		return count
	}
	apply(t, sizedCRD("Widget", 100))
	denying, large := namespace(t, "deny"), widget(t, largeSize)
	withParameters(t, "customresource", "crds: candidate")
	hasNone := func() {
		t.Helper()
		everyReplicaSays(t, "unchecked", large, "candidate")
		denied(t, create(t, denying, widget(t, smallSize)), "no candidate CRD is loaded")
		doctorSays(t, 1, `^fault +candidates +no candidate CRD is loaded`)
		everyReplicaExports(t, `fieldgate_candidate_crds{digest="",source="loaded"} 0`)
	}
	hasNone()

	tighter := inTempFile(t, strings.Join(append(bulkyCRDs(), sizedCRD("Widget", 10)), "\n---\n"))
	candidates(2, "no fieldgate Deployment", "load", tighter, "-n", "default")
	candidates(1, "spec.scope", "load", inTempFile(t, strings.Replace(sizedCRD("Widget", 10), "Namespaced", "Cluster", 1)))
	candidates(0, "loaded candidate CRDs: 9", "load", tighter)
	everyReplicaSays(t, "invalid", large, "candidate")
	denied(t, create(t, denying, large), tooLarge)
	doctorSays(t, 0, `^ok +candidates +9 candidate CRDs loaded.*widgets.e2e.fieldgate.dev`)
	everyReplicaExports(t, `source="loaded"} 9`)
	if parts() < 3 {
		t.Errorf("the set fits in %d ConfigMaps", parts())
	}

	candidates(0, "loaded candidate CRDs: 1", "load", inTempFile(t, sizedCRD("Widget", 60)))
	everyReplicaSays(t, "valid", large, "candidate")
	if parts() != 1 {
		t.Errorf("%d ConfigMaps are left, want 1", parts())
	}

	candidates(0, "removed", "remove")
	hasNone()
	if parts() != 0 {
		t.Errorf("%d ConfigMaps are left", parts())
	}
}
