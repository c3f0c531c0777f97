package doctor

import (
	"context"
	"slices"

	config "github.com/open-policy-agent/gatekeeper/v3/apis/config/v1alpha1"
	syncset "github.com/open-policy-agent/gatekeeper/v3/apis/syncset/v1alpha1"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
	"github.com/fieldgate/fieldgate/internal/kube"
)

// checkAuditedKinds looks for kinds that an audit passes over without a word.
func (e *exam) checkAuditedKinds(ctx context.Context) error {
	for _, c := range e.audits() {
		if c.Annotations[constraints.FollowsCRDs] == "true" {
			if err := e.requireEveryCRD(ctx, c); err != nil {
				return err
			}
		}
	}
	if e.auditsFromCache() {
		return e.requireSynced(ctx)
	}
	for _, c := range e.constraints {
		if e.auditFlag("audit-match-kind-only") == "true" && c.namesEveryKind() {
			e.report(Warning, c.Name+" matches every kind, so Gatekeeper lists them all, Secrets too, in spite of auditMatchKindOnly",
				"name the kinds in its spec.match.kinds; for the chart's audit constraint, set validators.customresource.followCRDs=true")
		}
	}
	return nil
}

// namesEveryKind goes by Gatekeeper's audit, to which a group without kinds names none.
func (c *constraint) namesEveryKind() bool {
	kinds := c.Spec.Match.Kinds
	return len(kinds) == 0 || slices.ContainsFunc(kinds, func(entry match.Kinds) bool { return slices.Contains(entry.Kinds, "*") })
}

func (e *exam) requireEveryCRD(ctx context.Context, c *constraint) error {
	crds, err := e.Metadata.Resource(kube.CRDs).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var resources []schema.GroupResource
	for _, crd := range crds.Items {
		if resource := schema.ParseGroupResource(crd.Name); !builtin.IsLeftAlone(resource.Group) {
			resources = append(resources, resource)
		}
	}
	kinds, err := e.kindsOf(resources)
	if err != nil {
		return err
	}
	if missing := slices.DeleteFunc(kinds, c.matches); len(missing) > 0 {
		e.report(Fault, c.Name+" does not match "+listedKinds(missing)+", so their objects are not audited",
			"a ready fieldgate pod adds them within seconds: read its log, and keep GitOps tools off spec.match.kinds")
	} else {
		e.okf("%s matches the kinds of all CRDs", c.Name)
	}
	return nil
}

func (e *exam) requireSynced(ctx context.Context) error {
	synced, err := e.syncedKinds(ctx)
	if err != nil {
		return err
	}
	var missing []schema.GroupKind
	for _, c := range e.audits() {
		needed := c.kinds()
		if c.Spec.Match.NamespaceSelector != nil {
			needed = append(needed, schema.GroupKind{Kind: "Namespace"})
		}
		for _, kind := range needed {
			_, err := e.Mapper.RESTMapping(kind)
			if isServed := err == nil || kind.Kind == "*"; isServed && !slices.Contains(synced, kind) {
				missing = append(missing, kind)
			}
		}
	}
	if len(missing) > 0 {
		e.report(Fault, "Gatekeeper audits from its cache, which lacks "+listedKinds(missing),
			"set auditFromCache=false in Gatekeeper's chart, or list these kinds in a SyncSet")
	}
	return nil
}

func (e *exam) syncedKinds(ctx context.Context) ([]schema.GroupKind, error) {
	settings, err := e.gatekeeperConfig(ctx)
	if err != nil {
		return nil, err
	}
	sets, err := kube.List[syncset.SyncSet](ctx, e.Client.Resource(syncset.GroupVersion.WithResource("syncsets")), "")
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	var kinds []schema.GroupKind
	for _, entry := range settings.Spec.Sync.SyncOnly {
		kinds = append(kinds, schema.GroupKind{Group: entry.Group, Kind: entry.Kind})
	}
	for _, set := range sets {
		for _, entry := range set.Spec.GVKs {
			kinds = append(kinds, schema.GroupKind{Group: entry.Group, Kind: entry.Kind})
		}
	}
	return kinds, nil
}

// gatekeeperConfig is empty if there is none.
func (e *exam) gatekeeperConfig(ctx context.Context) (*config.Config, error) {
	resource := e.Client.Resource(config.GroupVersion.WithResource("configs")).Namespace(e.gatekeeperNamespace())
	settings, err := kube.Get[config.Config](ctx, resource, "config")
	if apierrors.IsNotFound(err) {
		return &config.Config{}, nil
	}
	return settings, err
}

// kinds are those that the constraint names, with the kind "*" for a wildcard.
func (c *constraint) kinds() []schema.GroupKind {
	if len(c.Spec.Match.Kinds) == 0 {
		return []schema.GroupKind{{Kind: "*"}}
	}
	var kinds []schema.GroupKind
	for _, entry := range c.Spec.Match.Kinds {
		if isWildcard(entry.APIGroups) || isWildcard(entry.Kinds) {
			kinds = append(kinds, schema.GroupKind{Kind: "*"})
			continue
		}
		for _, group := range entry.APIGroups {
			for _, kind := range entry.Kinds {
				kinds = append(kinds, schema.GroupKind{Group: group, Kind: kind})
			}
		}
	}
	return kinds
}

func listedKinds(kinds []schema.GroupKind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		if names[i] = kind.String(); kind.Kind == "*" {
			names[i] = "the kinds that a wildcard stands for"
		}
	}
	return listed(names)
}
