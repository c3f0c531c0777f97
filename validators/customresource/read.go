package customresource

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// resource is an object as the server decodes it: pruned and defaulted.
type resource struct {
	fields map[string]any
	// meta is the truth about the metadata until prepareWrite puts it back into fields.
	meta *metav1.ObjectMeta
}

func (c *check) read() (err error) {
	if c.object, err = (&reader{check: c, reports: true}).read(c.Object); err != nil {
		return fmt.Errorf("the object: %w", err)
	}
	if c.Operation != validators.Update {
		return nil
	}
	if c.old, err = (&reader{check: c}).read(c.OldObject); err != nil {
		return fmt.Errorf("the old object: %w", err)
	}
	apiVersion := c.object.fields["apiVersion"]
	if c.old.fields["apiVersion"] != apiVersion && c.spec.Conversion.Strategy == apiextensionsv1.WebhookConverter {
		return fmt.Errorf("the old object is of another version, which only the webhook of %s can convert; give it as %s", c.crd, c.Kind.Version)
	}
	c.old.fields["apiVersion"] = apiVersion
	return nil
}

// reader decodes one object, and reports what it has to drop unless that is the old one.
type reader struct {
	*check
	reports bool
	err     error
}

func (r *reader) read(document []byte) (*resource, error) {
	var fields map[string]any
	if err := utiljson.Unmarshal(document, &fields); err != nil {
		return nil, err
	}
	meta := r.objectMeta(fields["metadata"], nil)
	if !r.spec.PreserveUnknownFields {
		// The library's own paths are ambiguous and costly, and say nothing of the names that were possible.
		members := countMembers(fields)
		pruning.Prune(fields, r.schema.Structural, true)
		if r.reports && countMembers(fields) < members {
			var submitted any
			r.err = utiljson.Unmarshal(document, &submitted)
			r.reportPruned(r.schema, submitted, fields, newTrail())
		}
		defaulting.PruneNonNullableNullsWithoutDefaults(fields, r.schema.Structural)
	}
	r.coerceEmbedded(r.schema, fields, newTrail())
	defaulting.Default(fields, r.schema.Structural)
	return &resource{fields: fields, meta: meta}, r.err
}

func countMembers(value any) (count int) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			count += 1 + countMembers(member)
		}
	case []any:
		for _, item := range value {
			count += countMembers(item)
		}
	}
	return count
}

// reportPruned reports what the submitted value has and the kept one lacks. The node may be nil.
func (r *reader) reportPruned(n *node, submitted, kept any, at trail) {
	if n == nil {
		n = &node{}
	}
	switch kept := kept.(type) {
	case []any:
		items, _ := submitted.([]any)
		for i, item := range items {
			r.reportPruned(n.items, item, kept[i], at.item(i))
		}
	case map[string]any:
		members, _ := submitted.(map[string]any)
		var known []string
		for key, member := range members {
			r.StopIfLate()
			child, step := n.member(key)
			if rest, isKept := kept[key]; isKept {
				r.reportPruned(child, member, rest, append(at, step))
				continue
			}
			if known == nil {
				known = n.fieldNames()
			}
			r.unknown(append(at, step).path(), key, known)
		}
	}
}

func (n *node) fieldNames() []string {
	if n.asResource != nil {
		n = n.asResource()
	}
	return slices.Sorted(maps.Keys(n.properties))
}

func (r *reader) unknown(at *field.Path, name string, known []string) {
	if r.Operation != validators.Stored {
		r.UnknownField(at, "unknown field; %s", suggest.Remedy(name, known))
		return
	}
	remedy := "add it to the schema to keep it"
	if _, found := suggest.Nearest(name, known); found {
		remedy = suggest.Remedy(name, known)
	}
	r.UnknownField(at, "unknown field: the API server prunes it, which is data loss; %s", remedy)
}

// objectMeta decodes the metadata of the resource at a path, without what does not fit.
func (r *reader) objectMeta(metadata any, resource *field.Path) *metav1.ObjectMeta {
	meta := &metav1.ObjectMeta{}
	var misfits []decode.Fault
	document, err := json.Marshal(metadata)
	if err == nil {
		misfits, err = decode.Into(document, meta, decode.Options{Root: resource.Child("metadata"), FindUnknown: r.reports})
	}
	if err != nil {
		r.err = err
	}
	for _, misfit := range misfits {
		if misfit.Wanted == "" {
			r.unknown(misfit.Path, misfit.Name, misfit.Known)
		} else if r.reports {
			r.WrongType(misfit.Path, "must be %s", misfit.Wanted)
		}
	}
	return meta
}

// coerceEmbedded holds the type and metadata of embedded resources to their fixed schema.
func (r *reader) coerceEmbedded(n *node, value any, at trail) {
	if !n.hasEmbedded {
		return
	}
	r.StopIfLate()
	if fields, isObject := value.(map[string]any); isObject && n.Structural.XEmbeddedResource && len(at) > 0 {
		for _, name := range []string{"apiVersion", "kind"} {
			text, isSet := fields[name]
			if _, isText := text.(string); isSet && !isText && r.reports {
				r.WrongType(at.path().Child(name), "must be a string")
			}
		}
		if metadata, isSet := fields["metadata"]; isSet {
			r.err = cmp.Or(r.err, setMetadata(fields, r.objectMeta(metadata, at.path())))
		}
	}
	n.eachChild(value, at, r.coerceEmbedded)
}

func setMetadata(fields map[string]any, meta *metav1.ObjectMeta) (err error) {
	fields["metadata"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(meta)
	return err
}
