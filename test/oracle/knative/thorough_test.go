package knative

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"knative.dev/pkg/apis"
	autoscalingv1alpha1 "knative.dev/serving/pkg/apis/autoscaling/v1alpha1"
	"knative.dev/serving/pkg/apis/config"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
)

// thorough asks Knative again, in ways that make it say more than it first did. That
// is exact, where a row of earlyStops would excuse whatever fieldgate found there.
//
//   - With their flags on, it reads sidecars and init containers.
//   - With its init containers numbered after the others, their paths can be told apart.
//   - As a new one, it reads a Revision whose spec has changed.
//   - With a field that no rule reads, it reads a PodAutoscaler's empty spec.
func (w write) thorough(first *apis.FieldError) *apis.FieldError {
	found := errorsWhere(first, func(err *apis.FieldError) bool { return strings.HasPrefix(err.Message, "Immutable fields") })
	if found != nil {
		w.old = nil
		w.object.SetDefaults(w.within(w.settings))
		first = w.object.Validate(w.within(w.settings))
	}
	found = found.Also(errorsWhere(first, func(err *apis.FieldError) bool {
		return strings.Contains(err.Message, " is off, but found") ||
			slices.ContainsFunc(err.Paths, func(path string) bool { return strings.HasSuffix(path, "spec.initContainers") })
	}))
	if pa, is := w.object.(*autoscalingv1alpha1.PodAutoscaler); is {
		pa.Spec.Reachability = autoscalingv1alpha1.ReachabilityReachable
	}
	flagged := *config.FromContext(w.settings)
	flagged.Features = flagged.Features.DeepCopy()
	flagged.Features.MultiContainer, flagged.Features.PodSpecInitContainers = config.Enabled, config.Enabled

	if pod, _ := podOf(w.object); pod != nil {
		w.object, w.old = padded(w.object, len(pod.Containers)), padded(w.old, len(pod.Containers))
	}
	return found.Also(w.object.Validate(w.within(config.ToContext(context.Background(), &flagged))))
}

func errorsWhere(all *apis.FieldError, wanted func(*apis.FieldError) bool) (found *apis.FieldError) {
	for _, err := range all.Filter(apis.ErrorLevel).WrappedErrors() {
		if wanted(err) {
			found = found.Also(err)
		}
	}
	return found
}

// padded returns a copy whose init containers, if it has any, come after faultless ones.
func padded(object resource, count int) resource {
	if object == nil {
		return nil
	}
	object = object.DeepCopyObject().(resource)
	pod, _ := podOf(object)
	for i := 0; i < count && len(pod.InitContainers) > 0; i++ {
		pod.InitContainers = slices.Insert(pod.InitContainers, 0, corev1.Container{
			Name: fmt.Sprint("padding-", i), Image: "padding",
			SecurityContext: &corev1.SecurityContext{
				RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false),
				Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
		})
	}
	return object
}

// podOf returns an object's PodSpec and its path, or nil.
func podOf(object resource) (*corev1.PodSpec, string) {
	switch object := object.(type) {
	case *servingv1.Service:
		return &object.Spec.Template.Spec.PodSpec, "spec.template.spec"
	case *servingv1.Configuration:
		return &object.Spec.Template.Spec.PodSpec, "spec.template.spec"
	case *servingv1.Revision:
		return &object.Spec.PodSpec, "spec"
	default:
		return nil, ""
	}
}

// scalingAnnotationsOf returns the annotations that Knative reads as a Revision's.
func scalingAnnotationsOf(object resource) map[string]string {
	switch object := object.(type) {
	case *servingv1.Service:
		return object.Spec.Template.Annotations
	case *servingv1.Configuration:
		return object.Spec.Template.Annotations
	default:
		return object.GetAnnotations()
	}
}
