//go:build e2e

package e2e

import (
	"context"
	"crypto/x509"
	"sync"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

const noVerdict = "fieldgate could not validate this object"

// withProviderDown kills the replicas until the test ends.
func withProviderDown(t *testing.T) {
	t.Helper()
	release.Kill()
	t.Cleanup(func() {
		must(t, release.Restart(context.Background()))
		must(t, shared.WaitLoaded(context.Background(), providerRef))
	})
}

// withOtherProvider points the Provider at a server in this process, until the test ends.
func withOtherProvider(t *testing.T, reviewer provider.Reviewer) *providertest.Endpoint {
	t.Helper()
	withProviderDown(t)
	bundle := caBundle(t)
	t.Cleanup(func() { must(t, shared.RegisterProvider(context.Background(), release.URL, bundle)) })
	endpoint, _ := providertest.Serve(t, reviewer, provider.Options{}, func(settings *provider.TLS) {
		settings.ClientNames = []string{cluster.GatekeeperName}
		settings.ClientCAs = func() (*x509.CertPool, error) {
			pool := x509.NewCertPool()
			pool.AppendCertsFromPEM(shared.Gatekeeper.Authority.PEM)
			return pool, nil
		}
	})
	must(t, shared.RegisterProvider(t.Context(), "https://"+endpoint.Address+"/validate", endpoint.Authority.CertificatePEM))
	return endpoint
}

// withGatekeeperFailingOpen gives its webhook the defaults of its own manifests.
func withGatekeeperFailingOpen(t *testing.T) {
	t.Helper()
	must(t, shared.ConfigureWebhook(t.Context(), "Ignore", 3))
	t.Cleanup(func() { must(t, shared.ConfigureWebhook(context.Background(), "Fail", 20)) })
}

func TestAnOutageStopsOnlyWhatHasOptedIn(t *testing.T) {
	ctx := t.Context()
	apply(t, sizedCRD("Widget", 100))
	denying, valid := namespace(t, "deny"), widget(t, smallSize)
	stored := admitted(t, create(t, denying, valid))
	withProviderDown(t)

	denied(t, create(t, denying, valid), noVerdict, release.URL)
	denied(t, shared.Patch(ctx, stored, "spec: {size: 6}"), noVerdict)
	warned(t, create(t, namespace(t, "warn"), valid), noVerdict)
	admitted(t, create(t, namespace(t, ""), valid))

	admitted(t, shared.Patch(ctx, stored, "status: {seen: 1}", "status"))
	admitted(t, shared.Patch(ctx, stored, "metadata: {labels: {only: metadata}}"))
	admitted(t, shared.Delete(ctx, stored))
	for _, builtIn := range []string{
		`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"a": "b"}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}}`,
		`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "s"}, "spec": {"clusterIP": "None"}}`,
		`{"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "l"}}`,
		`{"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "metadata": {"name": "e"}, "addressType": "IPv4"}`,
		`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": {"nodeName": "drained", "containers": [{"name": "c", "image": "i"}]}}`,
	} {
		admitted(t, create(t, denying, fromYAML(t, builtIn)))
	}

	node := admitted(t, shared.Create(ctx, cluster.Ref("v1", "Node", "", "drained")))
	admitted(t, shared.Patch(ctx, node, "spec: {unschedulable: true}"))
	must(t, shared.REST.Post().AbsPath("/api/v1/namespaces", denying, "pods/p/eviction").SetHeader("Content-Type", "application/json").
		Body([]byte(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "p"}}`)).Do(ctx).Error())
	admitted(t, shared.Delete(ctx, node))

	withParameters(t, "customresource", "onFailure: allow")
	admitted(t, create(t, denying, valid))
}

// stalled never finishes an admission review.
type stalled struct{}

func (stalled) Review(ctx context.Context, review validators.Review) validators.Verdict {
	if review.Operation == validators.Stored {
		return validators.Verdict{Result: validators.Skipped}
	}
	<-ctx.Done()
	return validators.Verdict{Result: validators.Unchecked, Reason: "stalled"}
}

func TestASlowValidatorLetsNothingThrough(t *testing.T) {
	apply(t, sizedCRD("Widget", 100))
	withGatekeeperFailingOpen(t)
	withOtherProvider(t, stalled{})
	invalid := widget(t, largeSize)
	invalid.SetNamespace(namespace(t, "deny"))

	var creates sync.WaitGroup
	for range 20 {
		creates.Go(func() {
			if err := isDenied(shared.Create(t.Context(), invalid), noVerdict, "deadline"); err != nil {
				t.Error(err)
			}
		})
	}
	creates.Wait()
}
