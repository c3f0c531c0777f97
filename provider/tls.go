package provider

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
)

// TLS is how the server proves itself and checks its clients. The functions are
// called for every new connection, so what they return may change at any time.
// While one fails, the server is not ready.
type TLS struct {
	Certificate func() (*tls.Certificate, error)
	// ClientCAs returns the authorities of the client certificates to accept.
	ClientCAs func() (*x509.CertPool, error)
	// ClientNames, if set, accepts only certificates that have one of these as a
	// DNS name or as their common name.
	ClientNames []string
	// InsecureSkipClientVerification lets anyone call. Findings reveal CRD schemas.
	InsecureSkipClientVerification bool
}

func (t *TLS) complete() error {
	switch {
	case t.Certificate == nil:
		return errors.New("the provider needs a server certificate")
	case t.ClientCAs == nil && !t.InsecureSkipClientVerification:
		return errors.New("the provider needs a client CA, unless client verification is turned off")
	}
	return nil
}

func (t *TLS) forClient(*tls.ClientHelloInfo) (*tls.Config, error) {
	certificate, err := t.Certificate()
	if err != nil {
		return nil, fmt.Errorf("no server certificate: %w", err)
	}
	config := &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{*certificate},
		// All that Gatekeeper speaks.
		NextProtos: []string{"http/1.1"},
		// A resumed session would outlive a change of the client CA.
		SessionTicketsDisabled: true,
	}
	if t.InsecureSkipClientVerification {
		return config, nil
	}
	if config.ClientCAs, err = t.ClientCAs(); err != nil {
		return nil, fmt.Errorf("no client CA: %w", err)
	}
	if config.ClientCAs == nil {
		// crypto/tls would fall back on the system's authorities.
		return nil, errors.New("no client CA")
	}
	config.ClientAuth = tls.RequireAndVerifyClientCert
	config.VerifyConnection = t.verifyClientName
	return config, nil
}

func (t *TLS) verifyClientName(state tls.ConnectionState) error {
	client := state.PeerCertificates[0]
	hasName := func(name string) bool {
		return name == client.Subject.CommonName || slices.Contains(client.DNSNames, name)
	}
	if len(t.ClientNames) > 0 && !slices.ContainsFunc(t.ClientNames, hasName) {
		return fmt.Errorf("the client certificate of %q has none of the names %q", client.Subject.CommonName, t.ClientNames)
	}
	return nil
}

func (t *TLS) leaf() (*x509.Certificate, error) {
	certificate, err := t.Certificate()
	switch {
	case err != nil:
		return nil, err
	case len(certificate.Certificate) == 0:
		return nil, errors.New("the server certificate is empty")
	}
	return x509.ParseCertificate(certificate.Certificate[0])
}
