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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCandidateCRDsAreReloadedWithoutACluster(t *testing.T) {
	endpoint := providertest.NewEndpoint(t)
	options := fileOptions(endpoint)
	installed, candidates, logPath := filepath.Join(t.TempDir(), "crd.yaml"), t.TempDir(), filepath.Join(t.TempDir(), "log")
	providertest.Write(t, installed, crd(100))
	log := providertest.Must(os.Create(logPath))
	defer log.Close()
	options.CRDs, options.CandidateCRDs, options.Logger = []string{installed}, []string{candidates}, slog.New(slog.NewJSONHandler(log, nil))

	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- Run(ctx, options) }()
	defer func() {
		stop()
		must(t, <-ended)
	}()
	awaitResult := func(crds string, want validators.Result) {
		t.Helper()
		key := providertest.Key(validators.Review{
			Object:     []byte(`{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w", "namespace": "n"}, "size": 50}`),
			Parameters: fmt.Appendf(nil, `{"crds": %q}`, crds),
		})
		must(t, cluster.Eventually(ctx, func(context.Context) error {
			reply, err := endpoint.Ask(key)
			if err == nil && (len(reply.Items) != 1 || reply.Items[0].Value.Result != want) {
				err = fmt.Errorf("got %+v, want %s", reply, want)
			}
			return err
		}))
	}

	awaitResult("candidate", validators.Valid)
	must(t, cluster.WriteVolume(candidates, map[string][]byte{"crd.yaml": crd(10)}))
	awaitResult("candidate", validators.Invalid)
	awaitResult("installed", validators.Valid)

	must(t, cluster.WriteVolume(candidates, map[string][]byte{"crd.yaml": []byte("kind: [")}))
	must(t, cluster.Eventually(ctx, func(context.Context) error {
		if text, err := os.ReadFile(logPath); !strings.Contains(string(text), "crd.yaml:") {
			return errors.Join(errors.New("the log does not name the broken file"), err)
		}
		return nil
	}))
	awaitResult("candidate", validators.Invalid)

	must(t, cluster.WriteVolume(candidates, map[string][]byte{"crd.yaml": crd(60)}))
	awaitResult("candidate", validators.Valid)
	if status, body := endpoint.Get("/readyz"); status != http.StatusOK {
		t.Errorf("/readyz: %d %s", status, body)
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
