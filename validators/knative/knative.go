// Package knative judges Knative Serving objects as Serving v0.51 does, and other
// workloads as candidates for it.
package knative

import (
	"context"
	_ "embed"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

//go:embed sample.yaml
var sample string

// New returns the validator named knative. Nil settings are those of a new installation.
func New(settings *Settings) validators.Validator {
	if settings == nil {
		settings = NewSettings()
	}
	return &validator{settings: settings, installed: newConfig()}
}

type validator struct {
	settings *Settings
	// installed stands in until the settings are given a ConfigMap.
	installed *config
}

// check is one review, with the settings that hold for it.
type check struct {
	*validators.Check
	*config
}

const (
	servingGroup     = "serving.knative.dev"
	autoscalingGroup = "autoscaling.internal.knative.dev"
)

type ownKind struct {
	version string
	judge   func(*check) error
}

var ownKinds = map[schema.GroupKind]ownKind{
	{Group: servingGroup, Kind: "Service"}:           {"v1", (*check).service},
	{Group: servingGroup, Kind: "Configuration"}:     {"v1", (*check).configuration},
	{Group: servingGroup, Kind: "Revision"}:          {"v1", (*check).revision},
	{Group: servingGroup, Kind: "Route"}:             {"v1", (*check).route},
	{Group: autoscalingGroup, Kind: "PodAutoscaler"}: {"v1alpha1", (*check).podAutoscaler},
}

var apiVersionRule = &validators.Rule{
	ID:      "knative/api-version",
	Summary: "The object has an API version that Knative serves.",
	Refuses: []example{set("apiVersion", "serving.knative.dev/v1alpha1")},
	Accepts: []example{{}},
}

func (*validator) Describe() validators.Description {
	return validators.Description{
		Name:       "knative",
		Summary:    "Knative Serving objects, and on request other workloads as candidates for Knative.",
		Parameters: []string{"features", "defaults", "autoscaler"},
		Sample:     sample,
		Rules: slices.Concat(
			[]*validators.Rule{apiVersionRule}, fieldRules, metadataRules, annotationRules, autoscalingRules, templateRules,
			updateRules, trafficRules, podRules, containerRules, portRules, probeRules, envRules, resourceRules, securityRules,
			volumeRules, projectionRules, mountRules, podAutoscalerRules, configMapRules,
		),
	}
}

func (*validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	if _, own := ownKinds[kind.GroupKind()]; own || kind == configMapKind {
		return validators.Claimed
	}
	if workloadKinds[kind] != nil {
		return validators.ClaimedOnRequest
	}
	return validators.NotClaimed
}

func (v *validator) Validate(_ context.Context, review *validators.Check) error {
	c := &check{Check: review}
	if c.Kind == configMapKind {
		return c.configMap()
	}
	cluster := validators.Pinned(review, v.settings.current.Load)
	if cluster == nil {
		cluster = v.installed
	}
	var err error
	if c.config, err = withParameters(cluster, review); err != nil {
		return err
	}

	kind, own := ownKinds[c.Kind.GroupKind()]
	switch {
	case !own:
		return workloadKinds[c.Kind](c)
	case c.Kind.Version != kind.version:
		c.NotSupported(apiVersionRule, field.NewPath("apiVersion"), "must be %s/%s", c.Kind.Group, kind.version)
		return nil
	default:
		return kind.judge(c)
	}
}
