package doctor

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/testkit/kubetest"
	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
)

// The e2e suite covers the rest. Its Provider's URL cannot be that of a Service.
func TestBehindAServiceTheCABundleIsComparedWithTheSecret(t *testing.T) {
	encode := base64.StdEncoding.EncodeToString
	authority := providertest.Must(pki.NewAuthority("ca"))
	secret := func(issuer *pki.Pair, name string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: own}, data: {tls.crt: %q}}`,
			encode(providertest.Must(issuer.Issue(name)).CertificatePEM))
	}
	deployment := func(pod string, ready int) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: fieldgate, namespace: own, labels: {app.kubernetes.io/name: fieldgate}},
  spec: {template: {spec: %s}}, status: {readyReplicas: %d}}`, pod, ready)
	}
	const host = "fieldgate.own.svc"
	const builtin, mounted = `{containers: [{args: [serve, --tls-secret=own/s]}]}`, `{volumes: [{name: tls, secret: {secretName: s}}]}`

	for _, c := range []struct {
		objects []string
		status  Status
		message string
	}{
		{[]string{deployment(builtin, 2), secret(authority, host)}, OK, "matches"},
		{[]string{deployment(mounted, 2), secret(authority, host)}, OK, "matches"},
		{[]string{deployment(builtin, 2), secret(providertest.Must(pki.NewAuthority("other")), host)}, Fault, "does not match"},
		{[]string{deployment(builtin, 2), secret(authority, "other.own.svc")}, Fault, "not " + host},
		{[]string{deployment(builtin, 0), secret(authority, host)}, Fault, "no fieldgate pod is ready"},
		{[]string{deployment(builtin, 2)}, Fault, "no Secret own/s"},
		{[]string{deployment("{}", 2)}, Unchecked, "not in a Secret"},
		{nil, Fault, "no fieldgate Deployment"},
	} {
		e := &exam{Cluster: Cluster{Client: kubetest.NewClient(t, c.objects...)}, provider: &kube.Provider{}}
		e.provider.Spec.URL, e.provider.Spec.CABundle = "https://"+host+"/validate", encode(authority.CertificatePEM)
		if err := e.checkCABundle(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got := e.findings[0]; got.Status != c.status || !strings.Contains(got.Message, c.message) || (got.Fix == "") != (c.status == OK) {
			t.Errorf("got %+v, want %s with %q", got, c.status, c.message)
		}
	}
}
