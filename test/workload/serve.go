package workload

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/test/cluster"
)

// Serve runs the fieldgate binary as a provider with no cluster, until the test ends.
func Serve(t testing.TB, flags ...string) (*providertest.Endpoint, *exec.Cmd) {
	e := providertest.NewEndpoint(t)
	e.Address, e.HealthAddress = cluster.FreeAddress(), cluster.FreeAddress()
	server := exec.Command(providertest.Must(cluster.Fieldgate()), append([]string{
		"serve", "--listen", e.Address, "--health-listen", e.HealthAddress,
		"--tls-cert", e.Files.Certificate, "--tls-key", e.Files.Key, "--client-ca", e.Files.ClientCA,
	}, flags...)...)
	var log bytes.Buffer
	// An empty environment, so that it never takes itself to be in a pod.
	server.Env, server.Stderr = []string{}, &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
		if t.Failed() {
			t.Logf("the provider's log starts:\n%.2000s", log.String())
		}
	})
	err := cluster.Eventually(t.Context(), func(context.Context) error {
		if status, why := e.Get("/readyz"); status != http.StatusOK {
			return fmt.Errorf("the provider is not ready: %s", why)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return e, server
}
