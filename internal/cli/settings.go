package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// parameterValues gathers --set flags. Values stay text, so that 1.30 is not 1.3.
type parameterValues struct {
	all    map[string]json.RawMessage
	maps   map[string]map[string]json.RawMessage
	exempt []string
	owners []string
}

func (v *parameterValues) set(name string, value json.RawMessage) {
	if v.all == nil {
		v.all, v.maps = map[string]json.RawMessage{}, map[string]map[string]json.RawMessage{}
	}
	v.all[name] = value
}

func (v *parameterValues) setText(name, text string) { v.set(name, mustMarshal(text)) }

// add returns the validator that owns the setting, or "" for a common one.
func (v *parameterValues) add(setting string, set *validators.Set) (owner string, err error) {
	path, value, hasValue := strings.Cut(setting, "=")
	switch {
	case !hasValue || value == "" && slices.Contains(commonParameters, path):
		return "", errors.New("use KEY=VALUE")
	case path == "exempt":
		// Lists may be written as for Helm, or as in YAML or JSON.
		v.exempt = append(v.exempt, strings.FieldsFunc(strings.Trim(value, "{}[]"), func(r rune) bool { return strings.ContainsRune(`, "'`, r) })...)
		v.set(path, mustMarshal(v.exempt))
		return "", nil
	case slices.Contains(commonParameters, path):
		v.setText(path, value)
		return "", nil
	}

	owner, name, key, err := findParameter(path, set)
	if err != nil {
		return "", err
	}
	v.owners = append(v.owners, owner)
	if key == "" {
		v.setText(name, value)
		return owner, nil
	}
	encoded := mustMarshal(value)
	if name == "featureGates" {
		enabled, err := strconv.ParseBool(value)
		if err != nil {
			return "", errors.New("a feature gate is true or false")
		}
		encoded = mustMarshal(enabled)
	}
	if v.maps[name] == nil {
		v.set(name, nil)
		v.maps[name] = map[string]json.RawMessage{}
	}
	v.maps[name][key] = encoded
	v.set(name, mustMarshal(v.maps[name]))
	return owner, nil
}

// findParameter splits VALIDATOR.PARAMETER[.KEY]. The validator may be left out.
func findParameter(path string, set *validators.Set) (owner, name, key string, err error) {
	for _, d := range set.Describe() {
		name, key, _ = strings.Cut(strings.TrimPrefix(path, d.Name+"."), ".")
		if slices.Contains(d.Parameters, name) {
			return d.Name, name, key, nil
		}
	}
	parts := strings.SplitN(path, ".", 3)
	unknown := strings.Join(parts[:min(len(parts), 2)], ".")
	return "", "", "", fmt.Errorf("unknown parameter %q; %s", unknown, suggest.Choice(unknown, settingKeys(set)))
}

func mustMarshal[T string | bool | []string | map[string]json.RawMessage](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}
