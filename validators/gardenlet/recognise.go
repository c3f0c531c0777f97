package gardenlet

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

// configurationIn returns the configuration that a ConfigMap's value is, as JSON, or the
// fault of one that cannot be read. For any other text it returns neither.
func configurationIn(text string, read func(string) (json.RawMessage, error)) (document []byte, fault error) {
	if !strings.Contains(text, configurationKind) {
		return nil, nil
	}
	document, fault = readAsGardenlet(text, read)
	if fault != nil && looksLikeConfiguration(text) {
		return nil, fault
	}
	if declared := typeOf(document); declared.Kind == configurationKind || strings.HasPrefix(declared.APIVersion, config.GroupName+"/") {
		return document, nil
	}
	return nil, nil
}

// readAsGardenlet takes text that starts with a brace for JSON, and other text for YAML.
func readAsGardenlet(text string, read func(string) (json.RawMessage, error)) ([]byte, error) {
	var syntax *json.SyntaxError
	if strings.HasPrefix(strings.TrimSpace(text), "{") && errors.As(json.Unmarshal([]byte(text), &json.RawMessage{}), &syntax) {
		return nil, fmt.Errorf("it starts with a brace and is not valid JSON at line %d", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"))
	}
	document, err := read(text)
	if malformed, is := errors.AsType[*yamljson.Error](err); is {
		return nil, fmt.Errorf("it cannot be read at line %d: %w", malformed.Line, err)
	}
	if err == nil && !utilyaml.IsJSONBuffer(document) {
		return nil, errors.New("its first YAML document is not a mapping")
	}
	return document, err
}

// typeOf returns what it can read. Decoding the whole document reports the rest.
func typeOf(document []byte) metav1.TypeMeta {
	var declared metav1.TypeMeta
	if _, err := decode.Into(document, &declared, decode.Options{}); err != nil {
		return metav1.TypeMeta{}
	}
	return declared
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
