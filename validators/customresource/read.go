package customresource

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
)

// resource is an object as the server decodes it: pruned and defaulted.
type resource struct {
	fields map[string]any
	// meta is the truth about the metadata until prepareWrite puts it back into fields.
	meta *metav1.ObjectMeta
}

func (c *check) read(ctx context.Context) (err error) {
	if c.object, err = (&reader{ctx: ctx, check: c, reports: true}).read(c.Object); err != nil {
		return fmt.Errorf("the object: %w", err)
	}
	if c.pass.version != "" {
		c.object.fields["apiVersion"] = c.apiVersion(c.pass.version)
	}
	if c.Operation != validators.Update {
		return nil
	}
	if c.old, err = (&reader{ctx: ctx, check: c}).read(c.OldObject); err != nil {
		return fmt.Errorf("the old object: %w", err)
	}
	apiVersion := c.object.fields["apiVersion"]
	if c.old.fields["apiVersion"] != apiVersion && c.spec.hasWebhook() {
		return fmt.Errorf("the old object is of another version, which only the webhook of %s can convert; give it as %s", c.crd, c.Kind.Version)
	}
	c.old.fields["apiVersion"] = apiVersion
	return nil
}

// reader decodes one object, and reports what it has to drop unless that is the old one.
type reader struct {
	*check
	ctx     context.Context
	reports bool
	err     error
}

func (r *reader) read(document []byte) (*resource, error) {
	tree, err := jsonscan.Tree(document, r.StopIfLate)
	if err != nil {
		return nil, err
	}
	fields, _ := tree.(map[string]any)
	meta := r.objectMeta(fields["metadata"], nil)
	if !r.spec.PreserveUnknownFields {
		// The library's own paths are ambiguous and costly, and say nothing of the names that were possible.
		members := countMembers(fields)
		pruning.Prune(fields, r.schema.Structural, true)
		r.StopIfLate()
		if r.reports && countMembers(fields) < members {
			submitted, _ := jsonscan.Tree(document, r.StopIfLate) // It was decoded before.
			r.reportPruned(r.schema, submitted, fields, newTrail(), nil)
		}
		if bytes.Contains(document, []byte("null")) {
			defaulting.PruneNonNullableNullsWithoutDefaults(fields, r.schema.Structural)
		}
	}
	r.coerceEmbedded(r.schema, fields, newTrail())
	r.StopIfLate()
	defaulting.Default(fields, r.schema.Structural)
	return &resource{fields: fields, meta: meta}, r.err
}

// objectMeta decodes the metadata of the resource at a path, without what does not fit.
func (r *reader) objectMeta(metadata any, resource *field.Path) *metav1.ObjectMeta {
	meta := &metav1.ObjectMeta{}
	var misfits []decode.Fault
	document, err := json.Marshal(metadata)
	if err == nil {
		misfits, err = decode.Into(document, meta, decode.Options{Context: r.ctx, Root: resource.Child("metadata"), FindUnknown: r.reports})
	}
	if err != nil {
		r.err = err
	}
	for _, misfit := range misfits {
		if misfit.Wanted == "" {
			r.unknown(misfit.Path, misfit.Name, misfit.In)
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
