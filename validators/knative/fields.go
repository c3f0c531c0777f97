package knative

import (
	"reflect"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var fieldRules = []*validators.Rule{ruleUnsupportedField, ruleFeatureFlag}

var ruleUnsupportedField = &validators.Rule{
	ID:      "knative/unsupported-field",
	Summary: "The Pod sets no field that Knative refuses under every flag.",
	Why:     "Knative takes a subset of a PodSpec. An empty list or object counts as set.",
	Refuses: []validators.Example{
		{Change: inPod + ".restartPolicy: Always", Field: inPod + ".restartPolicy"},
		{Change: inApp + ".lifecycle: {preStop: {sleep: {seconds: 5}}}", Field: inApp + ".lifecycle"},
		{Change: inApp + ".securityContext.privileged: true", Field: inApp + ".securityContext.privileged"},
		{Before: addVolume, Change: inVolume + ": {name: data, nfs: {server: files, path: /}}", Field: inVolume + ".nfs"},
	},
	Accepts: []validators.Example{{Change: inPod + ".automountServiceAccountToken: false"}},
}

var ruleFeatureFlag = &validators.Rule{
	ID:      "knative/feature-flag",
	Summary: "The Pod uses no feature whose flag in config-features is off.",
	Why:     "Remove the field, or ask the cluster's operator to enable the flag that the finding names.",
	Refuses: []validators.Example{
		{Change: inPod + ".nodeSelector: {tier: fast}", Field: inPod + ".nodeSelector"},
		{Parameters: "features: {multi-container: disabled}", Change: addSidecar, Field: inPod + ".containers"},
		{Before: addSidecar, Change: inSidecar + ".livenessProbe: {tcpSocket: {port: 9000}}", Field: inSidecar + ".livenessProbe"},
		{
			Parameters: "features: {kubernetes.podspec-persistent-volume-claim: enabled}", Before: addVolume,
			Change: inVolume + ": {name: data, persistentVolumeClaim: {claimName: data}}", Field: inVolume + ".persistentVolumeClaim.readOnly",
		},
	},
	Accepts: []validators.Example{{Parameters: "features: {kubernetes.podspec-nodeselector: enabled}", Change: inPod + ".nodeSelector: {tier: fast}"}},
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
func (c *check) onlyAllowedFields(at fields.Field, value reflect.Value) {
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
			at.Child(f.name).Under(ruleUnsupportedField).Forbidden("Knative does not support this field; remove it")
			continue
		}
		if f.restricted {
			c.onlyAllowedFields(at.Child(f.name), member)
		}
	}
}

func (c *check) passGate(at fields.Field, g *gate, value reflect.Value) {
	switch {
	case g.onlyFalse:
		if value.Elem().Bool() {
			at.Under(ruleUnsupportedField).Forbidden("Knative only supports false here; set that or remove the field")
		}
	case g.secureDefault != nil && c.features.isOn(secureDefaultsFlag) && g.secureDefault(value):
	case g.emptyWhenAllowed && c.features.states[g.flag] == allowed && value.Len() == 0:
	default:
		c.needsFlag(at, g.flag, "this field", "remove it")
	}
}

// needsFlag refuses a feature unless its flag is on.
func (c *check) needsFlag(at fields.Field, name flag, feature, remedy string) {
	if c.features.isOn(name) {
		return
	}
	hint := ""
	if entry, found := c.features.misspelt[name]; found {
		hint = "; Knative ignores its entry " + entry
	}
	at.Under(ruleFeatureFlag).Forbidden("%s needs %s: enabled in %s%s; %s, or ask the cluster's operator", feature, name, FeaturesConfigMap, hint, remedy)
}
