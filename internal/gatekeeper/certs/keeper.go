package certs

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// loadPatience bounds the wait for Gatekeeper's pods to load a caBundle. One that
// has crashed stays in the Provider's status and never does.
const loadPatience = 10 * time.Second

// Keeper changes the server's certificate without failing a request. A new CA
// first joins the Provider's caBundle; the certificate is served once Gatekeeper
// has loaded that; and the old CA goes when every replica has had time to switch.
type Keeper struct {
	// Loop runs the rounds. Whatever watches the source or the Provider wakes it.
	Loop   *kube.Loop
	Source Source
	// Provider is nil if no caBundle is to be kept.
	Provider *kube.Followed[kube.Provider]
	// Overlap is how long the caBundle must have been unchanged before a CA is dropped.
	Overlap time.Duration
	Logger  *slog.Logger

	serving atomic.Pointer[Identity]
	// seen is the caBundle of the last round, unchanged since seenSince.
	seen      string
	seenSince time.Time
}

// Certificate returns the certificate to serve.
func (k *Keeper) Certificate() (*tls.Certificate, error) {
	// Read first: a round stores its identity before its outcome.
	err := k.Loop.Err()
	if identity := k.serving.Load(); identity != nil {
		return &identity.certificate, nil
	}
	return nil, err
}

// Round moves one step towards serving the source's identity.
func (k *Keeper) Round(ctx context.Context) error {
	serving := k.serving.Load()
	wanted, sourceErr := k.Source(ctx)
	if sourceErr != nil {
		if serving == nil {
			return sourceErr
		}
		wanted = serving
	}
	needed := wanted.authorities
	if serving != nil {
		needed = needed.with(serving.authorities.Unexpired(time.Now()))
	}
	publishErr := k.publish(ctx, needed)

	// Waiting is pointless if the CA is the same, or if what is served has expired.
	switchNow := publishErr == nil ||
		serving != nil && (serving.authorities.Includes(wanted.authorities) || time.Now().After(serving.certificate.Leaf.NotAfter))
	if wanted != serving && switchNow {
		k.serving.Store(wanted)
		k.Logger.Info("serving a new certificate", "names", wanted.certificate.Leaf.DNSNames, "expires", wanted.certificate.Leaf.NotAfter)
	}
	if sourceErr != nil {
		return sourceErr
	}
	return publishErr
}

// publish returns nil once Gatekeeper trusts the authorities.
func (k *Keeper) publish(ctx context.Context, needed Bundle) error {
	if k.Provider == nil {
		return nil
	}
	provider, err := k.Provider.Get()
	if provider == nil {
		// Without a Provider nobody calls.
		return err
	}
	if provider.Spec.CABundle != k.seen || k.seenSince.IsZero() {
		k.seen, k.seenSince = provider.Spec.CABundle, time.Now()
	}
	unchangedFor := time.Since(k.seenSince)

	present, next := DecodeBundle(provider.Spec.CABundle), needed
	if unchangedFor < k.Overlap || !present.Includes(needed) {
		// The others may be what another replica serves, or is about to.
		next = next.with(present.Unexpired(time.Now()))
	}
	if !next.equal(present) {
		fields := map[string]string{"/spec/caBundle": base64.StdEncoding.EncodeToString(next.pem())}
		if err := kube.SetFields(ctx, k.Provider.Resource, provider, fields); err != nil {
			return fmt.Errorf("writing the caBundle of Provider %s: %w", provider.Name, err)
		}
		k.Logger.Info("wrote the Provider's caBundle", "provider", provider.Name, "authorities", len(next))
	} else if err := k.disown(ctx, provider); err != nil {
		k.Logger.Debug("the Provider's caBundle is still recorded as fieldgate's", "error", err)
	}
	if !present.Includes(needed) || provider.Status.Loaded(provider.Generation) != nil && unchangedFor < loadPatience {
		return kube.Pending("Gatekeeper has not loaded the Provider's caBundle yet")
	}
	return nil
}

// disown takes fieldgate out of the Provider's managed fields. Helm 4 applies server-side
// without force, so it could not roll back to a revision that has another caBundle.
func (k *Keeper) disown(ctx context.Context, provider *kube.Provider) error {
	others := slices.DeleteFunc(slices.Clone(provider.ManagedFields), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == kube.FieldManager
	})
	// The API server takes an empty list for no change.
	if len(others) == len(provider.ManagedFields) || len(others) == 0 {
		return nil
	}
	return kube.SetFields(ctx, k.Provider.Resource, provider, map[string][]metav1.ManagedFieldsEntry{"/metadata/managedFields": others})
}
