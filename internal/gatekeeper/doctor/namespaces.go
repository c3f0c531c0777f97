package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/wildcard"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fieldgate/fieldgate/internal/kube"
)

const enforceLabel = "fieldgate.dev/enforce"

func (e *exam) checkNamespaces(ctx context.Context) error {
	namespaces, err := kube.List[metav1.PartialObjectMetadata](ctx, e.Client.Resource(kube.Namespaces), enforceLabel)
	if err != nil {
		return err
	}
	exempt, err := e.exemptByConfig(ctx)
	if err != nil {
		return err
	}
	optedIn := map[string][]string{}
	for _, namespace := range namespaces {
		name, level := namespace.Name, namespace.Labels[enforceLabel]
		vain := func(why, fix string) {
			e.report(Warning, fmt.Sprintf("%s is labelled %s=%s, but %s", name, enforceLabel, level, why), fix)
		}
		switch {
		case level != "warn" && level != "deny":
			vain("only warn and deny opt in", fmt.Sprintf("kubectl label namespace %s %s=warn --overwrite", name, enforceLabel))
		case e.onlyAudits:
			vain("Gatekeeper only audits", "install Gatekeeper with its webhook")
		case e.webhook != nil && !selects(e.webhook.NamespaceSelector, namespace):
			vain("Gatekeeper's webhook skips it", "remove its label admission.gatekeeper.sh/ignore, or change the webhook's namespaceSelector")
		case anyMatches(exempt, name):
			vain("Gatekeeper's Config exempts it", "take it out of spec.match of the Config in "+e.gatekeeperNamespace())
		case !slices.ContainsFunc(e.constraints, func(c *constraint) bool { return c.enforcesIn(namespace) }):
			vain("no constraint applies to it", "see the chart's excludedNamespaces, and that its "+level+" constraints are enabled; fieldgate's own namespace is always left out")
		default:
			optedIn[level] = append(optedIn[level], name)
		}
	}
	for _, level := range []string{"deny", "warn"} {
		if names := optedIn[level]; len(names) > 0 {
			e.okf("%s in %s: %s", level, counted(len(names), "namespace"), listed(names))
		}
	}
	if len(optedIn) == 0 {
		e.okf("no namespace has opted in; one does with kubectl label namespace NAME %s=warn", enforceLabel)
	}
	return nil
}

func (e *exam) exemptByConfig(ctx context.Context) ([]wildcard.Wildcard, error) {
	settings, err := e.gatekeeperConfig(ctx)
	if err != nil {
		return nil, err
	}
	var exempt []wildcard.Wildcard
	for _, entry := range settings.Spec.Match {
		if slices.Contains(entry.Processes, "webhook") || slices.Contains(entry.Processes, "*") {
			exempt = append(exempt, entry.ExcludedNamespaces...)
		}
	}
	return exempt, nil
}

func (c *constraint) enforcesIn(namespace *metav1.PartialObjectMetadata) bool {
	m := c.Spec.Match
	return c.actsAt(admissionPoint) && m.Scope != "Cluster" && selects(m.NamespaceSelector, namespace) &&
		!anyMatches(m.ExcludedNamespaces, namespace.Name) && (len(m.Namespaces) == 0 || anyMatches(m.Namespaces, namespace.Name))
}

func anyMatches(patterns []wildcard.Wildcard, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern wildcard.Wildcard) bool { return pattern.Matches(name) })
}

func selects(selector *metav1.LabelSelector, object metav1.Object) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err == nil && parsed.Matches(labels.Set(object.GetLabels()))
}
