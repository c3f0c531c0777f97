package customresource

import (
	"context"
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"

	"github.com/fieldgate/fieldgate/validators"
)

var ruleEmbeddedResource = &validators.Rule{
	ID:      "customresource/embedded-resource",
	Summary: "An embedded resource has an apiVersion, a kind and well-formed metadata.",
	Why:     "The rest of it is not judged, and its kind need not exist.",
	Refuses: []validators.Example{
		{Change: "spec.serviceTemplate: {apiVersion: v1}", Field: "spec.serviceTemplate.kind"},
		{Change: "spec.serviceTemplate: {apiVersion: v1, kind: Service, metadata: {name: a/b}}", Field: "spec.serviceTemplate.metadata.name"},
	},
	Accepts: []validators.Example{{Change: "spec.serviceTemplate: {apiVersion: v1, kind: Service, spec: {type: NodePort}}"}},
}

// bareResource makes the library judge one resource, and none that it embeds.
var bareResource = &structural.Structural{Extensions: structural.Extensions{XEmbeddedResource: true}}

func (c *check) embeddedResources(ctx context.Context, found func(fault)) {
	// The server does not look at them in a status update.
	if c.WritesStatus() {
		return
	}
	var visit func(n *node, value any, at trail)
	visit = func(n *node, value any, at trail) {
		if !n.hasEmbedded {
			return
		}
		c.StopIfLate()
		if members, isObject := value.(map[string]any); isObject && n.Structural.XEmbeddedResource {
			for _, err := range objectmeta.Validate(ctx, nil, members, bareResource, false) {
				f := fault{rule: ruleEmbeddedResource, kind: err.Type, at: append(at, trailOf(err.Field)...), message: detailOf(err)}
				// These paths stop short of the key or value at fault. That is never an annotation's value.
				if slices.Contains([]string{"metadata.labels", "metadata.annotations", "metadata.finalizers"}, err.Field) {
					f.entry, _ = err.BadValue.(string)
				}
				found(f)
			}
		}
		c.eachChild(n, value, at, visit)
	}
	visit(c.schema, c.object.fields, newTrail())
}
