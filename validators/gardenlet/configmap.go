package gardenlet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
)

var configMapRules = []*validators.Rule{ruleSyntax, ruleKind}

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

// entry is the place of a value in a ConfigMap.
type entry struct {
	section, key string
}

// claimant is a value that claims to be a gardenlet configuration.
type claimant struct {
	// document is JSON, unless there is a fault.
	document []byte
	fault    error
	// notText is set for a configuration written as an object, not as a string.
	notText bool
}

func (c check) configMap() error {
	claimants, err := claimantsIn(c.Object)
	if err != nil {
		return err
	}
	if len(claimants) == 0 {
		return validators.ErrSkip
	}
	var before map[entry]claimant
	if c.Operation == validators.Update {
		if before, err = claimantsIn(c.OldObject); err != nil {
			return fmt.Errorf("oldObject: %w", err)
		}
	}
	var failures []string
	for place, value := range claimants {
		if err := c.configMapValue(field.NewPath(place.section).Key(place.key), value, before[place]); err != nil {
			failures = append(failures, err.Error())
		}
	}
	if len(failures) > 0 {
		return errors.New(slices.Min(failures))
	}
	return nil
}

func (c check) configMapValue(at *field.Path, value, before claimant) error {
	switch {
	case value.notText:
		c.WrongType(at, "must be a string, not an object; in YAML, put | after the key")
		return nil
	case value.fault != nil:
		c.Invalid(ruleSyntax, at, "claims to be a %s, but %v", configurationKind, value.fault)
		return nil
	}
	cfg, err := c.decodeEmbedded(at, value.document)
	if cfg == nil || err != nil {
		return err
	}
	var old *config.GardenletConfiguration
	if before.document != nil {
		old = decodeOldEmbedded(before.document)
	}
	// Only a Seed that exists has immutable fields. Otherwise a mistake could not be mended.
	if old != nil && !c.couldHaveRegistered(old.SeedConfig, cfg.SeedConfig) {
		old = nil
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

func claimantsIn(configMap []byte) (map[entry]claimant, error) {
	var values configMapValues
	if _, err := decode.Into(configMap, &values, decode.Options{}); err != nil {
		return nil, err
	}
	claimants := map[entry]claimant{}
	for key, value := range values.Data {
		var text string
		if decode.Plain(value, &text) != nil {
			if typeOf(value).Kind == configurationKind {
				claimants[entry{"data", key}] = claimant{notText: true}
			}
		} else if found, claims := readClaimant([]byte(text)); claims {
			claimants[entry{"data", key}] = found
		}
	}
	for key, value := range values.BinaryData {
		var content []byte
		if decode.Plain(value, &content) == nil {
			if found, claims := readClaimant(content); claims {
				claimants[entry{"binaryData", key}] = found
			}
		}
	}
	return claimants, nil
}

func readClaimant(text []byte) (found claimant, claims bool) {
	if !bytes.Contains(text, []byte(configurationKind)) {
		return claimant{}, false
	}
	document, fault := toJSON(text)
	if fault != nil {
		return claimant{fault: fault}, looksLikeConfiguration(string(text))
	}
	declared := typeOf(document)
	return claimant{document: document}, declared.Kind == configurationKind || strings.HasPrefix(declared.APIVersion, config.GroupName+"/")
}

// toJSON reads text as a gardenlet does: as JSON if it starts with a brace, and
// otherwise as YAML, of which only the first document counts.
func toJSON(text []byte) ([]byte, error) {
	if utilyaml.IsJSONBuffer(text) {
		var syntax *json.SyntaxError
		if errors.As(json.Unmarshal(text, &json.RawMessage{}), &syntax) {
			return nil, fmt.Errorf("it starts with a brace and is not valid JSON at line %d", 1+bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")))
		}
		return text, nil
	}
	document, err := yaml.YAMLToJSON(text)
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "yaml: line "):
		return nil, fmt.Errorf("it is not valid YAML at %s", strings.TrimPrefix(err.Error(), "yaml: "))
	case err != nil:
		// The parser's other errors quote the text, which may hold a secret.
		return nil, errors.New("it is not valid YAML; check its first line, anchors, tags and encoding")
	case !utilyaml.IsJSONBuffer(document):
		return nil, errors.New("its first YAML document is not a mapping")
	}
	return document, nil
}

var (
	startsLikeYAML = regexp.MustCompile(`^(apiVersion|kind|["']?\w+["']?\s*:)`)
	typeLine       = regexp.MustCompile(`^["']?(kind["']?\s*:\s*["']?` + configurationKind + `|apiVersion["']?\s*:\s*["']?` + regexp.QuoteMeta(config.GroupName) + `)\b`)
	firstKind      = regexp.MustCompile(`\bkind["']?\s*:\s*["']?(Gardenlet\w*|ManagedSeed\w*)`)
)

// looksLikeConfiguration tells a broken configuration from a script, a manual or a
// template that only has one somewhere inside.
func looksLikeConfiguration(text string) bool {
	indent := -1
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		content := strings.TrimSpace(line)
		if content == "" || content[0] == '#' || strings.HasPrefix(content, "---") {
			continue
		}
		if strings.HasPrefix(content, "```") {
			return false
		}
		depth := strings.Index(line, content)
		if indent < 0 {
			if content[0] == '{' && !strings.HasPrefix(content, "{{") {
				kind := firstKind.FindStringSubmatch(text)
				return kind != nil && kind[1] == configurationKind
			}
			if !startsLikeYAML.MatchString(content) {
				return false
			}
			indent = depth
		}
		if depth <= indent && typeLine.MatchString(content) {
			return true
		}
	}
	return false
}
