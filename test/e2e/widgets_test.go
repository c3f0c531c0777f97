//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// sizedCRD defines a kind whose spec.size has a maximum.
func sizedCRD(kind string, maxSize int) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.e2e.fieldgate.dev}
spec:
  group: e2e.fieldgate.dev
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]s}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer, maximum: %[3]d}
              spare: {type: integer, maximum: %[3]d}
              note: {type: string}
              user: {type: integer, format: int64}
            x-kubernetes-validations:
            - {rule: "!has(self.user) || self.user %% 2 == 0", message: user must be even}
          status:
            type: object
            properties:
              seen: {type: integer, maximum: %[3]d}
`, kind, strings.ToLower(kind)+"s", maxSize)
}

func sized(t *testing.T, kind string, size int) *cluster.Object {
	t.Helper()
	return fromYAML(t, fmt.Sprintf(`{"apiVersion": "e2e.fieldgate.dev/v1", "kind": %q, "metadata": {"generateName": "w-"}, "spec": {"size": %d}}`, kind, size))
}

// A Widget of these sizes is accepted by the installed CRD, and the larger one is
// refused by the candidate.
const (
	smallSize = 5
	largeSize = 50
	tooLarge  = "spec.size: "
)

func widget(t *testing.T, size int) *cluster.Object {
	t.Helper()
	return sized(t, "Widget", size)
}

// withCandidate mounts a candidate CRD until the test ends.
func withCandidate(t *testing.T, crd string) {
	t.Helper()
	configMap := cluster.Ref("v1", "ConfigMap", cluster.Namespace, "fieldgate-candidate-crds")
	configMap.Object["data"] = map[string]any{"crd.yaml": crd}
	must(t, shared.Apply(t.Context(), configMap))
	must(t, release.SyncVolumes(t.Context()))
	t.Cleanup(func() {
		_ = shared.Delete(context.Background(), configMap)
		must(t, release.SyncVolumes(context.Background()))
	})
}

// withTighterWidgets has the constraints judge Widgets by a candidate CRD, which is
// how an object that the API server accepts can be denied.
func withTighterWidgets(t *testing.T) {
	t.Helper()
	apply(t, sizedCRD("Widget", 100))
	withCandidate(t, sizedCRD("Widget", 10))
	withParameters(t, "customresource", "crds: candidate")
	everyReplicaSays(t, "invalid", widget(t, largeSize), "candidate")
}
