package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

func fileOptions(endpoint *providertest.Endpoint) Options {
	endpoint.Address, endpoint.HealthAddress = cluster.FreeAddress(), cluster.FreeAddress()
	return Options{
		Listen: endpoint.Address, HealthListen: endpoint.HealthAddress,
		TLSCert: endpoint.Files.Certificate, TLSKey: endpoint.Files.Key, ClientCA: endpoint.Files.ClientCA,
		Set:    providertest.Must(builtin.NewSet(builtin.Options{})),
		Logger: slog.New(slog.DiscardHandler),
	}
}

func crd(maxSize int) []byte {
	return fmt.Appendf(nil, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: %d}}}}}
`, maxSize)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type running struct {
	*providertest.Endpoint
	logPath string
}

// start serves until the test ends.
func start(t testing.TB, adjust func(*Options)) *running {
	r := &running{providertest.NewEndpoint(t), filepath.Join(t.TempDir(), "log")}
	log := providertest.Must(os.Create(r.logPath))
	options := fileOptions(r.Endpoint)
	options.Logger = slog.New(slog.NewJSONHandler(log, nil))
	adjust(&options)
	ended := make(chan error, 1)
	go func() { ended <- Run(t.Context(), options) }()
	t.Cleanup(func() { must(t, errors.Join(<-ended, log.Close())) })
	return r
}

// awaitResult is about a Widget of size 50.
func (r *running) awaitResult(t testing.TB, crds string, want validators.Result) {
	t.Helper()
	key := providertest.Key(validators.Review{
		Object:     []byte(`{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w", "namespace": "n"}, "size": 50}`),
		Parameters: fmt.Appendf(nil, `{"crds": %q}`, crds),
	})
	must(t, cluster.Eventually(t.Context(), func(context.Context) error {
		reply, err := r.Ask(key)
		if err == nil && (len(reply.Items) != 1 || reply.Items[0].Value.Result != want) {
			err = fmt.Errorf("got %+v, want %s", reply, want)
		}
		return err
	}))
}

func (r *running) awaitLog(t testing.TB, want string) {
	t.Helper()
	must(t, cluster.Eventually(t.Context(), func(context.Context) error {
		if text, err := os.ReadFile(r.logPath); !strings.Contains(string(text), want) {
			return errors.Join(fmt.Errorf("no %q in the log:\n%s", want, text), err)
		}
		return nil
	}))
}

func TestCandidatesAreReloadedWithoutACluster(t *testing.T) {
	for flags, paths := range map[string]func(installed, candidates []string) world.Paths{
		"crds": func(a, b []string) world.Paths { return world.Paths{CRDs: a, CandidateCRDs: b} },
		"with": func(a, b []string) world.Paths { return world.Paths{With: a, Candidate: b} },
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			installed, candidates := filepath.Join(t.TempDir(), "crd.yaml"), t.TempDir()
			providertest.Write(t, installed, crd(100))
			r := start(t, func(o *Options) { o.Paths = paths([]string{installed}, []string{candidates}) })

			r.awaitResult(t, "candidate", validators.Unchecked)
			must(t, cluster.WriteVolume(candidates, map[string][]byte{"crd.yaml": crd(10)}))
			r.awaitResult(t, "candidate", validators.Invalid)
			r.awaitResult(t, "installed", validators.Valid)

			must(t, cluster.WriteVolume(candidates, map[string][]byte{"crd.yaml": []byte("kind: [")}))
			r.awaitLog(t, "crd.yaml:")
			r.awaitResult(t, "candidate", validators.Invalid)

			must(t, cluster.WriteVolume(candidates, map[string][]byte{"crd.yaml": crd(60)}))
			r.awaitResult(t, "candidate", validators.Valid)
			if status, body := r.Get("/readyz"); status != http.StatusOK {
				t.Errorf("/readyz: %d %s", status, body)
			}
		})
	}
}

func TestMisuseIsRefusedAtTheStart(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	for want, change := range map[string]func(*Options){
		"either as --tls-cert":     func(o *Options) { o.TLSCert, o.TLSKey = "", "" },
		"--tls-key go together":    func(o *Options) { o.TLSKey = "" },
		"give --client-ca":         func(o *Options) { o.ClientCA = "" },
		"contradicts":              func(o *Options) { o.InsecureSkipClientVerification = true },
		"need a cluster":           func(o *Options) { o.Provider = "fieldgate" },
		"NAMESPACE/NAME":           func(o *Options) { o.TLSCert, o.TLSKey, o.TLSSecret = "", "", "name" },
		"--tls-name go together":   func(o *Options) { o.TLSCert, o.TLSKey, o.TLSSecret = "", "", "a/b" },
		"the certificate files":    func(o *Options) { o.ClientCA = missing },
		"--crds: " + missing:       func(o *Options) { o.CRDs = []string{missing} },
		"--candidate-crds: ":       func(o *Options) { o.CandidateCRDs = []string{missing} },
		"--health-listen: listen ": func(o *Options) { o.HealthListen = o.Listen },
	} {
		options := fileOptions(providertest.NewEndpoint(t))
		change(&options)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		if err := Run(ctx, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		cancel()
	}
}
