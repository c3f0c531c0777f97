// Package doctor examines an installation, and says what is wrong and how to mend it.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/dynamic"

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

// Cluster is what to examine. It is only read.
type Cluster struct {
	Client dynamic.Interface
	Mapper meta.RESTMapper
	// GatekeeperWebhook names Gatekeeper's ValidatingWebhookConfiguration.
	GatekeeperWebhook string
	// GatekeeperNamespace may be empty, for the namespace of the webhook's Service.
	GatekeeperNamespace string
}

type exam struct {
	Cluster
	check    string
	findings []Finding

	// What earlier checks found, for later ones. Each may be empty.
	configuration *certs.Webhook
	webhook       *admissionWebhook
	pods          []string
	provider      *kube.Provider
	constraints   []*constraint
}

// Examine runs every check. One that cannot read what it needs does not stop the others.
func Examine(ctx context.Context, cluster Cluster) []Finding {
	e := &exam{Cluster: cluster}
	for _, check := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"webhook", e.checkWebhook},
		{"gatekeeper", e.checkGatekeeperPods},
		{"provider", e.checkProvider},
		{"ca-bundle", e.checkCABundle},
		{"templates", e.checkTemplates},
		{"constraints", e.checkConstraints},
		{"candidates", e.checkCandidates},
		{"audit", e.checkAudit},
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
