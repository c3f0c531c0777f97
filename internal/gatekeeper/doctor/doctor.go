// Package doctor examines an installation, and says what is wrong and how to mend it.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/internal/kube"
)

// Status is the weight of a finding.
type Status string

// The statuses of a finding.
const (
	OK Status = "ok"
	// Warning is something that works, but perhaps not as its owner believes.
	Warning Status = "warning"
	Fault   Status = "fault"
	// Unchecked means that it could not be told.
	Unchecked Status = "unchecked"
)

// Finding is one thing that the examination showed.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Fix is set unless the status is OK.
	Fix string `json:"fix,omitempty"`
}

// Cluster is what to examine. Nothing in it is changed.
type Cluster struct {
	Client   dynamic.Interface
	Metadata metadata.Interface
	Mapper   meta.RESTMapper
	// Probe is constraints.Probe, for this cluster.
	Probe func(context.Context) error
	// Host is the cluster that runs Gatekeeper's pods and fieldgate's, if that is another.
	Host dynamic.Interface
	// GatekeeperWebhook names Gatekeeper's ValidatingWebhookConfiguration. It may be empty,
	// for the one that fieldgate's Deployment names.
	GatekeeperWebhook string
	// GatekeeperNamespace may be empty, for the namespace of the webhook's Service.
	GatekeeperNamespace string
}

func (c Cluster) host() dynamic.Interface { return cmp.Or(c.Host, c.Client) }

type exam struct {
	Cluster
	check    string
	findings []Finding
	// providerPodErr is why fieldgate's Deployment could not be read.
	providerPodErr error
	// lacksHost says that the pods run in a cluster that was not given.
	lacksHost bool

	// What earlier checks found, for later ones. Each may be empty.
	providerPod   corev1.PodSpec
	configuration *certs.Webhook
	webhook       *admissionWebhook
	onlyAudits    bool
	pods          []*corev1.Pod
	provider      *kube.Provider
	// constraints do not include the probe.
	constraints []*constraint
	probe       *constraint
	// hasProof says that the probe has run, at admission or in an audit.
	hasProof bool
}

// Examine runs every check. One that cannot read what it needs does not stop the others.
func Examine(ctx context.Context, cluster Cluster) []Finding {
	e := &exam{Cluster: cluster}
	e.findProviderPod(ctx)
	for _, check := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"webhook", e.checkWebhook},
		{"gatekeeper", e.checkGatekeeperPods},
		{"provider", e.checkProvider},
		{"ca-bundle", e.checkCABundle},
		{"client-cert", e.checkClientCertificate},
		{"templates", e.checkTemplates},
		{"constraints", e.checkConstraints},
		{"candidates", e.checkCandidates},
		{"dry-run", e.checkDryRun},
		{"audit", e.checkAudit},
		{"audited-kinds", e.checkAuditedKinds},
		{"status-writes", e.checkStatusWrites},
		{"namespaces", e.checkNamespaces},
	} {
		e.check = check.name
		if err := check.run(ctx); err != nil {
			e.report(Unchecked, err.Error(), "run doctor as a user who may read this, and while the API server answers")
		}
	}
	return e.findings
}

// findProviderPod reports nothing: the checks that cannot do without the Deployment do.
func (e *exam) findProviderPod(ctx context.Context) {
	deployments, err := kube.List[appsv1.Deployment](ctx, e.host().Resource(kube.Deployments), kube.ProviderSelector)
	e.providerPodErr, e.lacksHost = err, apierrors.IsNotFound(err)
	if len(deployments) > 0 {
		e.providerPod = deployments[0].Spec.Template.Spec
	}
	e.GatekeeperWebhook = cmp.Or(e.GatekeeperWebhook, e.providerFlag("gatekeeper-webhook"), kube.GatekeeperWebhook)
}

func (e *exam) providerFlag(name string) string { return flagValue(e.providerPod, name) }

func (e *exam) report(status Status, message, fix string) {
	e.findings = append(e.findings, Finding{Check: e.check, Status: status, Message: message, Fix: fix})
}

func (e *exam) okf(format string, args ...any) {
	e.report(OK, fmt.Sprintf(format, args...), "")
}

// foundNothing says whether the running check has no finding yet.
func (e *exam) foundNothing() bool {
	return !slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Check == e.check })
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

const maxListed = 20

func listed(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}
