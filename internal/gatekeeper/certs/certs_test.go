package certs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/testkit/kubetest"
	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
)

func newIdentity() *Identity {
	authority := providertest.Must(pki.NewAuthority("ca"))
	pair := providertest.Must(authority.Issue("localhost"))
	return providertest.Must(parseIdentity(pair.CertificatePEM, pair.KeyPEM, authority.CertificatePEM))
}

func TestRenewal(t *testing.T) {
	now, names := time.Now(), []string{"a.svc"}
	first := providertest.Must(renew(nil, names, now))
	if renewed := providertest.Must(renew(first, names, now.Add(year-renewalLead-time.Hour))); renewed != nil {
		t.Error("a certificate with time left was renewed")
	}
	second := providertest.Must(renew(first, names, now.Add(year-renewalLead+time.Hour)))
	if second == nil || !bytes.Equal(second[authorityKey], first[authorityKey]) {
		t.Error("want a new certificate from the same CA before the old one expires")
	}
	third := providertest.Must(renew(first, names, now.Add(authorityLife-renewalLead+time.Hour)))
	if third == nil || bytes.Equal(third[authorityKey], first[authorityKey]) {
		t.Error("want a new CA before the old one expires")
	}

	renamed := providertest.Must(renew(first, []string{"b.svc"}, now))
	for _, name := range []string{"a.svc", "b.svc"} {
		if providertest.Must(renew(renamed, []string{name}, now)) != nil {
			t.Errorf("a replica that wants %s would write the Secret again", name)
		}
	}
}

func TestFilesNeedTheirOwnAuthority(t *testing.T) {
	dir, authority := t.TempDir(), providertest.Must(pki.NewAuthority("ca"))
	pair := providertest.Must(authority.Issue("localhost"))
	source := FromFiles(filepath.Join(dir, certificateKey), filepath.Join(dir, privateKeyKey))
	providertest.Write(t, filepath.Join(dir, certificateKey), slices.Concat(pair.CertificatePEM, authority.CertificatePEM))
	providertest.Write(t, filepath.Join(dir, privateKeyKey), pair.KeyPEM)

	identity := providertest.Must(source(t.Context()))
	if !identity.authorities.equal(Bundle{authority.TLS.Leaf}) {
		t.Error("without ca.crt, want the end of the chain")
	}
	if again := providertest.Must(source(t.Context())); again != identity {
		t.Error("unchanged files gave another identity")
	}
	providertest.Write(t, filepath.Join(dir, authorityKey), providertest.Must(pki.NewAuthority("other")).CertificatePEM)
	if _, err := source(t.Context()); err == nil || !strings.Contains(err.Error(), authorityKey) {
		t.Errorf("with the wrong ca.crt, got %v", err)
	}
}

func TestAReplacedCAIsTrustedForTheOverlap(t *testing.T) {
	old, current, now := newIdentity().authorities, newIdentity().authorities, time.Now()
	h := history{overlap: time.Minute}
	h.observe(old, now.Add(-time.Hour))
	for _, step := range []struct {
		after time.Duration
		want  Bundle
	}{{0, current.with(old)}, {59 * time.Second, current.with(old)}, {time.Minute, current}} {
		if got := h.observe(current, now.Add(step.after)); !got.equal(step.want) {
			t.Errorf("after %s: %d authorities, want %d", step.after, len(got), len(step.want))
		}
	}
}

// replica is a Keeper whose source the test sets.
type replica struct {
	*Keeper
	wanted atomic.Pointer[Identity]
}

func (r *replica) serves(identity *Identity) bool {
	certificate, err := r.Certificate()
	return err == nil && certificate == &identity.certificate
}

func TestACertificateIsServedOnlyWhileGatekeeperTrustsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := kubetest.NewClient(t, `{apiVersion: externaldata.gatekeeper.sh/v1beta1, kind: Provider, metadata: {name: p, generation: 1, resourceVersion: "1"}, spec: {}}`)
		providers := client.Resource(kube.Providers)
		bundleIs := func(when string, want ...*Identity) {
			t.Helper()
			var wanted Bundle
			for _, identity := range want {
				wanted = wanted.with(identity.authorities)
			}
			if got := DecodeBundle(providertest.Must(kube.Get[kube.Provider](t.Context(), providers, "p")).Spec.CABundle); !got.equal(wanted) {
				t.Fatalf("%s: the caBundle has %d authorities, not the %d wanted", when, len(got), len(wanted))
			}
		}
		gatekeeperLoads := func(generation int) {
			patch := fmt.Appendf(nil, `{"status": {"byPod": [{"observedGeneration": %d}]}}`, generation)
			providertest.Must(providers.Patch(t.Context(), "p", types.MergePatchType, patch, metav1.PatchOptions{}))
		}
		pass := func(d time.Duration) {
			time.Sleep(d)
			synctest.Wait()
		}

		old, next := newIdentity(), newIdentity()
		early, late := &replica{}, &replica{}
		for _, r := range []*replica{early, late} {
			logger := slog.New(slog.DiscardHandler)
			r.wanted.Store(old)
			r.Keeper = &Keeper{Loop: kube.NewLoop("test", logger), Overlap: 10 * time.Minute, Logger: logger}
			r.Source = func(context.Context) (*Identity, error) {
				if identity := r.wanted.Load(); identity != nil {
					return identity, nil
				}
				return nil, errors.New("unreadable")
			}
			r.Provider = kube.Follow[kube.Provider](t.Context(), client, kube.Providers, cache.ObjectName{Name: "p"}, r.Loop)
			go r.Loop.Run(t.Context(), r.Round)
		}

		pass(2 * time.Second)
		bundleIs("at the start", old)
		if early.serves(old) {
			t.Fatal("ready before Gatekeeper has loaded the caBundle")
		}
		pass(loadPatience)
		if !early.serves(old) || !late.serves(old) {
			t.Fatal("a Gatekeeper that stays silent keeps the replicas from starting")
		}

		pass(time.Hour)
		early.wanted.Store(next)
		pass(2 * time.Second)
		bundleIs("when one replica has a new CA", old, next)
		if !early.serves(old) {
			t.Fatal("switched before Gatekeeper had loaded the new CA")
		}
		gatekeeperLoads(1)
		if pass(time.Second); !early.serves(next) {
			t.Fatal("did not switch")
		}

		pass(5 * time.Minute)
		bundleIs("while the other replica lags", old, next)
		late.wanted.Store(next)
		pass(6 * time.Minute)
		bundleIs("after the overlap", next)

		late.wanted.Store(nil)
		if pass(time.Hour); !late.serves(next) {
			t.Fatal("a source that fails took the certificate away")
		}
	})
}
