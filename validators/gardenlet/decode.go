package gardenlet

import (
	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var decodeRules = []*validators.Rule{ruleKind}

var ruleKind = &validators.Rule{
	ID:      "gardenlet/config-kind",
	Summary: "An embedded configuration is a GardenletConfiguration of gardenlet.config.gardener.cloud/v1alpha1.",
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.apiVersion: gardenlet.config.gardener.cloud/v1", Field: "spec.config.apiVersion"}},
	Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.apiVersion: null"}},
}

// decodeConfiguration reads a configuration that is inside another object, whatever kind it names.
func (c check) decodeConfiguration(at fields.Field, document []byte) (*config.GardenletConfiguration, error) {
	cfg := &config.GardenletConfiguration{}
	if len(document) == 0 {
		return cfg, nil
	}
	if err := c.DecodeAt(at.Path(), document, cfg); err != nil {
		return nil, err
	}
	// Gardener assumes an apiVersion or kind that is left out.
	at = at.Under(ruleKind)
	fields.OneOf(at.Child("apiVersion"), fields.IfSet(&cfg.APIVersion), config.SchemeGroupVersion.String())
	fields.OneOf(at.Child("kind"), fields.IfSet(&cfg.Kind), configurationKind)
	return cfg, nil
}

// decodeOldConfiguration returns what fits, without findings.
func (c check) decodeOldConfiguration(document []byte) *config.GardenletConfiguration {
	cfg := &config.GardenletConfiguration{}
	if c.DecodeOldAt(document, cfg) != nil {
		return &config.GardenletConfiguration{}
	}
	return cfg
}

// unwrap decodes the configurations of a wrapper and of its old self, which may be the
// same one. It puts them back, for the wrapper's defaults to find.
func (c check) unwrap(at fields.Field, raw, oldRaw *runtime.RawExtension) (cfg, old *config.GardenletConfiguration, err error) {
	if cfg, err = c.decodeConfiguration(at, raw.Raw); err != nil {
		return nil, nil, err
	}
	old = cfg
	if oldRaw != raw {
		old = c.decodeOldConfiguration(oldRaw.Raw)
	}
	cfg.TypeMeta, old.TypeMeta = metav1.TypeMeta{}, metav1.TypeMeta{}
	*raw, *oldRaw = runtime.RawExtension{Object: cfg}, runtime.RawExtension{Object: old}
	return cfg, old, nil
}
