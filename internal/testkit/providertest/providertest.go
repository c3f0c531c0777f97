// Package providertest runs a provider on loopback, with certificates in files, and
// calls it as Gatekeeper does.
package providertest

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
)

// Must returns the value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Endpoint is a provider's address and certificates.
type Endpoint struct {
	Address, HealthAddress string
	Files                  provider.Files
	// Authority signs the certificates of both ends.
	Authority *pki.Pair
	Client    *http.Client
}

// NewEndpoint writes the certificates. The caller sets the addresses.
func NewEndpoint(t testing.TB) *Endpoint {
	folder := t.TempDir()
	e := &Endpoint{Authority: Must(pki.NewAuthority("test")), Files: provider.Files{
		Certificate: filepath.Join(folder, "tls.crt"), Key: filepath.Join(folder, "tls.key"), ClientCA: filepath.Join(folder, "ca.crt"),
	}}
	e.Rotate(t, "provider")
	Write(t, e.Files.ClientCA, e.Authority.CertificatePEM)
	e.Client = e.ClientWith(t, Must(e.Authority.Issue("gatekeeper")).TLS)
	return e
}

// Write replaces a file's contents.
func Write(t testing.TB, path string, contents []byte) {
	if err := os.WriteFile(path, contents, 0o600); err != nil {
		t.Error(err)
	}
}

// Rotate gives the server a new certificate, one file after the other.
func (e *Endpoint) Rotate(t testing.TB, name string) {
	pair := Must(e.Authority.Issue(name))
	Write(t, e.Files.Certificate, pair.CertificatePEM)
	Write(t, e.Files.Key, pair.KeyPEM)
}

// ClientWith returns a client with connections of its own.
func (e *Endpoint) ClientWith(t testing.TB, certificates ...tls.Certificate) *http.Client {
	client := &http.Client{Transport: &http.Transport{
		MaxIdleConnsPerHost: 64,
		TLSClientConfig:     &tls.Config{RootCAs: e.Authority.Pool(), Certificates: certificates},
	}}
	t.Cleanup(client.CloseIdleConnections)
	return client
}

// Serve runs a provider in this process. The function that it returns drains it,
// as the end of the test does.
func Serve(t testing.TB, reviewer provider.Reviewer, options provider.Options, adjust ...func(*provider.TLS)) (*Endpoint, func()) {
	e := NewEndpoint(t)
	listeners := provider.Listeners{Provider: Must(net.Listen("tcp", "127.0.0.1:0")), Health: Must(net.Listen("tcp", "127.0.0.1:0"))}
	e.Address, e.HealthAddress = listeners.Provider.Addr().String(), listeners.Health.Addr().String()
	settings := Must(provider.WatchFiles(e.Files, nil))
	for _, change := range adjust {
		change(&settings)
	}
	server := Must(provider.New(reviewer, options))

	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := server.Serve(ctx, listeners, settings); err != nil {
			t.Error(err)
		}
	})
	stop := func() {
		cancel()
		serving.Wait()
	}
	t.Cleanup(func() {
		e.Client.CloseIdleConnections()
		stop()
	})
	return e, stop
}

// Key encodes a review as the templates do.
func Key(review validators.Review) string {
	return base64.StdEncoding.EncodeToString(Must(json.Marshal(struct {
		validators.Review
		EchoKey bool `json:"echoKey"`
	}{Review: review})))
}

// Request is the body that asks about these keys.
func Request(keys ...string) []byte {
	return Must(json.Marshal(externaldata.NewProviderRequest(keys)))
}

// Reply is a ProviderResponse with its values decoded.
type Reply struct {
	Status      int
	SystemError string
	Items       []struct {
		Key, Error string
		Value      validators.Verdict
	}
}

// Ask sends one request with the endpoint's client.
func (e *Endpoint) Ask(keys ...string) (Reply, error) {
	return e.Post(context.Background(), e.Client, bytes.NewReader(Request(keys...)))
}

// Post sends a body to /validate. Anything but a ProviderResponse is an error.
func (e *Endpoint) Post(ctx context.Context, client *http.Client, body io.Reader) (Reply, error) {
	response, err := client.Do(Must(http.NewRequestWithContext(ctx, http.MethodPost, "https://"+e.Address+"/validate", body)))
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	return ReadReply(response)
}

// ReadReply decodes a response. Anything but a ProviderResponse is an error.
func ReadReply(response *http.Response) (Reply, error) {
	var envelope struct {
		Kind     externaldata.ProviderKind
		Response Reply
	}
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return Reply{}, err
	}
	if json.Unmarshal(text, &envelope) != nil || envelope.Kind != externaldata.ProviderResponseKind {
		return Reply{}, fmt.Errorf("not a ProviderResponse: %.200q", text)
	}
	envelope.Response.Status = response.StatusCode
	return envelope.Response, nil
}

// Get returns the status and body of a route of the health listener, or 0 and the error.
func (e *Endpoint) Get(route string) (int, string) {
	response, err := http.Get("http://" + e.HealthAddress + route)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	return response.StatusCode, string(Must(io.ReadAll(response.Body)))
}
