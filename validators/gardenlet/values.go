package gardenlet

import (
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

func notNegative[T int32 | int64](c check, rule *validators.Rule, at *field.Path, number *T) {
	if number != nil && *number < 0 {
		c.Invalid(rule, at, "must be 0 or more")
	}
}

func (c check) notNegativeDuration(rule *validators.Rule, at *field.Path, duration *metav1.Duration) {
	if duration != nil && duration.Duration < 0 {
		c.Invalid(rule, at, "must be 0s or longer")
	}
}

func (c check) positiveDuration(rule *validators.Rule, at *field.Path, duration *metav1.Duration) {
	if duration != nil && duration.Duration <= 0 {
		c.Invalid(rule, at, "must be longer than 0s")
	}
}

func (c check) labels(rule *validators.Rule, at *field.Path, labels map[string]string) {
	gardener.LibraryErrors(c.Check, rule, metavalidation.ValidateLabels(labels, at)...)
}

func (c check) annotations(rule *validators.Rule, at *field.Path, annotations map[string]string) {
	gardener.LibraryErrors(c.Check, rule, apivalidation.ValidateAnnotations(annotations, at)...)
}

func (c check) labelSelector(rule *validators.Rule, at *field.Path, selector *metav1.LabelSelector) {
	gardener.LibraryErrors(c.Check, rule, metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, at)...)
}

// unchanged wants an optional field to keep its old value, or to stay unset.
func unchanged[T comparable](c check, rule *validators.Rule, at *field.Path, value, old *T) {
	switch {
	case old == nil && value != nil:
		c.Invalid(rule, at, "cannot be added later; leave it unset")
	case old != nil && (value == nil || *value != *old):
		c.Invalid(rule, at, "cannot change; keep %#v", *old)
	}
}
