package gardenlet

import (
	"fmt"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var ruleKind = &validators.Rule{
	ID:      "gardenlet/config-kind",
	Summary: "An embedded configuration is a GardenletConfiguration of gardenlet.config.gardener.cloud/v1alpha1.",
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.apiVersion: gardenlet.config.gardener.cloud/v1", Field: "spec.config.apiVersion"}},
	Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.apiVersion: null"}},
}

// decodeEmbedded returns nil if the JSON document is of another kind, and reports that.
func (c check) decodeEmbedded(at *field.Path, document []byte) (*config.GardenletConfiguration, error) {
	cfg := &config.GardenletConfiguration{}
	if len(document) == 0 {
		return cfg, nil
	}
	if jsonscan.Scan(document).Depth > jsonscan.MaxDepth {
		return nil, fmt.Errorf("%s is nested more deeply than the limit of %d levels", at, jsonscan.MaxDepth)
	}
	// Gardener assumes an apiVersion or kind that is left out.
	declared := typeOf(document)
	rightVersion := declared.APIVersion == "" || gardener.OneOf(c.Check, ruleKind, at.Child("apiVersion"), declared.APIVersion, config.SchemeGroupVersion.String())
	rightKind := declared.Kind == "" || gardener.OneOf(c.Check, ruleKind, at.Child("kind"), declared.Kind, configurationKind)
	if !rightVersion || !rightKind {
		return nil, nil
	}
	return cfg, c.DecodeAt(at, document, cfg)
}

// decodeOldEmbedded returns what fits, without findings.
func decodeOldEmbedded(document []byte) *config.GardenletConfiguration {
	cfg, scanned := &config.GardenletConfiguration{}, jsonscan.Scan(document)
	if _, err := decode.Into(scanned.JSON, cfg, decode.Options{OddQuantity: scanned.OddQuantity}); err != nil {
		return &config.GardenletConfiguration{}
	}
	return cfg
}

// typeOf returns what it can read. Decoding the whole document reports the rest.
func typeOf(document []byte) metav1.TypeMeta {
	var declared metav1.TypeMeta
	if _, err := decode.Into(document, &declared, decode.Options{}); err != nil {
		return metav1.TypeMeta{}
	}
	return declared
}

// unwrap decodes a wrapper's configuration, and puts it back for the wrapper's defaults to find.
func (c check) unwrap(at *field.Path, raw *runtime.RawExtension) (*config.GardenletConfiguration, error) {
	cfg, err := c.decodeEmbedded(at, raw.Raw)
	if cfg == nil {
		rewrap(raw, &config.GardenletConfiguration{})
		return nil, err
	}
	return rewrap(raw, cfg), err
}

func unwrapOld(raw *runtime.RawExtension) *config.GardenletConfiguration {
	return rewrap(raw, decodeOldEmbedded(raw.Raw))
}

func rewrap(raw *runtime.RawExtension, cfg *config.GardenletConfiguration) *config.GardenletConfiguration {
	cfg.TypeMeta = metav1.TypeMeta{}
	*raw = runtime.RawExtension{Object: cfg}
	return cfg
}
