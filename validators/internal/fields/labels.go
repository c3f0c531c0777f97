package fields

import (
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Labels wants what Kubernetes accepts as labels. Like the API server, it names the whole map.
func Labels(f Field, labels map[string]string) {
	for key, value := range labels {
		f.check.StopIfLate()
		if !LabelKey.Fits(key) {
			f.About(key).Invalid("a key must be %s", LabelKey.Description)
		}
		if !LabelValue.Fits(value) {
			f.About(value).Invalid("a value must be %s", LabelValue.Description)
		}
	}
}

// Annotations wants what Kubernetes accepts as annotations. No value is quoted, as one may be secret.
func Annotations(f Field, annotations map[string]string) {
	for key := range annotations {
		f.check.StopIfLate()
		if !LabelKey.Fits(strings.ToLower(key)) {
			f.About(key).Invalid("a key must be %s", LabelKey.Description)
		}
	}
	if apivalidation.ValidateAnnotationsSize(annotations) != nil {
		f.Report(field.ErrorTypeTooLong, "must be at most %d bytes in all, keys included", apivalidation.TotalAnnotationSizeLimitB)
	}
}

// LabelSelector wants what Kubernetes accepts as a selector.
func LabelSelector(f Field, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	Labels(f.Child("matchLabels"), selector.MatchLabels)
	for i, requirement := range selector.MatchExpressions {
		at := f.Child("matchExpressions").Index(i).Path()
		Errors(f, metavalidation.ValidateLabelSelectorRequirement(requirement, metavalidation.LabelSelectorValidationOptions{}, at))
	}
}

// Errors reports apimachinery's errors, at their own paths and without their regular
// expressions. It quotes the text at fault, which must not be secret.
func Errors(f Field, errs field.ErrorList) {
	f.check.StopIfLate()
	for _, err := range errs {
		c := f.check
		if text, _ := err.BadValue.(string); text != "" && err.Type == field.ErrorTypeInvalid {
			c = c.About(text)
		}
		err.Detail, _, _ = strings.Cut(err.Detail, " (e.g. ")
		c.ReportErrors(f.rule, err)
	}
}
