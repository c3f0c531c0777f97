package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
)

// The names that Gatekeeper's own manifests use.
const (
	GatekeeperNamespace = "gatekeeper-system"
	// GatekeeperName is on its certificate, which it also presents to providers.
	GatekeeperName = "gatekeeper-webhook-service.gatekeeper-system.svc"
	// GatekeeperWebhook is its ValidatingWebhookConfiguration.
	GatekeeperWebhook = "gatekeeper-validating-webhook-configuration"
	// GatekeeperSecret holds its certificate and CA.
	GatekeeperSecret = "gatekeeper-webhook-server-cert"

	gatekeeperAccount = "gatekeeper-admin"
)

// Gatekeeper is the two Deployments of its chart, each as one process with the
// chart's arguments and rights.
type Gatekeeper struct {
	// Process audits, and writes statuses.
	*Process
	// Webhook answers the API server, at Port.
	Webhook *Process
	Port    string
	// Authority has issued its certificate. It is as of the last AwaitCertificate.
	Authority *Authority
	// CertDir holds tls.crt, tls.key and ca.crt.
	CertDir string

	// target is the cluster that it judges, and host the one that has its pods.
	target, host *Cluster
	chart        string
	flags        []string
	// webhookName is empty if the chart has no webhook configuration.
	webhookName string
}

// gatekeeperValues differ from the chart's so that a busy machine cannot turn a
// denial into a pass, and no test waits long. A quota needs a controller.
const gatekeeperValues = `
validatingWebhookFailurePolicy: Fail
validatingWebhookTimeoutSeconds: 20
auditInterval: 3
constraintViolationsLimit: 500
shutdownDelay: 0
disableMutation: true
resourceQuota: false
metricsBackends: [opentelemetry]
`

func (c *Cluster) startGatekeeper(ctx context.Context, options Options) error {
	source, err := gatekeeperSource()
	if err != nil {
		return err
	}
	// Gatekeeper's Prometheus exporter binds every interface and cannot be
	// turned off, only replaced.
	metricsSink := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	c.onStop(metricsSink.Close)

	g := &Gatekeeper{
		Port: portOf(FreeAddress()), CertDir: c.path("gatekeeper"),
		target: c, host: cmp.Or(options.GatekeeperHost, c), chart: filepath.Join(source, "charts", "gatekeeper"),
		flags: append([]string{"--otlp-metric-interval=24h", "--otlp-endpoint=" + metricsSink.Listener.Addr().String()}, options.GatekeeperFlags...),
	}
	c.Gatekeeper, c.gatekeeperPods = g, 2
	crds, err := ParseFiles(filepath.Join(g.chart, "crds", "*.yaml"))
	if err != nil {
		return err
	}
	if err := g.apply(ctx, append(crds, Ref("v1", "Namespace", "", GatekeeperNamespace))); err != nil {
		return err
	}
	if g.isRemote() {
		if err := g.issueCertificate(ctx); err != nil {
			return err
		}
	}
	mounted, unmount := context.WithCancel(context.Background())
	c.onStop(unmount)
	go g.mountCertificate(mounted)
	return g.Upgrade(ctx, options.GatekeeperValues)
}

// Upgrade gives Gatekeeper's chart other values, and replaces its pods.
func (g *Gatekeeper) Upgrade(ctx context.Context, values string) error {
	objects, deployments, webhook, err := g.render(ctx, values)
	if err != nil {
		return err
	}
	if g.webhookName != "" {
		if err := g.target.Delete(ctx, g.webhookRef()).Err; err != nil {
			return err
		}
	}
	if err := g.apply(ctx, objects); err != nil {
		return err
	}
	if err := g.replacePods(ctx, deployments, webhook); err != nil {
		return err
	}
	if err := g.AwaitCertificate(ctx); err != nil || webhook == nil {
		return err
	}
	return g.Webhook.WaitReady(ctx, g.target.webhookIsCalled)
}

func (g *Gatekeeper) webhookRef() *Object {
	return Ref("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", g.webhookName)
}

// ConfigureWebhook sets the failure policy and timeout of Gatekeeper's webhook.
func (c *Cluster) ConfigureWebhook(ctx context.Context, failurePolicy string, timeoutSeconds int) error {
	return errors.Join(
		c.Replace(ctx, c.Gatekeeper.webhookRef(), "/webhooks/0/failurePolicy", failurePolicy).Err,
		c.Replace(ctx, c.Gatekeeper.webhookRef(), "/webhooks/0/timeoutSeconds", timeoutSeconds).Err)
}

// webhookIsCalled offers a template that only Gatekeeper's webhook refuses.
func (c *Cluster) webhookIsCalled(ctx context.Context) error {
	err := c.DryRun(ctx, Ref("templates.gatekeeper.sh/v1", "ConstraintTemplate", "", "empty")).Err
	if err != nil && strings.Contains(err.Error(), "denied the request") {
		return nil
	}
	return fmt.Errorf("the webhook has not refused an empty template: %w", cmp.Or(err, errors.New("it was admitted")))
}
