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
	return ServeWith(t, providertest.Must(cluster.Fieldgate()), flags...)
}

// ServeWith is Serve for any build of fieldgate.
func ServeWith(t testing.TB, program string, flags ...string) (*providertest.Endpoint, *exec.Cmd) {
	e := providertest.NewEndpoint(t)
	e.Address, e.HealthAddress = cluster.FreeAddress(), cluster.FreeAddress()
	server := exec.Command(program, append([]string{
		"serve", "--listen", e.Address, "--health-listen", e.HealthAddress,
		"--tls-cert", e.Files.Certificate, "--tls-key", e.Files.Key, "--client-ca", e.Files.ClientCA,
	}, flags...)...)
	var log bytes.Buffer
	// No variable of a pod but its memory limit, so that it never takes itself to be in one.
	server.Env, server.Stderr = []string{"GOMEMLIMIT=460MiB"}, &log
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
