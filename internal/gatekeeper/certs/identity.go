package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fieldgate/fieldgate/internal/source/reload"
)

// The keys of a TLS Secret, which are also its file names once mounted.
const (
	certificateKey = "tls.crt"
	privateKeyKey  = "tls.key"
	authorityKey   = "ca.crt"
)

// Identity is a server certificate and what a client must trust to accept it.
type Identity struct {
	certificate tls.Certificate
	authorities Bundle
}

// Source returns the identity that the server should have now: the same pointer
// for as long as it has not changed.
type Source func(context.Context) (*Identity, error)

// parseIdentity takes the end of the chain as the authority if none is given.
func parseIdentity(certificatePEM, keyPEM, authorityPEM []byte) (*Identity, error) {
	certificate, err := tls.X509KeyPair(certificatePEM, keyPEM)
	if err != nil {
		return nil, err
	}
	chain, authorities := ParseBundle(certificatePEM), ParseBundle(authorityPEM)
	if len(authorities) == 0 {
		authorities = chain[len(chain)-1:]
	}
	if err := authorities.Verify(chain, "", time.Now()); err != nil {
		return nil, fmt.Errorf("%s would not make Gatekeeper accept the certificate: %w", authorityKey, err)
	}
	return &Identity{certificate: certificate, authorities: authorities}, nil
}

// FromFiles reads a certificate and its key, and ca.crt in the certificate's
// folder if there is one.
func FromFiles(certificatePath, keyPath string) Source {
	authorityPath := filepath.Join(filepath.Dir(certificatePath), authorityKey)
	files := reload.New(func() (*Identity, error) {
		certificate, certificateErr := os.ReadFile(certificatePath)
		key, keyErr := os.ReadFile(keyPath)
		authority, authorityErr := os.ReadFile(authorityPath)
		if errors.Is(authorityErr, fs.ErrNotExist) {
			authorityErr = nil
		}
		if err := errors.Join(certificateErr, keyErr, authorityErr); err != nil {
			return nil, err
		}
		identity, err := parseIdentity(certificate, key, authority)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", certificatePath, err)
		}
		return identity, nil
	}, certificatePath, keyPath, authorityPath)
	return func(context.Context) (*Identity, error) { return files.Current() }
}
