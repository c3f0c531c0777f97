package knative

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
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
	// Comparing keys is costly, and no ConfigMap of Serving has so many.
	if len(configMap.Data) > 10*len(keys) {
		return false
	}
	known := keys.names()
	for key := range configMap.Data {
		if _, near := suggest.Nearest(key, known); near {
			return true
		}
	}
	return false
}

// configMaps are each read into a config of which only their own part counts.
var configMaps = validators.Relate(validators.Need{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("ConfigMap"),
	Resource:         "configmaps",
	Names:            ConfigMaps(),
	Namespace:        Namespace,
	Without:          "Knative's defaults count",
	Export:           exportConfigMap,
}, func(object json.RawMessage) (validators.Entry[*config], error) {
	var configMap corev1.ConfigMap
	// This decoder goes on after a value of the wrong type.
	err := json.Unmarshal(object, &configMap)
	if !IsSettings(&configMap) {
		return validators.Entry[*config]{}, validators.ErrSkip
	}
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is && strings.HasPrefix(mistyped.Field, "data") {
		err = fmt.Errorf("data has a %s where text must be; put each value in quotes", mistyped.Value)
	}
	if err != nil {
		return validators.Entry[*config]{Key: configMap.Name}, err
	}
	return readSettings(configMap.Name, configMap.Data)
})

func readSettings(configMap string, data map[string]string) (validators.Entry[*config], error) {
	entry := validators.Entry[*config]{Key: configMap, Value: newConfig()}
	for _, fault := range newConfig().apply(configMap, data) {
		if !fault.fatal {
			entry.Warnings = append(entry.Warnings, fault.in(configMap).Error())
		}
	}
	entry.Value.unusable = entry.Value.load(configMap, data)
	return entry, entry.Value.unusable
}

// exportConfigMap keeps the keys that Knative knows, and their misspellings.
func exportConfigMap(object json.RawMessage) (json.RawMessage, error) {
	var stored corev1.ConfigMap
	if err := json.Unmarshal(object, &stored); err != nil {
		return nil, err
	}
	known := settingKeys[stored.Name].names()
	maps.DeleteFunc(stored.Data, func(key, _ string) bool {
		_, near := suggest.Nearest(key, known)
		return !near
	})
	named := metav1.ObjectMeta{Name: stored.Name, Namespace: stored.Namespace, Labels: map[string]string{"app.kubernetes.io/name": Namespace}}
	return json.Marshal(corev1.ConfigMap{TypeMeta: stored.TypeMeta, ObjectMeta: named, Data: stored.Data})
}

// Settings holds a cluster's Knative ConfigMaps, for a program that loads them itself.
// It is safe for concurrent use, and starts with the values of a new installation.
type Settings struct {
	mu sync.Mutex
	// parts is replaced, never changed.
	parts map[string]*config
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
	entry, err := readSettings(configMap, data)
	s.change(func(parts map[string]*config) {
		if last := parts[configMap]; err == nil || last == nil || last.unusable != nil {
			parts[configMap] = entry.Value
		}
	})
	return entry.Warnings, err
}

// Delete returns one ConfigMap to the values of a new installation.
func (s *Settings) Delete(configMap string) {
	s.change(func(parts map[string]*config) { delete(parts, configMap) })
}

func (s *Settings) change(edit func(parts map[string]*config)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parts = maps.Collect(maps.All(s.parts))
	edit(s.parts)
}

var newInstallation = sync.OnceValue(newConfig)

// of returns the settings that hold for a review. A ConfigMap that was not put is
// looked up in the set's world.
func (s *Settings) of(review *validators.Check) *config {
	put := validators.Pinned(review, func() map[string]*config {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.parts
	})
	var settings config
	part := func(configMap string) *config {
		found := put[configMap]
		if found == nil {
			found, _ = configMaps.Lookup(review, configMap)
		}
		found = cmp.Or(found, newInstallation())
		settings.unusable = cmp.Or(settings.unusable, found.unusable)
		return found
	}
	settings.features = part(FeaturesConfigMap).features
	settings.defaults = part(DefaultsConfigMap).defaults
	settings.autoscaler = part(AutoscalerConfigMap).autoscaler
	return &settings
}
