package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Authority is a certificate authority for tests.
type Authority struct {
	PEM []byte

	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// KeyPair is a certificate, its key and its issuer, all in PEM.
type KeyPair struct {
	Certificate, Key, CA []byte
}

// NewAuthority makes a self-signed CA.
func NewAuthority(name string) *Authority {
	template := newTemplate(name)
	template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return &Authority{PEM: encode("CERTIFICATE", der), certificate: must(x509.ParseCertificate(der)), key: key}
}

// Issue makes a certificate for a name and 127.0.0.1, good for servers and clients.
func (a *Authority) Issue(name string) KeyPair {
	template := newTemplate(name)
	template.DNSNames, template.IPAddresses = []string{name}, []net.IP{net.IPv4(127, 0, 0, 1)}
	template.KeyUsage = x509.KeyUsageDigitalSignature
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	der := must(x509.CreateCertificate(rand.Reader, template, a.certificate, key.Public(), a.key))
	return KeyPair{
		Certificate: encode("CERTIFICATE", der),
		Key:         encode("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(key))),
		CA:          a.PEM,
	}
}

// Write puts tls.crt, tls.key and ca.crt in a folder.
func (k KeyPair) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range map[string][]byte{"tls.crt": k.Certificate, "tls.key": k.Key, "ca.crt": k.CA} {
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

func newTemplate(name string) *x509.Certificate {
	now := time.Now()
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(1, 0, 0)}
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

// must is for calls that only a bug here can make fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
