package certs

import (
	"context"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"slices"
	"time"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"

	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	authorityPrivateKeyKey = "ca.key"
	authorityName          = "fieldgate-ca"

	year            = 365 * 24 * time.Hour
	authorityLife   = 10 * year
	certificateLife = year
	renewalLead     = 90 * 24 * time.Hour
	clockSkew       = time.Hour
	renewalInterval = time.Hour
)

var serverUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}

// FromSecret keeps a CA and a certificate for the names in a Secret, which must
// exist. Replicas need no leader: of two that write at once, one loses and reads
// what the other wrote.
//
// cert-controller makes and judges the certificates, but its controller is not
// used. That one lists every Secret of the namespace, waits for a kubelet to mount
// its own, and swaps the caBundle in one step, which fails requests.
func FromSecret(ctx context.Context, client dynamic.Interface, name cache.ObjectName, dnsNames []string, loop *kube.Loop) Source {
	followed := kube.Follow[corev1.Secret](ctx, client, kube.Secrets, name, loop)
	var last *Identity
	var lastVersion string
	var lastJudged time.Time
	return func(ctx context.Context) (*Identity, error) {
		secret, err := followed.Get()
		switch {
		case err != nil:
			return nil, err
		case secret == nil:
			return nil, fmt.Errorf("there is no Secret %s: create it, empty, and it will be filled in", name)
		case secret.ResourceVersion == lastVersion && time.Since(lastJudged) < renewalInterval:
			return last, nil
		}

		renewed, err := renew(secret.Data, dnsNames, time.Now())
		if err == nil && renewed != nil {
			if err = kube.SetFields(ctx, followed.Resource, secret, map[string]secretData{"/data": renewed}); err == nil {
				return nil, kube.Pending("a new certificate is on its way")
			}
		}
		if err == nil && secret.ResourceVersion != lastVersion {
			last, err = parseIdentity(secret.Data[certificateKey], secret.Data[privateKeyKey], secret.Data[authorityKey])
		}
		if err != nil {
			lastVersion = ""
			return nil, fmt.Errorf("the Secret %s: %w", name, err)
		}
		lastVersion, lastJudged = secret.ResourceVersion, time.Now()
		return last, nil
	}
}

type secretData = map[string][]byte

// renew returns the Secret's new data, or nil if the present data will do.
func renew(data secretData, dnsNames []string, now time.Time) (secretData, error) {
	validFor := func(name string) bool {
		valid, _ := rotator.ValidCert(data[authorityKey], data[certificateKey], data[privateKeyKey], name, &serverUsage, now.Add(renewalLead))
		return valid
	}
	if validFor("") {
		if !slices.ContainsFunc(dnsNames, func(name string) bool { return !validFor(name) }) {
			return nil, nil
		}
		// While a rollout changes the names, old and new replicas must agree on one certificate.
		dnsNames = slices.Concat(dnsNames, ParseBundle(data[certificateKey])[0].DNSNames)
		dnsNames = slices.Compact(slices.Sorted(slices.Values(dnsNames)))
	}

	maker := &rotator.CertRotator{
		CAName: authorityName, CAOrganization: "fieldgate",
		DNSName: dnsNames[0], ExtraDNSNames: dnsNames[1:], ExtKeyUsages: &serverUsage,
	}
	authority := usableAuthority(data, now.Add(renewalLead))
	if authority == nil {
		var err error
		if authority, err = maker.CreateCACert(now.Add(-clockSkew), now.Add(authorityLife)); err != nil {
			return nil, err
		}
	}
	certificate, key, err := maker.CreateCertPEM(authority, now.Add(-clockSkew), now.Add(certificateLife))
	if err != nil {
		return nil, err
	}
	return secretData{
		authorityKey: authority.CertPEM, authorityPrivateKeyKey: authority.KeyPEM,
		certificateKey: certificate, privateKeyKey: key,
	}, nil
}

func usableAuthority(data secretData, until time.Time) *rotator.KeyPairArtifacts {
	certificatePEM, keyPEM := data[authorityKey], data[authorityPrivateKeyKey]
	if valid, _ := rotator.ValidCert(certificatePEM, certificatePEM, keyPEM, authorityName, nil, until); !valid {
		return nil
	}
	pair, err := tls.X509KeyPair(certificatePEM, keyPEM)
	key, isRSA := pair.PrivateKey.(*rsa.PrivateKey)
	if err != nil || !isRSA || !pair.Leaf.IsCA {
		return nil
	}
	return &rotator.KeyPairArtifacts{Cert: pair.Leaf, Key: key, CertPEM: certificatePEM, KeyPEM: keyPEM}
}
