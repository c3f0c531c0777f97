package knative

import (
	"cmp"
	"reflect"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	creatorAnnotation  = servingGroup + "/creator"
	modifierAnnotation = servingGroup + "/lastModifier"
)

var updateRules = []*validators.Rule{ruleImmutableRevision, ruleReusedRevisionName, ruleAuthors}

var ruleImmutableRevision = &validators.Rule{
	ID:      "knative/immutable-revision",
	Summary: "A Revision's spec never changes.",
	Refuses: []validators.Example{{Base: revisionSample, As: validators.AsUpdate, Change: "spec.containers[0].image: basket:2", Field: "spec"}},
	Accepts: []validators.Example{{Base: revisionSample, As: validators.AsUpdate, Change: "metadata.labels[team]: shop"}},
}

var ruleReusedRevisionName = &validators.Rule{
	ID:      "knative/reused-revision-name",
	Summary: "A template that changes gets a new name, or none.",
	Why:     "The name becomes that of a Revision, which cannot change.",
	Refuses: []validators.Example{
		{As: validators.AsUpdate, Before: inTemplate + ".name: basket-v1", Change: inApp + ".image: basket:2", Field: inTemplate + ".name"},
	},
	Accepts: []validators.Example{
		{As: validators.AsUpdate, Before: inTemplate + ".name: basket-v1", Change: inApp + ".image: basket:2\n" + inTemplate + ".name: basket-v2"},
	},
}

var ruleAuthors = &validators.Rule{
	ID:      "knative/authors",
	Summary: "The creator annotation never changes, and lastModifier only with the spec.",
	Why:     "Knative writes both. A manifest may leave them out, since kubectl apply keeps them.",
	Refuses: []validators.Example{
		{
			As: validators.AsUpdate, Before: "metadata.annotations[serving.knative.dev/creator]: ci",
			Change: "metadata.annotations[serving.knative.dev/creator]: admin", Field: "metadata.annotations[serving.knative.dev/creator]",
		},
	},
	Accepts: []validators.Example{
		{As: validators.AsUpdate, Before: "metadata.annotations[serving.knative.dev/creator]: ci", Change: "metadata.labels[team]: shop"},
	},
}

// updateTemplate defaults a template as an update does, and compares it with the old one.
func (c *check) updateTemplate(t, old *revisionTemplate, write validators.Metadata) {
	owner := asSubmitted(write)
	if name := t.Metadata.Name; name == "" || name != old.Metadata.Name {
		c.defaultRevision(&t.Spec, owner)
		return
	}
	c.alignDefaults(&t.Spec, &old.Spec, owner)
	if !same(c, t, old) {
		c.Forbidden(ruleReusedRevisionName, templateMetadataPath.Child("name"), "the template has changed, so it needs a new name, or none")
	}
}

// revisionUnchanged wants a Revision's spec to be the old one.
func (c *check) revisionUnchanged(spec, old *revisionSpec) bool {
	c.alignDefaults(spec, old, nil)
	unchanged := same(c, spec, old)
	if !unchanged {
		c.Forbidden(ruleImmutableRevision, specPath, "cannot change; create a new Revision")
	}
	return unchanged
}

// alignDefaults prepares two specs that must be equal. Knative applies no defaults to
// them, because it did so before it stored the old one. Where one of them has never
// been through Knative, the missing defaults are not a change.
func (c *check) alignDefaults(spec, old *revisionSpec, owner *metav1.ObjectMeta) {
	oldIsDefaulted := old.TimeoutSeconds != nil && old.ContainerConcurrency != nil && !lacksReadinessDefaults(old)
	takenAsGiven := oldIsDefaulted || c.Profile == validators.Upstream
	if takenAsGiven && !c.Manifest {
		return
	}
	c.defaultRevision(old, owner)
	// kubectl apply keeps the fields that a manifest leaves out.
	if oldIsDefaulted {
		spec.TimeoutSeconds = cmp.Or(spec.TimeoutSeconds, old.TimeoutSeconds)
		spec.ContainerConcurrency = cmp.Or(spec.ContainerConcurrency, old.ContainerConcurrency)
		spec.EnableServiceLinks = cmp.Or(spec.EnableServiceLinks, old.EnableServiceLinks)
	}
	c.defaultRevision(spec, owner)
}

func lacksReadinessDefaults(spec *revisionSpec) bool {
	for container, role := range containersOf(&spec.PodSpec) {
		if role.kind == servingContainer {
			return container.ReadinessProbe == nil || container.ReadinessProbe.SuccessThreshold == 0
		}
	}
	return false
}

// same tells an empty list from a missing one, as Knative does. A manifest's empty
// lists may have been dropped on their way to the cluster.
func same[T any](c *check, a, b *T) bool {
	if c.Manifest {
		return c.equal(reflect.ValueOf(a), reflect.ValueOf(b), equality.Semantic.DeepEqual)
	}
	return c.equal(reflect.ValueOf(a), reflect.ValueOf(b), equality.Semantic.DeepEqualWithNilDifferentFromEmpty)
}

// equal is deepEqual taken in small steps. One call of that can run for seconds past the deadline.
func (c *check) equal(a, b reflect.Value, deepEqual func(a, b any) bool) bool {
	_, hasOwnEquality := equality.Semantic.Equalities[a.Type()]
	switch {
	case a.IsZero() && b.IsZero():
		return true
	case a.Kind() == reflect.Pointer && !a.IsNil() && !b.IsNil():
		return c.equal(a.Elem(), b.Elem(), deepEqual)
	case a.Kind() == reflect.Slice && a.Len() > 0 && a.Len() == b.Len():
		for i := range a.Len() {
			if c.StopIfLate(); !c.equal(a.Index(i), b.Index(i), deepEqual) {
				return false
			}
		}
		return true
	case a.Kind() == reflect.Struct && !hasOwnEquality:
		for i := range a.NumField() {
			if !c.equal(a.Field(i), b.Field(i), deepEqual) {
				return false
			}
		}
		return true
	default:
		return deepEqual(a.Interface(), b.Interface())
	}
}

// checkAuthorsUnlessOwned is for the kinds that take their annotations from an owner.
func checkAuthorsUnlessOwned[Spec, Status any](c *check, w validators.Write[object[Spec, Status]]) {
	if w.Meta.OwnerReferences == nil {
		checkAuthors(c, w)
	}
}

func checkAuthors[Spec, Status any](c *check, w validators.Write[object[Spec, Status]]) {
	changed := func(key string) bool {
		value, has := w.Meta.Annotations[key]
		keptByApply := c.Manifest && !has
		return value != w.OldMeta.Annotations[key] && !keptByApply
	}
	if changed(creatorAnnotation) {
		c.Forbidden(ruleAuthors, annotationsPath.Key(creatorAnnotation), "must keep the value that it has")
	}
	if changed(modifierAnnotation) && c.equal(reflect.ValueOf(&w.Object.Spec), reflect.ValueOf(&w.Old.Spec), equality.Semantic.DeepEqual) {
		c.Forbidden(ruleAuthors, annotationsPath.Key(modifierAnnotation), "must keep the value that it has unless the spec changes")
	}
}
