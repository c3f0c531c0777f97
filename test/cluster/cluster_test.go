//go:build e2e

package cluster_test

import (
	"syscall"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestClusterServesEvictionsAndLeavesNoProcess(t *testing.T) {
	c := cluster.New(t, cluster.Options{Gatekeeper: true})
	if _, err := c.List(t.Context(), "lifecycle.k8s.io/v1alpha1", "Eviction", ""); err != nil {
		t.Error(err)
	}
	c.Stop()
	for _, process := range []*cluster.Process{c.Etcd, c.APIServer, c.Gatekeeper.Process, c.Gatekeeper.Webhook} {
		if syscall.Kill(process.PID(), 0) == nil {
			t.Errorf("%s is still running", process.Name)
		}
	}
}
