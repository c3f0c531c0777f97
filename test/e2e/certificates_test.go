//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/test/cluster"
)

// underLoad sends valid objects through Gatekeeper during a change. A request that
// the provider does not answer shows as a denial.
func underLoad(t *testing.T, change func()) {
	t.Helper()
	apply(t, sizedCRD("Widget", 100))
	valid := widget(t, smallSize)
	valid.SetNamespace(namespace(t, "deny"))

	var clients sync.WaitGroup
	var done atomic.Bool
	var sent atomic.Int64
	defer func() {
		done.Store(true)
		clients.Wait()
		t.Logf("%d requests", sent.Load())
	}()
	for range 3 {
		clients.Go(func() {
			for ; !done.Load(); time.Sleep(30 * time.Millisecond) {
				sent.Add(1)
				if err := isAdmitted(shared.DryRun(t.Context(), valid)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	change()
	// Also after Gatekeeper has connected anew, with the last caBundle.
	must(t, shared.WaitLoaded(t.Context(), providerRef))
	admitted(t, shared.DryRun(t.Context(), valid))
}

func secretData(t *testing.T, secret *cluster.Object) map[string][]byte {
	t.Helper()
	stored, err := shared.Get(t.Context(), secret)
	must(t, err)
	typed, err := cluster.As[corev1.Secret](stored)
	must(t, err)
	return typed.Data
}

// awaitRotation waits until every replica serves the Secret's certificate, and the
// caBundle is down to the Secret's CA.
func awaitRotation(t *testing.T, secret *cluster.Object) map[string][]byte {
	t.Helper()
	var data map[string][]byte
	eventually(t, func() error {
		if data = secretData(t, secret); len(data["tls.crt"]) == 0 || !bytes.Equal(caBundle(t), data["ca.crt"]) {
			return errors.New("the caBundle is not the Secret's CA")
		}
		config := asGatekeeper(t)
		config.ServerName = "localhost"
		for _, replica := range release.Replicas() {
			connection, err := tls.Dial("tcp", replica.Address, config)
			if err != nil {
				return err
			}
			connection.Close()
			if !connection.ConnectionState().PeerCertificates[0].Equal(certs.ParseBundle(data["tls.crt"])[0]) {
				return errors.New("a replica serves another certificate")
			}
		}
		return nil
	})
	return data
}

func TestRotatingTheCertificateAndItsCALosesNoRequest(t *testing.T) {
	secret := cluster.Ref("v1", "Secret", cluster.Namespace, "fieldgate-tls")
	first := secretData(t, secret)
	underLoad(t, func() {
		must(t, shared.Patch(t.Context(), secret, "data: {tls.crt: null}").Err)
		second := awaitRotation(t, secret)
		if bytes.Equal(second["tls.crt"], first["tls.crt"]) || !bytes.Equal(second["ca.crt"], first["ca.crt"]) {
			t.Error("want a new certificate from the same CA")
		}
		must(t, shared.Patch(t.Context(), secret, "data: null").Err)
		if third := awaitRotation(t, secret); bytes.Equal(third["ca.crt"], first["ca.crt"]) {
			t.Error("want a new CA")
		}
	})
}

// A Secret that another fills, as cert-manager does, is mounted as files.
func TestTheCABundleFollowsAMountedCertificate(t *testing.T) {
	ctx := t.Context()
	secret := cluster.Ref("v1", "Secret", cluster.Namespace, "issued")
	issue := func(authority string) {
		must(t, shared.Replace(ctx, secret, "/data", cluster.NewAuthority(authority).Issue("localhost").Files()).Err)
	}
	must(t, shared.Apply(ctx, secret))
	issue("first")
	t.Cleanup(func() { must(t, release.Upgrade(context.Background(), sharedValues)) })
	must(t, release.Upgrade(ctx, strings.Replace(sharedValues, "tls:\n", "tls:\n  mode: secret\n  secretName: issued\n", 1)))

	underLoad(t, func() {
		issue("second")
		must(t, release.SyncVolumes(ctx))
		awaitRotation(t, secret)
	})
}

func TestAResetCABundleIsRestored(t *testing.T) {
	must(t, shared.RegisterProvider(t.Context(), release.URL, placeholder(t)))
	awaitRotation(t, cluster.Ref("v1", "Secret", cluster.Namespace, "fieldgate-tls"))
	must(t, shared.WaitLoaded(t.Context(), providerRef))
}

func placeholder(t *testing.T) []byte {
	t.Helper()
	return []byte(textOf(t, "manifests/chart/files/placeholder.crt"))
}

// refuses returns nil if the server ends the handshake.
func refuses(t *testing.T, server *cluster.Server, config *tls.Config) error {
	t.Helper()
	logged := strings.Count(server.Log(), "TLS handshake error")
	if verdict, err := ask(server, config, creation(t, widget(t, smallSize), "installed")); err == nil {
		return fmt.Errorf("got the verdict %+v", verdict)
	}
	eventually(t, func() error {
		if strings.Count(server.Log(), "TLS handshake error") == logged {
			return errors.New("the request failed, but not in the handshake")
		}
		return nil
	})
	return nil
}

func TestOnlyGatekeeperMayCall(t *testing.T) {
	replica := release.Replicas()[0]
	_, err := ask(replica, asGatekeeper(t), creation(t, widget(t, smallSize), "installed"))
	must(t, err)

	anonymous := asGatekeeper(t)
	anonymous.Certificates = nil
	for name, config := range map[string]*tls.Config{
		"no certificate": anonymous,
		"another CA":     cluster.NewAuthority("gatekeeper-ca").Issue(cluster.GatekeeperName).ClientConfig(caBundle(t)),
		"another name":   shared.Gatekeeper.Authority.Issue("other.gatekeeper-system.svc").ClientConfig(caBundle(t)),
	} {
		if err := refuses(t, replica, config); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

var gatekeeperSecret = cluster.Ref("v1", "Secret", cluster.GatekeeperNamespace, cluster.GatekeeperSecret)

func TestAChangeOfGatekeepersCAIsFollowed(t *testing.T) {
	withTighterWidgets(t)
	ctx, denying := t.Context(), namespace(t, "deny")
	stored := admitted(t, create(t, denying, widget(t, smallSize)))
	before := asGatekeeper(t)

	// Its rotator makes a new CA, and puts that in its webhook configuration.
	must(t, shared.Patch(ctx, gatekeeperSecret, "data: null").Err)
	must(t, shared.Gatekeeper.AwaitCertificate(ctx))

	everyReplicaSays(t, "invalid", widget(t, largeSize), "candidate")
	for _, replica := range release.Replicas() {
		eventually(t, func() error { return refuses(t, replica, before) })
	}
	eventually(t, func() error { return isDenied(create(t, denying, widget(t, largeSize)), tooLarge) })
	eventually(t, func() error {
		return isDenied(shared.Patch(ctx, stored, "status: {seen: 11}", "status"), "status.seen: ")
	})
}
