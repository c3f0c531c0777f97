package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/internal/kube"
)

func (e *exam) checkStatusWrites(ctx context.Context) error {
	if e.webhook == nil {
		return nil
	}
	configurations, err := kube.List[certs.Webhook](ctx, e.Client.Resource(kube.Webhooks), "")
	if err != nil {
		return err
	}
	var routed []schema.GroupResource
	for _, configuration := range configurations {
		for _, webhook := range configuration.Webhooks {
			resources := statusResources(webhook)
			if endpoint(webhook) != endpoint(*e.webhook) || len(resources) == 0 {
				continue
			}
			routed = append(routed, resources...)
			if !certs.ParseBundle(webhook.ClientConfig.CABundle).Includes(certs.ParseBundle(e.webhook.ClientConfig.CABundle)) {
				e.report(Fault, configuration.Name+" lacks Gatekeeper's CA, so status writes do not reach it",
					"set statusWebhook.injectCA=true and read fieldgate's log, or copy the caBundle of "+e.configuration.Name)
				continue
			}
			var names []string
			for _, resource := range resources {
				names = append(names, resource.String())
			}
			e.okf("%s routes the status writes of %s", configuration.Name, listed(names))
		}
	}
	if len(routed) == 0 {
		e.okf("status writes are not routed, so only audit judges status; the chart's statusWebhook routes them")
		return nil
	}
	return e.checkBystanders(ctx, routed)
}

func statusResources(webhook admissionWebhook) []schema.GroupResource {
	var resources []schema.GroupResource
	for _, rule := range webhook.Rules {
		if !slices.Contains(rule.Operations, admissionv1.Update) && !slices.Contains(rule.Operations, admissionv1.OperationAll) {
			continue
		}
		for _, path := range rule.Resources {
			resource, subresource, _ := strings.Cut(path, "/")
			for _, group := range rule.APIGroups {
				// Gatekeeper's own manifests route the status of core Services, which is no concern of fieldgate's.
				isDefault := resource == "services" && (group == "" || group == "*")
				if (subresource == "status" || subresource == "*") && !isDefault {
					resources = append(resources, schema.GroupResource{Group: group, Resource: resource})
				}
			}
		}
	}
	return resources
}

// checkBystanders names others' constraints that run on the routed writes: a
// constraint cannot match by subresource.
func (e *exam) checkBystanders(ctx context.Context, routed []schema.GroupResource) error {
	kinds, err := e.kindsOf(routed)
	if err != nil {
		return err
	}
	_, templates, err := e.templates(ctx)
	if err != nil {
		return err
	}
	var bystanders []string
	for _, template := range templates {
		found, err := e.constraintsOf(ctx, template.Name)
		if err != nil {
			return err
		}
		for _, c := range found {
			if c.actsAt(admissionPoint) && slices.ContainsFunc(kinds, c.matches) {
				bystanders = append(bystanders, c.Kind+"/"+c.Name)
			}
		}
	}
	if len(bystanders) == 0 {
		e.okf("no other constraint sees those status writes")
		return nil
	}
	e.report(Warning, fmt.Sprintf("those status writes are also seen by %s", listed(bystanders)),
		`one that denies them stops a controller: have its Rego pass when input.review.subResource is "status", or narrow its match`)
	return nil
}

// kindsOf leaves out the resources that the cluster does not serve.
func (e *exam) kindsOf(resources []schema.GroupResource) ([]schema.GroupKind, error) {
	var kinds []schema.GroupKind
	for _, resource := range resources {
		if resource.Resource == "*" {
			kinds = append(kinds, schema.GroupKind{Group: resource.Group, Kind: "*"})
			continue
		}
		// To the mapper, no group is any group.
		found, err := e.Mapper.KindsFor(schema.GroupVersionResource{Group: strings.TrimPrefix(resource.Group, "*"), Resource: resource.Resource})
		if err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
		for _, kind := range found {
			if resource.Group == "*" || kind.Group == resource.Group {
				kinds = append(kinds, kind.GroupKind())
			}
		}
	}
	return kinds, nil
}
