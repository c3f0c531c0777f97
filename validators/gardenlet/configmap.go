package gardenlet

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var configMapRules = []*validators.Rule{ruleSyntax}

var ruleSyntax = &validators.Rule{
	ID:      "gardenlet/syntax",
	Summary: "A ConfigMap value that claims to be a gardenlet configuration is valid YAML or JSON.",
	Refuses: []validators.Example{{Base: sampleConfigMap, Change: `data[config.yaml]: "kind: GardenletConfiguration\nlogLevel: [info"`, Field: "data[config.yaml]"}},
	Accepts: []validators.Example{{Base: sampleConfigMap}},
}

// configMapValues is all that is read of a ConfigMap. The rest is Kubernetes' to judge.
type configMapValues struct {
	Data       map[string]json.RawMessage `json:"data"`
	BinaryData map[string]json.RawMessage `json:"binaryData"`
}

func (c check) configMap() error {
	var values, old configMapValues
	if _, err := decode.Into(c.Object, &values, decode.Options{Context: c.ctx}); err != nil {
		return err
	}
	if c.Operation == validators.Update {
		if err := c.DecodeOld(&old); err != nil {
			return err
		}
	}
	inData, err := c.section("data", values.Data, old.Data, textOf[string])
	if err != nil {
		return err
	}
	inBinaryData, err := c.section("binaryData", values.BinaryData, old.BinaryData, textOf[[]byte])
	if err == nil && !inData && !inBinaryData {
		return validators.ErrSkip
	}
	return err
}

// textOf is empty for a value of another type. JSON holds bytes in base64.
func textOf[T string | []byte](value json.RawMessage) string {
	var text T
	if decode.Plain(value, &text) != nil {
		return ""
	}
	return string(text)
}

// section judges the configurations among a ConfigMap's values, and says whether there are any.
func (c check) section(name string, values, old map[string]json.RawMessage, textOf func(json.RawMessage) string) (found bool, err error) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		at, text := c.root().Child(name).Key(key), textOf(values[key])
		switch document, fault := configurationIn(text, c.ReadEmbedded); {
		case document != nil:
			err = c.configMapValue(at, document, c.changedFrom(textOf(old[key]), text))
		case fault != nil && c.Applies(ruleSyntax):
			c.Unwaivable().Invalid(ruleSyntax, at.Path(), "claims to be a %s, but %v", configurationKind, fault)
		case fault != nil:
			err = fmt.Errorf("no rule can be applied to %s, as %w", at.Path(), fault)
		case text == "" && typeOf(values[key]).Kind == configurationKind:
			err = c.configMapValue(at, values[key], nil)
			c.WrongType(at.Path(), "must be a string, not an object; in YAML, put | after the key")
		default:
			continue
		}
		if err != nil {
			return true, err
		}
		found = true
	}
	return found, nil
}

// changedFrom returns the configuration that a value held before, if that was another.
func (c check) changedFrom(oldText, text string) []byte {
	if oldText == text {
		return nil
	}
	document, _ := configurationIn(oldText, c.ReadOldEmbedded)
	return document
}

func (c check) configMapValue(at fields.Field, document, oldDocument []byte) error {
	cfg, err := c.decodeConfiguration(at, document)
	if err != nil {
		return err
	}
	old := cfg
	// Only a Seed that exists has immutable fields. Otherwise a mistake could not be mended.
	if oldDocument != nil && cfg.SeedConfig != nil {
		if before := c.decodeOldConfiguration(oldDocument); c.couldHaveRegistered(before.SeedConfig, cfg.SeedConfig) {
			old = before
		}
	}
	c.configurationFile(at, cfg, old)
	return nil
}

// couldHaveRegistered says whether the old template makes a valid Seed of the same name.
func (c check) couldHaveRegistered(old, template *config.SeedConfig) bool {
	if old == nil || template == nil || old.Name != template.Name {
		return false
	}
	seed, err := json.Marshal(v1beta1.Seed{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "Seed"},
		ObjectMeta: metav1.ObjectMeta{Name: old.Name, Labels: old.Labels, Annotations: old.Annotations},
		Spec:       old.Spec,
	})
	review := validators.Review{Operation: validators.Create, Object: seed, Parameters: []byte(`{"profile": "upstream"}`)}
	return err != nil || c.alone.Review(c.ctx, review).Result != validators.Invalid
}
