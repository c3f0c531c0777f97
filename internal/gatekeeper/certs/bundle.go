// Package certs keeps the provider and Gatekeeper trusting each other while the
// certificates of either change.
package certs

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"time"
)

// Bundle is a set of trusted certificates.
type Bundle []*x509.Certificate

// ParseBundle reads the certificates in PEM text, and passes over anything else.
func ParseBundle(text []byte) Bundle {
	var bundle Bundle
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			bundle = bundle.with(Bundle{certificate})
		}
	}
	return bundle
}

// DecodeBundle reads a Provider's caBundle.
func DecodeBundle(caBundle string) Bundle {
	// Text that is not base64 holds no certificate.
	text, _ := base64.StdEncoding.DecodeString(caBundle)
	return ParseBundle(text)
}

// Unexpired leaves out what has expired, such as the chart's placeholder.
func (b Bundle) Unexpired(now time.Time) Bundle {
	return slices.DeleteFunc(slices.Clone(b), func(c *x509.Certificate) bool { return now.After(c.NotAfter) })
}

// Includes says whether b has all of other.
func (b Bundle) Includes(other Bundle) bool { return len(b.with(other)) == len(b) }

// Verify says why a client that trusts b would refuse a server's chain for a host.
// An empty host is not checked.
func (b Bundle) Verify(chain Bundle, host string, now time.Time) error {
	_, err := chain[0].Verify(x509.VerifyOptions{Roots: b.pool(), Intermediates: chain[1:].pool(), DNSName: host, CurrentTime: now})
	return err
}

func (b Bundle) with(other Bundle) Bundle {
	union := slices.Clone(b)
	for _, certificate := range other {
		if !slices.ContainsFunc(union, certificate.Equal) {
			union = append(union, certificate)
		}
	}
	return union
}

func (b Bundle) equal(other Bundle) bool { return len(b) == len(other) && b.Includes(other) }

func (b Bundle) pem() []byte {
	var text []byte
	for _, certificate := range b {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	return text
}

func (b Bundle) pool() *x509.CertPool {
	pool := x509.NewCertPool()
	for _, certificate := range b {
		pool.AddCert(certificate)
	}
	return pool
}
