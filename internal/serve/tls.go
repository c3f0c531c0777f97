package serve

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/cache"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/provider"
)

func (s *server) checkTLSFlags() error {
	fromFiles, fromSecret := s.TLSCert != "" || s.TLSKey != "", s.TLSSecret != ""
	namespace, name, _ := strings.Cut(s.TLSSecret, "/")
	switch {
	case fromFiles == fromSecret:
		return errors.New("give the server certificate either as --tls-cert and --tls-key, or as --tls-secret")
	case fromFiles && (s.TLSCert == "" || s.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case fromSecret && (namespace == "" || name == ""):
		return fmt.Errorf("--tls-secret must be NAMESPACE/NAME, not %q", s.TLSSecret)
	case fromSecret != (len(s.TLSNames) > 0):
		return errors.New("--tls-secret and --tls-name go together")
	case s.InsecureSkipClientVerification && (s.ClientCA != "" || len(s.ClientNames) > 0):
		return errors.New("--insecure-skip-client-verification contradicts --client-ca and --client-name")
	case s.CAOverlap < 0:
		return errors.New("--ca-overlap cannot be negative")
	case s.Cluster == nil && (fromSecret || s.Provider != "" || s.StatusWebhook != ""):
		return errors.New("--tls-secret, --provider and --status-webhook need a cluster: run in a pod, or give --kubeconfig")
	case s.Cluster == nil && s.ClientCA == "" && !s.InsecureSkipClientVerification:
		return errors.New("clients must present a certificate: give --client-ca, or turn that off with --insecure-skip-client-verification")
	}
	for _, name := range s.TLSNames {
		// A certificate made for such a name would never be valid, and be made again without end.
		if len(validation.IsDNS1123Subdomain(name)) > 0 || net.ParseIP(name) != nil {
			return fmt.Errorf("--tls-name must be a DNS name in lower case, not %q", name)
		}
	}
	return nil
}

// followCertificates returns TLS settings that stay current.
func (s *server) followCertificates(ctx context.Context) (provider.TLS, error) {
	settings, err := provider.WatchFiles(provider.Files{Certificate: s.TLSCert, Key: s.TLSKey, ClientCA: s.ClientCA}, s.Logger)
	if err != nil {
		return settings, fmt.Errorf("reading the certificate files: %w", err)
	}
	settings.ClientNames, settings.InsecureSkipClientVerification = s.ClientNames, s.InsecureSkipClientVerification
	if s.InsecureSkipClientVerification {
		s.Logger.Warn("client certificates are not checked: anyone who can connect may learn the schemas of CRDs")
	}

	s.followGatekeeperCA(ctx, &settings)
	if s.TLSSecret != "" || s.Provider != "" {
		settings.Certificate = s.startKeeper(ctx, settings.ClientCAs).Certificate
	}
	return settings, nil
}

func (s *server) followGatekeeperCA(ctx context.Context, settings *provider.TLS) {
	trustsWebhook := s.ClientCA == "" && !s.InsecureSkipClientVerification
	if !trustsWebhook && s.StatusWebhook == "" {
		return
	}
	gatekeeper := certs.FollowGatekeeperCA(ctx, s.client, s.GatekeeperWebhook, s.CAOverlap, s.Logger)
	if trustsWebhook {
		settings.ClientCAs = gatekeeper.Pool
		if len(s.ClientNames) == 0 {
			settings.ClientNames = []string{kube.GatekeeperClientName}
		}
	}
	if s.StatusWebhook != "" {
		gatekeeper.CopyTo(ctx, s.client, s.StatusWebhook, s.Logger)
	}
}

func (s *server) startKeeper(ctx context.Context, clientCAs func() (*x509.CertPool, error)) *certs.Keeper {
	keeper := &certs.Keeper{Loop: kube.NewLoop("the server certificate", s.Logger), Overlap: s.CAOverlap, Logger: s.Logger}
	if namespace, name, fromSecret := strings.Cut(s.TLSSecret, "/"); fromSecret {
		keeper.Source = certs.FromSecret(ctx, s.client, cache.NewObjectName(namespace, name), s.TLSNames, keeper.Loop)
	} else {
		keeper.Source = certs.FromFiles(s.TLSCert, s.TLSKey)
	}
	if s.Provider != "" {
		keeper.Provider = kube.Follow[kube.Provider](ctx, s.client, kube.Providers, cache.ObjectName{Name: s.Provider}, keeper.Loop)
	}
	go keeper.Loop.Run(ctx, func(ctx context.Context) error {
		// The first caBundle tells the install Job that a replica can give verdicts.
		err := s.ready()
		if err == nil && !s.InsecureSkipClientVerification {
			_, err = clientCAs()
		}
		if err != nil {
			return kube.Pending(err.Error())
		}
		return keeper.Round(ctx)
	})
	return keeper
}
