package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"path/filepath"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
)

// Authority is a certificate authority for tests.
type Authority struct {
	PEM []byte

	pair *pki.Pair
}

// KeyPair is a certificate, its key and its issuer, all in PEM.
type KeyPair struct {
	Certificate, Key, CA []byte
}

// NewAuthority makes a self-signed CA.
func NewAuthority(name string) *Authority {
	pair := must(pki.NewAuthority(name))
	return &Authority{PEM: pair.CertificatePEM, pair: pair}
}

// authorityIn reads the CA that a rotator keeps in a Secret.
func authorityIn(secret map[string][]byte) (*Authority, error) {
	pair, err := tls.X509KeyPair(secret["ca.crt"], secret["ca.key"])
	return &Authority{PEM: secret["ca.crt"], pair: &pki.Pair{TLS: pair}}, err
}

// Issue makes a certificate for a name and 127.0.0.1, good for servers and clients.
func (a *Authority) Issue(name string) KeyPair {
	pair := must(a.pair.Issue(name))
	return KeyPair{Certificate: pair.CertificatePEM, Key: pair.KeyPEM, CA: a.PEM}
}

// Files are the keys of a TLS Secret.
func (k KeyPair) Files() map[string][]byte {
	return map[string][]byte{"tls.crt": k.Certificate, "tls.key": k.Key, "ca.crt": k.CA}
}

// Write puts the Files in a folder.
func (k KeyPair) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range k.Files() {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// ClientConfig presents the pair to a server that one of serverCAs has certified.
func (k KeyPair) ClientConfig(serverCAs []byte) *tls.Config {
	config := &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{must(tls.X509KeyPair(k.Certificate, k.Key))}}
	config.RootCAs.AppendCertsFromPEM(serverCAs)
	return config
}

// must is for calls that only a bug here can make fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
