//go:build e2e

package e2e

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestAJobSetWhosePodTheServerWouldRefuse(t *testing.T) {
	const (
		greedy = `{spec: {containers: [{name: worker, image: worker, resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}}]}}`
		fault  = crtest.JobSetPod + ".spec.containers[0].resources.requests: "
	)
	faulty := fromYAML(t, crtest.JobSet(greedy))
	apply(t, crtest.JobSetCRD)
	everyReplicaSays(t, "invalid", faulty, "installed")

	// The API server takes the JobSet, and refuses its Pod.
	later := namespace(t, "")
	stored := admitted(t, create(t, later, faulty))
	pod := changed(t, cluster.Ref("v1", "Pod", "", "worker"), greedy)
	if err := create(t, later, pod).Err; err == nil || mentions([]string{err.Error()}, []string{"spec.containers[0].resources.requests"}) != nil {
		t.Errorf("want the server to refuse the Pod's requests, got %v", err)
	}
	audited(t, "customresource", stored, fault)

	enforced := namespace(t, "deny")
	denied(t, create(t, enforced, faulty), fault, "memory limit of 1Gi")
	fragment := fromYAML(t, crtest.JobSet(`{spec: {containers: [{name: worker, volumeMounts: [{name: data, mountPath: /data}]}]}}`))
	admitted(t, create(t, enforced, fragment))

	t.Run("a listed place", func(t *testing.T) {
		withParameters(t, "customresource", "podTemplates: [{kind: JobSet.e2e.fieldgate.dev, path: spec.cleanup}]")
		denied(t, create(t, namespace(t, "deny"), changed(t, fragment, "spec: {cleanup: "+greedy+"}")), "spec.cleanup.spec.containers[0].resources.requests: ")
	})
	t.Run("a kind that is turned off", func(t *testing.T) {
		withParameters(t, "customresource", "podTemplates: [{kind: JobSet, skip: true}]")
		admitted(t, create(t, namespace(t, "deny"), faulty))
	})
}
