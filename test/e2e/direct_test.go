//go:build e2e

package e2e

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

var providerRef = cluster.Ref("externaldata.gatekeeper.sh/v1beta1", "Provider", "", "fieldgate")

// caBundle is the Provider's, in PEM.
func caBundle(t *testing.T) []byte {
	t.Helper()
	object, err := shared.Get(t.Context(), providerRef)
	must(t, err)
	provider, err := cluster.As[kube.Provider](object)
	must(t, err)
	bundle, err := base64.StdEncoding.DecodeString(provider.Spec.CABundle)
	must(t, err)
	return bundle
}

// asGatekeeper presents Gatekeeper's name, and trusts what Gatekeeper trusts.
func asGatekeeper(t *testing.T) *tls.Config {
	t.Helper()
	return shared.Gatekeeper.Authority.Issue(cluster.GatekeeperName).ClientConfig(caBundle(t))
}

// ask sends one review straight to a server, on a new connection.
func ask(server *cluster.Server, config *tls.Config, review validators.Review) (validators.Verdict, error) {
	config = config.Clone()
	config.ServerName = "localhost"
	endpoint := providertest.Endpoint{
		Address: server.Address,
		Client:  &http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}},
	}
	reply, err := endpoint.Ask(providertest.Key(review))
	if err != nil {
		return validators.Verdict{}, err
	}
	if reply.SystemError != "" || len(reply.Items) != 1 {
		return validators.Verdict{}, fmt.Errorf("no verdict: %+v", reply)
	}
	return reply.Items[0].Value, nil
}

// creation is the review of a new custom resource, by the installed or the candidate CRDs.
func creation(t *testing.T, object *cluster.Object, crds string) validators.Review {
	t.Helper()
	text, err := object.MarshalJSON()
	must(t, err)
	return validators.Review{
		Validator: "customresource", Operation: validators.Create, Manifest: true,
		Object: text, Parameters: fmt.Appendf(nil, `{"crds": %q}`, crds),
	}
}

func says(server *cluster.Server, config *tls.Config, review validators.Review, want validators.Result) error {
	verdict, err := ask(server, config, review)
	if err == nil && verdict.Result != want {
		err = fmt.Errorf("got %+v, want %s", verdict, want)
	}
	return err
}

// everyReplicaSays waits until all replicas have taken in a change of CRDs.
func everyReplicaSays(t *testing.T, want validators.Result, object *cluster.Object, crds string) {
	t.Helper()
	everyReplicaAnswers(t, want, creation(t, object, crds))
}

// everyReplicaAnswers waits until all replicas give this result.
func everyReplicaAnswers(t *testing.T, want validators.Result, review validators.Review) {
	t.Helper()
	for _, replica := range release.Replicas() {
		eventually(t, func() error { return says(replica, asGatekeeper(t), review, want) })
	}
}
