// Package knative judges Knative Serving objects as Serving v0.51 does, and other
// workloads as candidates for it.
package knative

import (
	"context"
	_ "embed"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

//go:embed sample.yaml
var sample string

// New returns the validator named knative. Nil settings are those of a new installation.
func New(settings *Settings) validators.Validator {
	if settings == nil {
		settings = NewSettings()
	}
	return &validator{settings: settings}
}

type validator struct {
	settings *Settings
}

// check is one review, with the settings that hold for it.
type check struct {
	*validators.Check
	*config
}

// at returns a field that has no rule yet; each check names its own.
func (c *check) at(path *field.Path) fields.Field {
	return fields.At(c.Check, nil, path)
}

const (
	servingGroup     = "serving.knative.dev"
	autoscalingGroup = "autoscaling.internal.knative.dev"
)

var (
	serving     = schema.GroupVersion{Group: servingGroup, Version: "v1"}
	autoscaling = schema.GroupVersion{Group: autoscalingGroup, Version: "v1alpha1"}
)

var kinds = validators.Kinds{
	{GroupVersionKind: serving.WithKind("Service"), NeedsResourceVersion: true},
	{GroupVersionKind: serving.WithKind("Configuration"), NeedsResourceVersion: true},
	{GroupVersionKind: serving.WithKind("Revision"), NeedsResourceVersion: true},
	{GroupVersionKind: serving.WithKind("Route"), NeedsResourceVersion: true},
	{GroupVersionKind: autoscaling.WithKind("PodAutoscaler"), NeedsResourceVersion: true},
	{GroupVersionKind: configMapKind, Unconstrained: true},
	{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Pod"), OnRequest: true},
	{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("PodTemplate"), OnRequest: true},
	{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("ReplicationController"), OnRequest: true},
	{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("Deployment"), OnRequest: true},
	{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), OnRequest: true},
	{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("StatefulSet"), OnRequest: true},
	{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("DaemonSet"), OnRequest: true},
	{GroupVersionKind: batchv1.SchemeGroupVersion.WithKind("Job"), OnRequest: true},
	{GroupVersionKind: batchv1.SchemeGroupVersion.WithKind("CronJob"), OnRequest: true},
}

func (*validator) Describe() validators.Description {
	return validators.Description{
		Name:            "knative",
		Summary:         "Knative Serving objects, and on request other workloads as candidates for Knative.",
		Kinds:           kinds,
		Needs:           []*validators.Need{configMaps.Need},
		TypedParameters: declaredParameters,
		Parameters:      declaredParameters.Names(),
		Sample:          sample,
		Rules: slices.Concat(
			fieldRules, metadataRules, annotationRules, autoscalingRules, templateRules,
			updateRules, trafficRules, podRules, containerRules, imageRules, portRules, probeRules, envRules, resourceRules, securityRules,
			volumeRules, projectionRules, mountRules, podAutoscalerRules, configMapRules, exampleRules,
		),
	}
}

func (*validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	return kinds.Claim(kind)
}

func (v *validator) Validate(_ context.Context, review *validators.Check) error {
	c := &check{Check: review}
	if c.Kind == configMapKind {
		return c.configMap()
	}
	var err error
	if c.config, err = withParameters(v.settings.of(review), review); err != nil {
		return err
	}

	switch c.Kind.Kind {
	case "Service":
		return c.service()
	case "Configuration":
		return c.configuration()
	case "Revision":
		return c.revision()
	case "Route":
		return c.route()
	case "PodAutoscaler":
		return c.podAutoscaler()
	default:
		return workloadKinds[c.Kind](c)
	}
}
