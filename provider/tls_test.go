package provider_test

import (
	"bytes"
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/provider"
)

func isAnswered(t *testing.T, e *Endpoint, client *http.Client) bool {
	_, err := e.Post(t.Context(), client, bytes.NewReader(Request(key(t))))
	return err == nil
}

func clientTLS(client *http.Client) *tls.Config {
	return client.Transport.(*http.Transport).TLSClientConfig
}

func TestOnlyGatekeeperIsLetIn(t *testing.T) {
	e := serveOvens(t, func(settings *provider.TLS) { settings.ClientNames = []string{"gatekeeper"} })
	old := e.ClientWith(t, Must(e.Authority.Issue("gatekeeper")).TLS)
	clientTLS(old).MaxVersion = tls.VersionTLS12
	for name, client := range map[string]*http.Client{
		"no certificate": e.ClientWith(t),
		"another CA":     e.ClientWith(t, Must(Must(pki.NewAuthority("test")).Issue("gatekeeper")).TLS),
		"another name":   e.ClientWith(t, Must(e.Authority.Issue("stranger")).TLS),
		"TLS 1.2":        old,
	} {
		if isAnswered(t, e, client) {
			t.Errorf("a client with %s was answered", name)
		}
	}
	if !isAnswered(t, e, e.Client) {
		t.Error("Gatekeeper was refused")
	}
}

func TestClientVerificationIsOffOnlyOnRequest(t *testing.T) {
	e := serveOvens(t, func(settings *provider.TLS) { settings.ClientCAs, settings.InsecureSkipClientVerification = nil, true })
	if !isAnswered(t, e, e.ClientWith(t)) {
		t.Error("a client without a certificate was refused")
	}

	settings := Must(provider.WatchFiles(provider.Files{Certificate: e.Files.Certificate, Key: e.Files.Key}, nil))
	listeners := provider.Listeners{Provider: Must(net.Listen("tcp", "127.0.0.1:0"))}
	if err := Must(provider.New(ruletest.Set(t), patient)).Serve(t.Context(), listeners, settings); err == nil || !strings.Contains(err.Error(), "client CA") {
		t.Errorf("got %v", err)
	}
}

func TestCertificatesFollowTheirFiles(t *testing.T) {
	e := serveOvens(t)
	serverName := func() string {
		connection := Must(tls.Dial("tcp", e.Address, clientTLS(e.Client)))
		defer connection.Close()
		return connection.ConnectionState().PeerCertificates[0].Subject.CommonName
	}
	e.Rotate(t, "second")
	if got := serverName(); got != "second" {
		t.Errorf("after a rotation, the server is %q", got)
	}
	Write(t, e.Files.Certificate, Must(e.Authority.Issue("third")).CertificatePEM)
	if err := os.Remove(e.Files.ClientCA); err != nil {
		t.Fatal(err)
	}
	if got := serverName(); got != "second" || !isAnswered(t, e, e.Client) {
		t.Errorf("halfway through a rotation, the server is %q or refuses Gatekeeper", got)
	}

	next := Must(pki.NewAuthority("next"))
	Write(t, e.Files.ClientCA, next.CertificatePEM)
	if isAnswered(t, e, e.ClientWith(t, Must(e.Authority.Issue("gatekeeper")).TLS)) || !isAnswered(t, e, e.ClientWith(t, Must(next.Issue("gatekeeper")).TLS)) {
		t.Error("the new client CA is not the one in force")
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	files := NewEndpoint(t).Files
	Write(t, files.ClientCA, []byte("not PEM"))
	files.Key += ".missing"
	if _, err := provider.WatchFiles(files, nil); err == nil || !strings.Contains(err.Error(), files.Key) || !strings.Contains(err.Error(), files.ClientCA) {
		t.Errorf("got %v", err)
	}
}
