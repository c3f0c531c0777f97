package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// settable is a parameter as --set knows it.
type settable struct {
	validators.Parameter
	// owner is the validator's name, and empty for a common parameter.
	owner string
}

func settables(set *validators.Set) []settable {
	var all []settable
	for _, parameter := range validators.CommonParameters() {
		// Waivers have flags of their own.
		if parameter.Name != "waivers" {
			all = append(all, settable{Parameter: parameter})
		}
	}
	for _, d := range set.Describe() {
		for _, name := range d.Parameters {
			// One that is only named has no type, and takes text or a map of text.
			parameter := validators.Parameter{Name: name}
			if i := slices.Index(d.TypedParameters.Names(), name); i >= 0 {
				parameter = d.TypedParameters[i]
			}
			all = append(all, settable{parameter, d.Name})
		}
	}
	return all
}

func (s settable) fullName() string { return strings.TrimPrefix(s.owner+"."+s.Name, ".") }

func (s settable) isMap() bool {
	return s.Type == validators.TextMapParameter || s.Type == validators.BooleanMapParameter
}

// findSettable reads [VALIDATOR.]PARAMETER[.KEY]. Of validators that share a parameter, it prefers the one asked.
func findSettable(path string, all []settable, asked string) (found settable, key string, err error) {
	var names []string
	for _, s := range all {
		names = append(names, s.fullName())
		name, rest, _ := strings.Cut(strings.TrimPrefix(path, s.owner+"."), ".")
		if name == s.Name && (found.Name == "" || s.owner == asked) {
			found, key = s, rest
		}
	}
	if found.Name != "" {
		return found, key, nil
	}
	parts := strings.SplitN(path, ".", 3)
	unknown := strings.Join(parts[:min(len(parts), 2)], ".")
	return found, "", fmt.Errorf("unknown parameter %q; %s", unknown, suggest.Choice(unknown, names))
}

// parameterValues gathers --set flags, as JSON by name. A parameter's type decides how
// its value is read, so that the text 1.30 is not the number 1.3.
type parameterValues map[string]json.RawMessage

// add returns the validator that owns the setting, or "" for a common one.
func (values parameterValues) add(setting string, all []settable, asked string) (owner string, err error) {
	path, text, hasValue := strings.Cut(setting, "=")
	s, key, err := findSettable(path, all, asked)
	switch {
	case !hasValue || err == nil && s.owner == "" && text == "":
		return "", errors.New("use KEY=VALUE")
	case err != nil:
		return "", err
	case s.owner != "" && asked != "" && s.owner != asked:
		return "", fmt.Errorf("it has no effect with --validator %s", asked)
	case key == "" && s.isMap():
		return "", fmt.Errorf("%s is a map; use %[1]s.KEY=VALUE", s.fullName())
	case key != "" && !s.isMap() && s.Type != "":
		return "", fmt.Errorf("%s has no keys; use %[1]s=VALUE", s.fullName())
	}
	value, err := s.read(text, values[s.Name])
	if err != nil {
		return "", err
	}
	if key != "" {
		entries := parameterValues{}
		// There may be no earlier entries.
		_ = json.Unmarshal(values[s.Name], &entries)
		entries[key] = value
		value = mustMarshal(entries)
	}
	values[s.Name] = value
	return s.owner, nil
}

// read gives the value of a parameter or of one of its keys. A list grows by each flag.
func (s settable) read(text string, earlier json.RawMessage) (json.RawMessage, error) {
	switch s.Type {
	case validators.IntegerParameter:
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, errors.New("the value must be a whole number")
		}
		return mustMarshal(number), nil
	case validators.BooleanParameter, validators.BooleanMapParameter:
		enabled, err := strconv.ParseBool(text)
		if err != nil {
			return nil, errors.New("the value must be true or false")
		}
		return mustMarshal(enabled), nil
	case validators.TextListParameter:
		items := []string{}
		// There may be no earlier items.
		_ = json.Unmarshal(earlier, &items)
		return mustMarshal(append(items, s.listItems(text)...)), nil
	case validators.ObjectListParameter:
		var items, added []json.RawMessage
		_ = json.Unmarshal(earlier, &items)
		list, err := yamljson.Convert(context.Background(), []byte(text), yamljson.Options{})
		if err != nil || json.Unmarshal(list.JSON, &added) != nil {
			return nil, fmt.Errorf("the value must be a list such as [{KEY: VALUE}], with keys from %s", strings.Join(s.Fields.Names(), ", "))
		}
		return json.Marshal(append(items, added...))
	default:
		return mustMarshal(text), nil
	}
}

// listItems reads a list that is written as for Helm, or as in YAML or JSON.
func (s settable) listItems(text string) []string {
	if s.Name == "exempt" {
		// No rule ID has a space.
		text = strings.ReplaceAll(text, " ", ",")
	}
	var items []string
	for item := range strings.SplitSeq(strings.Trim(text, "{}[]"), ",") {
		if item = strings.Trim(item, ` "'`); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func mustMarshal[T string | bool | int64 | []string | parameterValues](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}
