// Package embedded runs Gatekeeper's constraint framework in process, with a
// provider on loopback behind mutual TLS. gator cannot run templates that use
// external data; this can.
package embedded

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	corev1 "k8s.io/api/core/v1"
	controllerlog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
	"github.com/fieldgate/fieldgate/internal/waiver"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
)

// timeout is generous because no API server is waiting.
const timeout = 2 * time.Minute

// Gatekeeper evaluates constraints. Only the one started last in a process works.
type Gatekeeper struct {
	client     *client.Client
	namespaces map[string]*corev1.Namespace
	stop       func()

	// evaluating lets one object through at a time, so that current is the
	// review behind every call that the provider gets.
	evaluating sync.Mutex
	current    atomic.Pointer[validators.Review]
}

// Validators is a validators.Set.
type Validators interface {
	provider.Reviewer
	Describe() []validators.Description
}

// Start loads the validators' templates and the given constraints and templates. Both
// those and the Namespaces, whose labels constraints select by, are JSON.
func Start(ctx context.Context, reviewer Validators, policies, namespaces [][]byte) (*Gatekeeper, error) {
	added, err := addedTemplates(reviewer.Describe())
	if err != nil {
		return nil, err
	}
	controllerlog.SetLogger(logr.Discard())
	g := &Gatekeeper{namespaces: map[string]*corev1.Namespace{}}
	for _, document := range namespaces {
		namespace := &corev1.Namespace{}
		if err := json.Unmarshal(document, namespace); err != nil {
			return nil, fmt.Errorf("the Namespace %q cannot be read: %w", namespace.Name, err)
		}
		g.namespaces[namespace.Name] = namespace
	}

	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	g.stop = func() {
		cancel()
		serving.Wait()
	}
	to, err := serve(ctx, &serving, asSubmitted{reviewer, &g.current, waiver.From(ctx)})
	if err == nil {
		to.providers = providerNames(policies)
		g.client, err = newClient(ctx, to)
	}
	if err == nil {
		err = loadPolicies(ctx, g.client, slices.Concat(added, policies))
	}
	if err != nil {
		g.stop()
		return nil, err
	}
	return g, nil
}

// Close stops the provider.
func (g *Gatekeeper) Close() {
	g.stop()
}

func serve(ctx context.Context, serving *sync.WaitGroup, reviewer provider.Reviewer) (connection, error) {
	authority, err := pki.NewAuthority("fieldgate check")
	if err != nil {
		return connection{}, err
	}
	own, err := authority.Issue("fieldgate")
	if err != nil {
		return connection{}, err
	}
	gatekeeper, err := authority.Issue("gatekeeper")
	if err != nil {
		return connection{}, err
	}
	server, err := provider.New(reviewer, provider.Options{Deadline: timeout / 2, DrainDelay: time.Nanosecond})
	if err != nil {
		return connection{}, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return connection{}, err
	}
	serving.Go(func() {
		// Should it fail, the templates report that the provider is down.
		_ = server.Serve(ctx, provider.Listeners{Provider: listener}, provider.TLS{
			Certificate: func() (*tls.Certificate, error) { return &own.TLS, nil },
			ClientCAs:   func() (*x509.CertPool, error) { return authority.Pool(), nil },
			ClientNames: []string{"gatekeeper"},
		})
	})
	return connection{url: "https://" + listener.Addr().String() + "/validate", timeout: timeout, authority: authority, client: gatekeeper}, nil
}

// asSubmitted restores what Gatekeeper's review cannot carry: whether the object
// is a manifest or a stored one, and the command's waivers and date.
type asSubmitted struct {
	provider.Reviewer
	current *atomic.Pointer[validators.Review]
	run     waiver.Run
}

func (a asSubmitted) Review(ctx context.Context, review validators.Review) validators.Verdict {
	submitted := a.current.Load()
	review.Manifest = review.Manifest || submitted.Manifest
	if review.Operation != validators.Update {
		review.Operation = validators.Stored
		if submitted.Operation == validators.Create || (submitted.Manifest && submitted.SubResource == "") {
			review.Operation = validators.Create
		}
	}
	return a.Reviewer.Review(waiver.With(ctx, a.run), review)
}
