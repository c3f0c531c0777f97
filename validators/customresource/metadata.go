package customresource

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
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

func (c *check) metadata() {
	at := field.NewPath("metadata")
	var errs field.ErrorList
	if c.old == nil {
		errs = metavalidation.ValidateObjectMeta(c.object.meta, c.namespaced(), metavalidation.NameIsDNSSubdomain, at)
	} else {
		errs = slices.Concat(
			metavalidation.ValidateObjectMeta(c.object.meta, c.namespaced(), fitsInURL, at),
			metavalidation.ValidateObjectMetaUpdate(c.object.meta, c.old.meta, at),
		)
	}
	for _, err := range errs {
		c.add(metadataFault(ruleMetadata, err))
	}
}

// fitsInURL is all that an update asks of a name.
func fitsInURL(name string, isPrefix bool) []string {
	if isPrefix {
		return content.IsPathSegmentPrefix(name)
	}
	return content.IsPathSegmentName(name)
}

// metadataFault names the label, annotation key or finalizer, since the path stops
// short of it. An annotation's value, which may be secret, is never the one at fault.
func metadataFault(rule *validators.Rule, err *field.Error) fault {
	f := faultOf(rule, err)
	collection := err.Field[strings.LastIndexByte(err.Field, '.')+1:]
	if text, _ := err.BadValue.(string); text != "" && err.Type == field.ErrorTypeInvalid &&
		slices.Contains([]string{"labels", "annotations", "finalizers"}, collection) {
		f.message = fmt.Sprintf("%.80q: %s", text, f.message)
	}
	return f
}

func (c *check) namespace() {
	at := field.NewPath("metadata", "namespace")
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
			c.Invalid(ruleFinalizerName, field.NewPath("metadata", "finalizers").Index(i), "should be DOMAIN/NAME, such as example.com/cleanup")
		}
	}
}
