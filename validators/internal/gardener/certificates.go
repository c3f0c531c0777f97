package gardener

import (
	"crypto/x509"
	"encoding/pem"

	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

// CABundle wants text that starts with a certificate. Gardener reads no further.
func CABundle(at fields.Field, bundle *string) {
	if bundle != nil && !startsWithCertificate(*bundle) {
		at.Invalid("must be X.509 certificates in PEM, not encoded any further")
	}
}

func startsWithCertificate(bundle string) bool {
	block, _ := pem.Decode([]byte(bundle))
	if block == nil || block.Type != "CERTIFICATE" {
		return false
	}
	_, err := x509.ParseCertificate(block.Bytes)
	return err == nil
}
