package doctor

import (
	"context"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	admissionPoint = "validation.gatekeeper.sh"
	auditPoint     = "audit.gatekeeper.sh"
	// noVerdict starts the templates' message for an object that got no verdict.
	noVerdict = "fieldgate could not validate"
)

type constraint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		EnforcementAction        string `json:"enforcementAction"`
		ScopedEnforcementActions []struct {
			EnforcementPoints []enforcementPoint `json:"enforcementPoints"`
		} `json:"scopedEnforcementActions"`
		Match      match.Match `json:"match"`
		Parameters struct {
			CRDs string `json:"crds"`
		} `json:"parameters"`
	} `json:"spec"`
	Status struct {
		Audited    metav1.Time `json:"auditTimestamp"`
		Total      int64       `json:"totalViolations"`
		Violations []struct {
			Message string `json:"message"`
		} `json:"violations"`
	} `json:"status"`
}

type enforcementPoint struct {
	Name string `json:"name"`
}

func (c *constraint) actsAt(point string) bool {
	for _, scoped := range c.Spec.ScopedEnforcementActions {
		if slices.Contains(scoped.EnforcementPoints, enforcementPoint{point}) || slices.Contains(scoped.EnforcementPoints, enforcementPoint{"*"}) {
			return true
		}
	}
	return c.Spec.EnforcementAction != "scoped"
}

// matches takes a "*" in the kind to stand for any.
func (c *constraint) matches(kind schema.GroupKind) bool {
	has := func(names []string, name string) bool {
		return name == "*" || isWildcard(names) || slices.Contains(names, name)
	}
	return len(c.Spec.Match.Kinds) == 0 || slices.ContainsFunc(c.Spec.Match.Kinds, func(kinds match.Kinds) bool {
		return has(kinds.APIGroups, kind.Group) && has(kinds.Kinds, kind.Kind)
	})
}

func isWildcard(names []string) bool { return len(names) == 0 || slices.Contains(names, "*") }

func (e *exam) templates(ctx context.Context) (own, others []*metav1.PartialObjectMetadata, err error) {
	all, err := kube.List[metav1.PartialObjectMetadata](ctx, e.Client.Resource(kube.Templates), "")
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, nil, err
	}
	for _, template := range all {
		if slices.Contains(constraints.Templates(), template.Name) {
			own = append(own, template)
		} else {
			others = append(others, template)
		}
	}
	return own, others, nil
}

func (e *exam) constraintsOf(ctx context.Context, template string) ([]*constraint, error) {
	found, err := kube.List[constraint](ctx, e.Client.Resource(kube.Constraints.WithResource(template)), "")
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return found, err
}

func (e *exam) checkTemplates(ctx context.Context) error {
	templates, _, err := e.templates(ctx)
	if err != nil {
		return err
	}
	if len(templates) == 0 {
		e.report(Fault, "none of fieldgate's ConstraintTemplates is installed", reinstall)
		return nil
	}
	statuses, err := e.templateStatuses(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, template := range templates {
		e.requireLoaded("ConstraintTemplate", template, statuses)
		names = append(names, template.Name)
	}
	if e.foundNothing() && !e.lacksHost {
		e.okf("every Gatekeeper pod has loaded %s", listed(names))
	}
	return nil
}

func (e *exam) checkConstraints(ctx context.Context) error {
	const runJob = "upgrade the release, and read the log of the Job fieldgate-apply-constraints"
	templates, _, err := e.templates(ctx)
	if err != nil {
		return err
	}
	statuses, err := e.constraintStatuses(ctx)
	if err != nil {
		return err
	}
	var unused []string
	for _, template := range templates {
		found, err := e.constraintsOf(ctx, template.Name)
		if err != nil {
			return err
		}
		switch {
		case len(found) == 0:
			unused = append(unused, template.Name)
		case template.Name == constraints.ProbeTemplate:
			e.probe = found[0]
		default:
			e.constraints = append(e.constraints, found...)
		}
	}
	if len(e.constraints) == 0 {
		e.report(Fault, "fieldgate has no constraints, so nothing is checked", runJob)
		return nil
	}
	for _, c := range e.constraints {
		e.requireLoaded(c.Kind, c, statuses)
	}
	if e.foundNothing() && !e.lacksHost {
		e.okf("every Gatekeeper pod has loaded %s", counted(len(e.constraints), "constraint"))
	}
	if len(unused) > 0 {
		e.report(Warning, "no constraint uses "+listed(unused), runJob)
	}
	for _, c := range e.constraints {
		kinds := c.Spec.Match.Kinds
		if c.actsAt(admissionPoint) && (len(kinds) == 0 || slices.ContainsFunc(kinds, func(k match.Kinds) bool { return isWildcard(k.APIGroups) })) {
			e.report(Warning, c.Name+" matches every API group at admission, so an outage of fieldgate may stop much of the cluster",
				"name the groups in its spec.match.kinds")
		}
	}
	return nil
}
