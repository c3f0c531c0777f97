// Package vars fills in ${NAME} as Flux does after it has built a kustomization.
package vars

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

const (
	namePattern = `[A-Za-z_]\w*`
	// longestReference bounds what one expression can expand to.
	longestReference = 1 << 10
)

// reference is ${NAME}, perhaps with an operator whose argument has more of them. With $$ it is escaped.
var reference = regexp.MustCompile(`\$?\$\{#?(` + namePattern + `)([-:=+?#%/^,]([^{}]|\$\{[^{}]*\})*)?\}`)

func isEscaped(match string) bool { return strings.HasPrefix(match, "$$") }

// Values are variables by name.
type Values map[string]string

// MayBeIn says whether an object has what looks like a variable, and lets Flux fill it in.
func MayBeIn(d *input.Document) bool {
	if !bytes.Contains(d.JSON, []byte("${")) {
		return false
	}
	const optOut = "[kustomize.toolkit.fluxcd.io/substitute]"
	return d.Resolve("metadata.labels"+optOut).Value != "disabled" && d.Resolve("metadata.annotations"+optOut).Value != "disabled"
}

// Fill replaces the variables that have a value or a default. The others stay, where
// Flux would leave nothing, so that a finding can name them.
func (v Values) Fill(d *input.Document) {
	if !MayBeIn(d) {
		return
	}
	filled, err := v.fill(d.JSON)
	if err != nil {
		d.JSON, d.Fault = nil, fmt.Errorf("with the values of --vars filled in: %w", err)
		return
	}
	written := *d
	d.Unfilled = &written
	d.SetJSON(filled)
}

// fill goes through YAML as Flux does, so that a value which reads as a number becomes one.
func (v Values) fill(object []byte) ([]byte, error) {
	text, err := yaml.JSONToYAML(object)
	if err != nil {
		return nil, errors.New("the object cannot be written as YAML")
	}
	lookUp := func(name string) (string, bool) {
		value, isSet := v[name]
		return value, isSet
	}
	size := len(text)
	filled := reference.ReplaceAllStringFunc(string(text), func(match string) string {
		if size > yamljson.MaxBytes || len(match) > longestReference {
			return match
		}
		value, err := evaluate(match, lookUp)
		if err != nil {
			return match
		}
		size += len(value) - len(match)
		return value
	})
	if size > yamljson.MaxBytes {
		return nil, fmt.Errorf("the object has more than the limit of %d MiB", yamljson.MaxBytes>>20)
	}
	converted, err := yamljson.Convert(context.Background(), []byte(filled), yamljson.Options{LastKeyWins: true})
	return converted.JSON, err
}

func evaluate(text string, lookUp func(string) (string, bool)) (value string, err error) {
	defer func() {
		// The library indexes with the offsets that it is given.
		if recover() != nil {
			err = errors.New("the expression cannot be evaluated")
		}
	}()
	return envsubst.Eval(text, lookUp)
}

// First is the name of the first variable in a value, or "". A script has none.
func First(key, value string) string {
	if isScript(key, value) {
		return ""
	}
	for _, match := range reference.FindAllStringSubmatch(value, -1) {
		if !isEscaped(match[0]) {
			return match[1]
		}
	}
	return ""
}

// isScript takes the key that a value, or its list, stands under.
func isScript(key, value string) bool {
	return key == "command" || key == "args" || key == "script" || strings.Contains(strings.TrimSpace(value), "\n")
}

// AsWord puts the same word in the place of each variable.
func AsWord(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if isEscaped(match) {
			return match
		}
		return "word"
	})
}

// AsWords is AsWord for the keys and values of an object, other than scripts.
func AsWords(object json.RawMessage) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	var tree any
	if decoder.Decode(&tree) != nil {
		return object
	}
	// What was just decoded can be encoded.
	replaced, _ := json.Marshal(withWords("", tree))
	return replaced
}

func withWords(key string, node any) any {
	switch node := node.(type) {
	case map[string]any:
		replaced := make(map[string]any, len(node))
		for name, value := range node {
			replaced[AsWord(name)] = withWords(name, value)
		}
		return replaced
	case []any:
		for i, item := range node {
			node[i] = withWords(key, item)
		}
	case string:
		if !isScript(key, node) {
			return AsWord(node)
		}
	}
	return node
}
