// Package metadata judges an object's metadata as every API server does.
package metadata

import (
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

// Path is that of an object's own metadata.
var Path = field.NewPath("metadata")

// Name wants a name of the kind's form. One that was generated is its prefix's fault.
func Name(c *validators.Check, rule *validators.Rule, write validators.Metadata, form fields.Form) {
	at := fields.At(c, rule, Path)
	switch name := write.Meta.Name; {
	case name == "":
		at.Child("name").Required("must be set, unless generateName is")
	case form.Fits(name):
	case write.NameGenerated:
		at.Child("generateName").Invalid("must be the start of a name that is %s", form.Description)
	default:
		at.Child("name").Invalid("must be %s", form.Description)
	}
}

// Prefix wants a generateName that could start a name of the form, whether it is used or not.
func Prefix(c *validators.Check, rule *validators.Rule, write validators.Metadata, form fields.Form) {
	prefix := write.Meta.GenerateName
	if len(prefix) > 1 && strings.HasSuffix(prefix, "-") && !strings.ContainsAny(prefix, "/%") {
		// Kubernetes overlooks a last hyphen, and with it the character before.
		prefix = prefix[:len(prefix)-2] + "a"
	}
	if prefix != "" && !form.Fits(prefix) {
		fields.At(c, rule, Path).Child("generateName").Invalid("must be the start of a name that is %s", form.Description)
	}
}

// AnyPrefix is Prefix for a server that asks only that generateName could stand in a URL.
func AnyPrefix(c *validators.Check, rule *validators.Rule, write validators.Metadata) {
	if strings.ContainsAny(write.Meta.GenerateName, "/%") {
		fields.At(c, rule, Path).Child("generateName").Invalid("must be free of '/' and '%%'")
	}
}

// Contents judges all but the name, and what an update may change.
func Contents(c *validators.Check, rule *validators.Rule, write validators.Metadata) {
	at, meta := fields.At(c, rule, Path), write.Meta
	if meta.Namespace != "" {
		fields.Is(at.Child("namespace"), meta.Namespace, fields.DNSLabel)
	}
	fields.AtLeast(at.Child("generation"), &meta.Generation, 0)
	Template(at, meta)
	owners(at.Child("ownerReferences"), meta.OwnerReferences)
	finalizers(c, at.Child("finalizers"), meta.Finalizers)
	if c.Operation == validators.Update {
		changes(at, meta, write.OldMeta)
	}
}

// Template judges the metadata of a template, of which only labels and annotations count.
func Template(at fields.Field, meta *metav1.ObjectMeta) {
	fields.Labels(at.Child("labels"), meta.Labels)
	fields.Annotations(at.Child("annotations"), meta.Annotations)
}

// owners passes over exact copies of an owner, which the server drops.
func owners(at fields.Field, references []metav1.OwnerReference) {
	seen, controllers := fields.Seen{}, 0
	for i, owner := range references {
		if len(references) > 1 && seen.Repeats(owner.String()) {
			continue
		}
		errs := apivalidation.ValidateOwnerReferences(references[i:i+1], nil)
		for _, err := range errs {
			err.Field = at.Index(i).Path().String() + strings.TrimPrefix(err.Field, "[0]")
		}
		fields.Errors(at, errs)
		if owner.Controller != nil && *owner.Controller {
			controllers++
		}
	}
	if controllers > 1 {
		at.Invalid("has %d controllers; at most one owner may be the controller", controllers)
	}
}

func finalizers(c *validators.Check, at fields.Field, names []string) {
	for _, name := range names {
		if c.StopIfLate(); !fields.LabelKey.Fits(name) {
			at.About(name).Invalid("must be %s", fields.LabelKey.Description)
		}
	}
	if slices.Contains(names, metav1.FinalizerOrphanDependents) && slices.Contains(names, metav1.FinalizerDeleteDependents) {
		at.Invalid("may have %s or %s, but not both", metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents)
	}
}

func changes(at fields.Field, meta, old *metav1.ObjectMeta) {
	if meta.ResourceVersion == "" {
		at.Child("resourceVersion").Invalid("must be set in an update, to that of the object that was read")
	}
	fields.Unchanged(at.Child("name"), meta.Name, old.Name)
	fields.Unchanged(at.Child("namespace"), meta.Namespace, old.Namespace)
	fields.Unchanged(at.Child("uid"), meta.UID, old.UID)
	fields.Unchanged(at.Child("deletionTimestamp"), meta.DeletionTimestamp, old.DeletionTimestamp)
	fields.Unchanged(at.Child("deletionGracePeriodSeconds"), meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
	if old.DeletionTimestamp != nil && len(apivalidation.ValidateNoNewFinalizers(meta.Finalizers, old.Finalizers, nil)) > 0 {
		at.Child("finalizers").Forbidden("cannot gain a finalizer, as the object is being deleted")
	}
}
