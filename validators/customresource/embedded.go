package customresource

import (
	"context"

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

func (c *check) embeddedResources(ctx context.Context) {
	// The server does not look at them in a status update.
	if !c.schema.hasEmbedded || c.isStatusUpdate() {
		return
	}
	for _, err := range objectmeta.Validate(ctx, nil, c.object.fields, c.schema.Structural, false) {
		c.add(metadataFault(ruleEmbeddedResource, err))
	}
}
