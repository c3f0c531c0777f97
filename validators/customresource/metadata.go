package customresource

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var ruleMetadata = &validators.Rule{
	ID:      "customresource/metadata",
	Summary: "The name, labels, annotations, owners and finalizers are well formed, and an update keeps the object's identity.",
	Refuses: []validators.Example{
		{Change: "metadata.name: Orders", Field: "metadata.name"},
		{Change: "metadata.name: null", Field: "metadata.name"},
		{Change: "metadata.labels: {team: night shift}", Field: "metadata.labels"},
		{As: validators.AsUpdate, Change: "metadata.name: returns", Field: "metadata.name"},
		{
			As:     validators.AsUpdate,
			Before: `metadata.deletionTimestamp: "2026-01-05T09:00:00Z"`,
			Change: "metadata.finalizers: [example.com/drain]",
			Field:  "metadata.finalizers",
		},
	},
	Accepts: []validators.Example{
		{Change: "metadata: {generateName: orders-}", As: validators.AsManifest},
		{As: validators.AsUpdate, Change: "metadata.labels: {team: night-shift}"},
	},
}

var ruleNamespace = &validators.Rule{
	ID:      "customresource/namespace",
	Summary: "An object has a namespace exactly if its CRD is namespaced; a manifest may leave it out.",
	Why:     "The API server takes a missing namespace from the request, and silently drops that of a cluster-scoped object.",
	Profile: validators.Strict,
	Refuses: []validators.Example{{As: validators.AsStored, Change: "metadata.namespace: null", Field: "metadata.namespace"}},
	Accepts: []validators.Example{{As: validators.AsManifest, Change: "metadata.namespace: null"}},
}

var ruleFinalizerName = &validators.Rule{
	ID:      "customresource/finalizer-name",
	Summary: "A new finalizer is named DOMAIN/NAME.",
	Why:     "Two controllers that pick the same bare name remove each other's finalizer.",
	Warning: true,
	Refuses: []validators.Example{{Change: "metadata.finalizers: [drain]", Field: "metadata.finalizers[0]"}},
	Accepts: []validators.Example{{Change: "metadata.finalizers: [example.com/drain]"}},
}

var pathSegmentPrefix = fields.NewForm(content.IsPathSegmentPrefix, "free of '/' and '%'")

func (c *check) metadata() {
	if c.old == nil {
		metadata.Name(c.Check, ruleMetadata, c.write, fields.Subdomain)
		metadata.Prefix(c.Check, ruleMetadata, c.write, fields.Subdomain)
	} else {
		// All that an update asks of a name is that it fits in a URL.
		metadata.Name(c.Check, ruleMetadata, c.write, fields.PathSegment)
		fields.Is(fields.At(c.Check, ruleMetadata, metadata.Path).Child("generateName"), c.write.Meta.GenerateName, pathSegmentPrefix)
	}
	metadata.Contents(c.Check, ruleMetadata, c.write)
}

func (c *check) namespace() {
	at := metadata.Path.Child("namespace")
	switch has := c.object.meta.Namespace != ""; {
	case has && !c.namespaced():
		c.Forbidden(ruleNamespace, at, "a %s is cluster-scoped; remove the namespace", c.Kind.Kind)
	case !has && c.namespaced() && !c.Manifest:
		c.Required(ruleNamespace, at, "must be set, as a %s is namespaced", c.Kind.Kind)
	}
}

func (c *check) finalizerNames() {
	if c.Operation == validators.Stored || len(c.object.meta.Finalizers) == 0 {
		return
	}
	accepted := sets.New(metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents, "kubernetes")
	if c.old != nil {
		accepted.Insert(c.old.meta.Finalizers...)
	}
	for i, name := range c.object.meta.Finalizers {
		if !strings.Contains(name, "/") && !accepted.Has(name) {
			c.Invalid(ruleFinalizerName, metadata.Path.Child("finalizers").Index(i), "should be DOMAIN/NAME, such as example.com/cleanup")
		}
	}
}
