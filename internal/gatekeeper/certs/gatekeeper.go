package certs

import (
	"context"
	"crypto/x509"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// Webhook is a ValidatingWebhookConfiguration.
type Webhook = admissionv1.ValidatingWebhookConfiguration

// WebhookBundle is all that a configuration's webhooks trust.
func WebhookBundle(configuration *Webhook) Bundle {
	var bundle Bundle
	for _, webhook := range configuration.Webhooks {
		bundle = bundle.with(ParseBundle(webhook.ClientConfig.CABundle))
	}
	return bundle
}

// GatekeeperCA follows the authority of Gatekeeper's certificate. Gatekeeper
// presents its webhook certificate to providers, so the CA is public in its webhook
// configuration, and its Secret, which also holds keys, need not be read.
type GatekeeperCA struct {
	loop    *kube.Loop
	history history
	trusted atomic.Pointer[Bundle]
}

// FollowGatekeeperCA watches a webhook configuration. A CA that leaves it is
// trusted for the overlap, since Gatekeeper's pods get their new certificate late.
func FollowGatekeeperCA(ctx context.Context, client dynamic.Interface, name string, overlap time.Duration, logger *slog.Logger) *GatekeeperCA {
	g := &GatekeeperCA{loop: kube.NewLoop("Gatekeeper's CA", logger), history: history{overlap: overlap}}
	followed := kube.Follow[Webhook](ctx, client, kube.Webhooks, cache.ObjectName{Name: name}, g.loop)
	go g.loop.Run(ctx, func(context.Context) error {
		// On any error the last known CA stays: an upgrade of Gatekeeper may blank it for a moment.
		configuration, err := followed.Get()
		if err != nil {
			return err
		}
		if configuration == nil {
			return fmt.Errorf("there is no ValidatingWebhookConfiguration %s: give Gatekeeper's with --gatekeeper-webhook, or its CA with --client-ca", name)
		}
		current := WebhookBundle(configuration)
		if len(current) == 0 {
			return fmt.Errorf("the ValidatingWebhookConfiguration %s has no caBundle", name)
		}
		trusted := g.history.observe(current, time.Now())
		if before := g.trusted.Swap(&trusted); before == nil || !before.equal(trusted) {
			logger.Info("trusting Gatekeeper's CA", "authorities", len(trusted))
		}
		return nil
	})
	return g
}

// Pool returns the authorities of the clients to accept.
func (g *GatekeeperCA) Pool() (*x509.CertPool, error) {
	bundle, err := g.bundle()
	if err != nil {
		return nil, err
	}
	return bundle.pool(), nil
}

func (g *GatekeeperCA) bundle() (Bundle, error) {
	// Read first: a round stores its bundle before its outcome.
	err := g.loop.Err()
	if trusted := g.trusted.Load(); trusted != nil {
		return *trusted, nil
	}
	return nil, err
}

// CopyTo keeps the CA in the caBundle of another configuration that calls Gatekeeper.
func (g *GatekeeperCA) CopyTo(ctx context.Context, client dynamic.Interface, name string, logger *slog.Logger) {
	loop := kube.NewLoop("the caBundle of "+name, logger)
	followed := kube.Follow[Webhook](ctx, client, kube.Webhooks, cache.ObjectName{Name: name}, loop)
	go loop.Run(ctx, func(ctx context.Context) error {
		trusted, err := g.bundle()
		if err != nil {
			return err
		}
		configuration, err := followed.Get()
		if configuration == nil {
			return err
		}
		fields := map[string][]byte{}
		for i, webhook := range configuration.Webhooks {
			// Replicas differ in which old CAs they remember, so only a missing one is a reason to write.
			if !ParseBundle(webhook.ClientConfig.CABundle).Includes(trusted) {
				fields[fmt.Sprintf("/webhooks/%d/clientConfig/caBundle", i)] = trusted.pem()
			}
		}
		if len(fields) == 0 {
			return nil
		}
		return kube.SetFields(ctx, followed.Resource, configuration, fields)
	})
}

// history remembers authorities for a while after they were replaced.
type history struct {
	overlap time.Duration
	current Bundle
	retired []retirement
}

type retirement struct {
	bundle Bundle
	at     time.Time
}

// observe takes the current authorities and returns all that are to be trusted.
func (h *history) observe(current Bundle, now time.Time) Bundle {
	if !current.Includes(h.current) {
		h.retired = append(h.retired, retirement{h.current, now})
	}
	h.current = current
	h.retired = slices.DeleteFunc(h.retired, func(r retirement) bool { return now.Sub(r.at) >= h.overlap })
	for _, r := range h.retired {
		current = current.with(r.bundle)
	}
	return current
}
