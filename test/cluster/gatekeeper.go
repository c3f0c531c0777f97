package cluster

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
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

	gatekeeperUser = "system:serviceaccount:gatekeeper-system:gatekeeper-admin"
	gatekeeperPod  = "gatekeeper-0"
)

// Gatekeeper is one process that serves the webhook and audits.
type Gatekeeper struct {
	*Process
	// Port is the webhook's.
	Port string
	// Authority has issued its certificate.
	Authority *Authority
	// CertDir holds tls.crt, tls.key and ca.crt.
	CertDir string
}

// The Pod never runs: it owns the status objects. The Service leads the API
// server to loopback.
const gatekeeperObjects = `
apiVersion: v1
kind: Namespace
metadata: {name: gatekeeper-system}
---
apiVersion: v1
kind: Pod
metadata:
  name: gatekeeper-0
  namespace: gatekeeper-system
  labels: {gatekeeper.sh/system: "yes", gatekeeper.sh/operation: webhook}
spec:
  containers: [{name: manager, image: gatekeeper}]
---
apiVersion: v1
kind: Service
metadata: {name: gatekeeper-webhook-service, namespace: gatekeeper-system}
spec: {type: ExternalName, externalName: localhost}
`

// gatekeeperWebhook is Gatekeeper's default but for its failure policy and
// timeout, so that a busy machine cannot turn a denial into a pass.
const gatekeeperWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: gatekeeper-validating-webhook-configuration
  labels: {gatekeeper.sh/system: "yes"}
webhooks:
- name: validation.gatekeeper.sh
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: gatekeeper-webhook-service, namespace: gatekeeper-system, path: /v1/admit, port: %s}
    caBundle: %s
  failurePolicy: %s
  timeoutSeconds: %d
  matchPolicy: Exact
  sideEffects: None
  namespaceSelector:
    matchExpressions:
    - {key: admission.gatekeeper.sh/ignore, operator: DoesNotExist}
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [gatekeeper-system]}
  rules:
  - apiGroups: ["*"]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources: ["*", pods/eviction, pods/binding, deployments/scale, services/status]
`

func (c *Cluster) startGatekeeper(ctx context.Context, extraFlags []string) error {
	source, err := gatekeeperSource()
	if err != nil {
		return err
	}
	address, health := FreeAddress(), FreeAddress()
	g := &Gatekeeper{Port: portOf(address), Authority: NewAuthority("gatekeeper-ca"), CertDir: c.path("gatekeeper")}
	kubeconfig, err := c.writeKubeconfig("gatekeeper", c.gatekeeperToken)
	err = errors.Join(err,
		c.ApplyFiles(ctx, filepath.Join(source, "charts", "gatekeeper", "crds", "*.yaml")),
		c.ApplyYAML(ctx, gatekeeperObjects),
		c.Patch(ctx, Ref("v1", "Pod", GatekeeperNamespace, gatekeeperPod), "status: {phase: Running}", "status").Err,
		g.Authority.Issue(GatekeeperName).Write(g.CertDir),
		os.Mkdir(c.path("audit"), 0o700))
	if err != nil {
		return err
	}

	// Gatekeeper's Prometheus exporter binds every interface and cannot be
	// turned off, only replaced.
	metricsSink := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	c.onStop(metricsSink.Close)

	env := []string{"POD_NAME=" + gatekeeperPod, "POD_NAMESPACE=" + GatekeeperNamespace}
	g.Process, err = c.startTool("gatekeeper", env, append([]string{
		"--kubeconfig=" + kubeconfig, "--disable-cert-rotation", "--cert-dir=" + g.CertDir,
		"--host=127.0.0.1", "--port=" + g.Port, "--health-addr=" + health, "--shutdown-delay=0",
		"--operation=webhook", "--operation=audit", "--operation=status", "--operation=generate",
		"--api-cache-dir=" + c.path("audit"), "--audit-interval=3", "--constraint-violations-limit=500",
		"--metrics-backend=opentelemetry", "--otlp-metric-interval=24h",
		"--otlp-endpoint=" + metricsSink.Listener.Addr().String(),
	}, extraFlags...)...)
	if err != nil {
		return err
	}
	c.Gatekeeper = g
	if err := g.WaitReady(ctx, answersOK("http://"+health+"/readyz")); err != nil {
		return err
	}
	if err := c.ConfigureWebhook(ctx, "Fail", 20); err != nil {
		return err
	}
	return g.WaitReady(ctx, c.webhookIsCalled)
}

// ConfigureWebhook sets the failure policy and timeout of Gatekeeper's webhook,
// and its caBundle to that of Gatekeeper.Authority.
func (c *Cluster) ConfigureWebhook(ctx context.Context, failurePolicy string, timeoutSeconds int) error {
	bundle := base64.StdEncoding.EncodeToString(c.Gatekeeper.Authority.PEM)
	return c.ApplyYAML(ctx, fmt.Sprintf(gatekeeperWebhook, c.Gatekeeper.Port, bundle, failurePolicy, timeoutSeconds))
}

// webhookIsCalled offers a Provider that only Gatekeeper's webhook refuses.
func (c *Cluster) webhookIsCalled(ctx context.Context) error {
	probe := Ref("externaldata.gatekeeper.sh/v1beta1", "Provider", "", "probe")
	err := c.DryRun(ctx, probe).Err
	if err != nil && strings.Contains(err.Error(), "denied the request") {
		return nil
	}
	return errors.Join(errors.New("the webhook does not answer"), err)
}

// Violation is an entry in the status of a constraint.
type Violation struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Message   string `json:"message"`
}

// Audit is what Gatekeeper's latest audit wrote to a constraint.
type Audit struct {
	// Started is empty before the first audit.
	Started    string      `json:"auditTimestamp"`
	Total      int64       `json:"totalViolations"`
	Violations []Violation `json:"violations"`
}

// AuditOf reads the audit result in a constraint's status.
func AuditOf(constraint *Object) (Audit, error) {
	typed, err := As[struct {
		Status Audit `json:"status"`
	}](constraint)
	return typed.Status, err
}
