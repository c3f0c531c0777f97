package embedded

import (
	"context"
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis/externaldata/unversioned"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
)

// connection is how the constraint client reaches the provider.
type connection struct {
	// providers are the names under which templates find it.
	providers         []string
	url               string
	timeout           time.Duration
	authority, client *pki.Pair
}

// newClient sets up the constraint framework as Gatekeeper does. The external_data
// builtin is global to the process and bound to the last client made.
func newClient(ctx context.Context, to connection) (*client.Client, error) {
	providers := externaldata.NewCache()
	for _, name := range to.providers {
		err := providers.Upsert(&unversioned.Provider{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: unversioned.ProviderSpec{
				URL:      to.url,
				Timeout:  int(to.timeout.Seconds()),
				CABundle: base64.StdEncoding.EncodeToString(to.authority.CertificatePEM),
			},
		})
		if err != nil {
			return nil, err
		}
	}
	certificate, err := holdCertificate(to.client)
	if err != nil {
		return nil, err
	}
	driver, err := rego.New(
		rego.AddExternalDataProviderCache(providers),
		rego.AddExternalDataProviderResponseCache(externaldata.NewProviderResponseCache(ctx, 3*time.Minute)),
		rego.EnableExternalDataClientAuth(),
		rego.AddExternalDataClientCertWatcher(certificate),
		rego.DisableBuiltins("http.send"),
		// There is no cluster to fill data.inventory, so a template that reads it is refused.
		rego.Externs(),
	)
	if err != nil {
		return nil, err
	}
	return client.NewClient(
		client.Targets(&target.K8sValidationTarget{}),
		client.Driver(driver),
		client.EnforcementPoints(util.AuditEnforcementPoint, util.WebhookEnforcementPoint),
	)
}

// holdCertificate passes through files, the only way that the driver takes a client certificate.
func holdCertificate(pair *pki.Pair) (*certwatcher.CertWatcher, error) {
	folder, err := os.MkdirTemp("", "fieldgate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "client.pem")
	if err := os.WriteFile(path, slices.Concat(pair.CertificatePEM, pair.KeyPEM), 0o600); err != nil {
		return nil, err
	}
	return certwatcher.New(path, path)
}
