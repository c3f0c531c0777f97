package knative

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// config is the three ConfigMaps, parsed. Once reviews can see it, it never changes.
type config struct {
	features   features
	defaults   defaultSettings
	autoscaler autoscalerSettings
	// unusable says why no object can be judged.
	unusable error
}

func newConfig() *config {
	return &config{features: newFeatures(), defaults: newDefaultSettings(), autoscaler: newAutoscalerSettings()}
}

func (c *config) clone() *config {
	clone := *c
	clone.features = features{states: maps.Clone(c.features.states), misspelt: maps.Clone(c.features.misspelt)}
	clone.defaults.resources = corev1.ResourceRequirements{
		Requests: maps.Clone(c.defaults.resources.Requests),
		Limits:   maps.Clone(c.defaults.resources.Limits),
	}
	return &clone
}

// A setter takes the value of one key. Its error says what would be accepted.
type setter func(c *config, value string) error

type keyTable map[string]setter

func (t keyTable) names() []string {
	return slices.Sorted(maps.Keys(t))
}

var settingKeys = map[string]keyTable{
	FeaturesConfigMap:   featureKeys(),
	DefaultsConfigMap:   defaultsKeys,
	AutoscalerConfigMap: autoscalerKeys,
}

// ignoredValue is the error for a value that Knative passes over in silence.
type ignoredValue struct{ error }

// unusedValue is the error for a malformed value that no rule would have read.
type unusedValue struct{ error }

// settingFault is an entry of a ConfigMap that does not do what it seems to.
type settingFault struct {
	key, problem string
	// ignored says that Knative loads the ConfigMap all the same.
	ignored bool
	// fatal says that verdicts would rest on a value that cannot be read.
	fatal bool
}

func (f settingFault) in(source string) error {
	return fmt.Errorf("%s: %q %s", source, f.key, f.problem)
}

// set takes one entry, or returns why it cannot.
func (c *config) set(configMap, key, value string) *settingFault {
	keys := settingKeys[configMap]
	set, known := keys[key]
	switch {
	case strings.HasPrefix(key, "_"):
		// The shipped ConfigMaps keep their documentation under _example.
		return nil
	case !known:
		return &settingFault{key: key, problem: "is not a key that Knative knows; " + suggest.Remedy(key, keys.names()), ignored: true}
	}
	err := set(c, value)
	if err == nil {
		return nil
	}
	ignored, unused := errors.As(err, new(ignoredValue)), errors.As(err, new(unusedValue))
	return &settingFault{key: key, problem: err.Error(), ignored: ignored, fatal: !ignored && !unused}
}

// apply takes every entry that it can, and returns the others in the order of their keys.
func (c *config) apply(configMap string, data map[string]string) []settingFault {
	var faults []settingFault
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if fault := c.set(configMap, key, data[key]); fault != nil {
			faults = append(faults, *fault)
		}
	}
	return faults
}

// load is apply for a cluster's ConfigMap, which may be newer than these tables.
func (c *config) load(configMap string, data map[string]string) error {
	for _, fault := range c.apply(configMap, data) {
		if fault.fatal {
			return fault.in(configMap)
		}
		if configMap == FeaturesConfigMap {
			c.features.noteIgnored(fault.key, data[fault.key])
		}
	}
	return nil
}
