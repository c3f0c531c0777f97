package knative

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
)

var fieldRules = []*validators.Rule{unsupportedFieldRule, featureFlagRule}

var unsupportedFieldRule = &validators.Rule{
	ID:      "knative/unsupported-field",
	Summary: "The Pod sets no field that Knative refuses under every flag.",
	Why:     "Knative takes a subset of a PodSpec. An empty list or object counts as set.",
	Refuses: []example{
		set(inPod+".restartPolicy", "Always"),
		set(inApp+".lifecycle", "{preStop: {sleep: {seconds: 5}}}"),
		set(inApp+".securityContext.privileged", "true"),
		volumeOf("nfs: {server: files, path: /}", ".nfs"),
	},
	Accepts: []example{set(inPod+".automountServiceAccountToken", "false")},
}

var featureFlagRule = &validators.Rule{
	ID:      "knative/feature-flag",
	Summary: "The Pod uses no feature whose flag in config-features is off.",
	Why:     "The finding names the flag. Set the features parameter to see what a change of flags would break.",
	Refuses: []example{
		set(inPod+".nodeSelector", "{tier: fast}"),
		given("features: {multi-container: disabled}", example{Change: addSidecar, Field: inPod + ".containers"}),
		after(addSidecar, set(inSidecar+".livenessProbe", "{tcpSocket: {port: 9000}}")),
		enabling(claimFlag, volumeOf("persistentVolumeClaim: {claimName: data}", ".persistentVolumeClaim.readOnly")),
	},
	Accepts: []example{enabling(nodeSelectorFlag, set(inPod+".nodeSelector", "{tier: fast}"))},
}

// typeEntry is one row of allowedFields.
type typeEntry struct {
	of    reflect.Type
	open  []string
	gated gates
}

func only[T any](open string, gated gates) typeEntry {
	return typeEntry{reflect.TypeFor[T](), strings.Fields(open), gated}
}

func all[T any]() typeEntry {
	return typeEntry{of: reflect.TypeFor[T](), open: decode.FieldsOf(reflect.TypeFor[T]()).Names}
}

// watchedField is one that may be refused, or that may hold one.
type watchedField struct {
	name  string
	index []int
	open  bool
	// gate is nil for a field that is open or never allowed.
	gate *gate
	// restricted says that the field's type, or that of its items, has an entry.
	restricted bool
}

func compileFields(entries ...typeEntry) map[reflect.Type][]watchedField {
	compiled := map[reflect.Type][]watchedField{}
	for _, entry := range entries {
		compiled[entry.of] = nil
	}
	for _, entry := range entries {
		for _, f := range reflect.VisibleFields(entry.of) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if name == "" {
				continue
			}
			watched := watchedField{name: name, index: f.Index, open: slices.Contains(entry.open, name)}
			if gate, gated := entry.gated[name]; gated {
				watched.gate = &gate
			}
			if kind := f.Type.Kind(); kind == reflect.Pointer || kind == reflect.Slice {
				f.Type = f.Type.Elem()
			}
			_, watched.restricted = compiled[f.Type]
			if !watched.open || watched.restricted {
				compiled[entry.of] = append(compiled[entry.of], watched)
			}
		}
	}
	return compiled
}

// onlyAllowedFields walks a value whose type, or whose items' type, is in allowedFields.
func (c *check) onlyAllowedFields(at *field.Path, value reflect.Value) {
	if value = reflect.Indirect(value); value.Kind() == reflect.Slice {
		for i := range value.Len() {
			c.onlyAllowedFields(at.Index(i), value.Index(i))
		}
		return
	}
	for _, f := range allowedFields[value.Type()] {
		member := value.FieldByIndex(f.index)
		switch {
		case member.IsZero():
			continue
		case f.gate != nil:
			c.passGate(at.Child(f.name), f.gate, member)
		case !f.open:
			c.Forbidden(unsupportedFieldRule, at.Child(f.name), "Knative does not support this field; remove it")
			continue
		}
		if f.restricted {
			c.onlyAllowedFields(at.Child(f.name), member)
		}
	}
}

func (c *check) passGate(at *field.Path, g *gate, value reflect.Value) {
	switch {
	case g.onlyFalse:
		if value.Elem().Bool() {
			c.Forbidden(unsupportedFieldRule, at, "Knative only supports false here; set that or remove the field")
		}
	case g.secureDefault != nil && c.features.isOn(secureDefaultsFlag) && g.secureDefault(value):
	case g.emptyWhenAllowed && c.features.states[g.flag] == allowed && value.Len() == 0:
	default:
		c.needsFlag(at, g.flag, "this field")
	}
}

// needsFlag refuses a feature unless its flag is on, and says whether it is.
func (c *check) needsFlag(at *field.Path, name flag, feature string) bool {
	if c.features.isOn(name) {
		return true
	}
	hint := ""
	if entry, found := c.features.misspelt[name]; found {
		hint = "; Knative ignores its entry " + entry
	}
	c.Forbidden(featureFlagRule, at, "%s needs %s: enabled in %s%s", feature, name, FeaturesConfigMap, hint)
	return false
}
