package knative

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// The ConfigMaps that decide what Knative Serving accepts, and their usual namespace.
const (
	FeaturesConfigMap   = "config-features"
	DefaultsConfigMap   = "config-defaults"
	AutoscalerConfigMap = "config-autoscaler"
	Namespace           = "knative-serving"
)

// ConfigMaps returns the names of the ConfigMaps that Settings holds.
func ConfigMaps() []string {
	return []string{FeaturesConfigMap, DefaultsConfigMap, AutoscalerConfigMap}
}

// IsSettings says whether a ConfigMap is one of Serving's three. The name cannot
// tell: Knative Eventing has a config-features, and Tekton a config-defaults.
func IsSettings(configMap *corev1.ConfigMap) bool {
	keys, named := settingKeys[configMap.Name]
	if !named {
		return false
	}
	if configMap.Namespace == Namespace || configMap.Labels["app.kubernetes.io/name"] == Namespace {
		return true
	}
	known := keys.names()
	for key := range configMap.Data {
		if _, near := suggest.Nearest(key, known); near {
			return true
		}
	}
	return false
}

// Settings holds a cluster's Knative ConfigMaps. It is safe for concurrent use, and
// starts with the values of a new installation.
type Settings struct {
	current atomic.Pointer[config]

	mu   sync.Mutex
	data map[string]map[string]string
}

// NewSettings returns the settings of a new installation.
func NewSettings() *Settings {
	return &Settings{}
}

// Put replaces the data of one ConfigMap. The warnings name entries that have no
// effect, such as a misspelt flag.
//
// An error means that Knative cannot load the data either. Like Knative, Settings
// then keeps the ConfigMap's last good data; if it had none, reviews are unchecked.
func (s *Settings) Put(configMap string, data map[string]string) (warnings []string, err error) {
	if _, known := settingKeys[configMap]; !known {
		return nil, fmt.Errorf("%q is not one of Knative's ConfigMaps %s", configMap, strings.Join(ConfigMaps(), ", "))
	}
	for _, fault := range newConfig().apply(configMap, data) {
		if !fault.fatal {
			warnings = append(warnings, fault.in(configMap).Error())
		} else if err == nil {
			err = fault.in(configMap)
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, had := s.data[configMap]; err != nil && had && newConfig().load(configMap, earlier) == nil {
		return warnings, err
	}
	if s.data == nil {
		s.data = map[string]map[string]string{}
	}
	s.data[configMap] = maps.Clone(data)
	s.publish()
	return warnings, err
}

// Delete returns one ConfigMap to the values of a new installation.
func (s *Settings) Delete(configMap string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.data, configMap)
	s.publish()
}

func (s *Settings) publish() {
	next := newConfig()
	for _, configMap := range slices.Sorted(maps.Keys(s.data)) {
		if err := next.load(configMap, s.data[configMap]); err != nil {
			next.unusable = err
		}
	}
	s.current.Store(next)
}
