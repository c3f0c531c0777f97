package customresource

import (
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

var ruleChangedDefault = &validators.Rule{
	ID:      "customresource/changed-default",
	Summary: "The candidate CRD has the defaults of the installed one.",
	Why:     "The API server fills in defaults whenever it reads an object, so a new one reaches stored objects without any write.",
	Warning: true,
	Refuses: candidateExample("spec.versions[0].schema.openAPIV3Schema.properties.partitions.default: 3",
		"spec.versions[0].schema.openAPIV3Schema.properties[partitions].default"),
	Accepts: candidateExample("spec.versions[0].schema.openAPIV3Schema.properties.partitions.maximum: 9", ""),
}

// changedDefaults compares each version with itself, and the storage version with today's.
func changedDefaults(c *validators.Check, candidate, installed *apiextensionsv1.CustomResourceDefinition) {
	converts := candidate.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
	for i, version := range candidate.Spec.Versions {
		for _, old := range installed.Spec.Versions {
			if version.Schema == nil || old.Schema == nil || version.Name != old.Name && (converts || !version.Storage || !old.Storage) {
				continue
			}
			d := defaults{Check: c, version: version.Name}
			if old.Name != version.Name {
				d.since = " in " + old.Name
			}
			at := field.NewPath("spec", "versions").Index(i).Child("schema", "openAPIV3Schema")
			d.compare(version.Schema.OpenAPIV3Schema, old.Schema.OpenAPIV3Schema, at, nil)
		}
	}
}

type defaults struct {
	*validators.Check
	version, since string
}

// compare takes two schemas of the value at inObject. It does not enter a field that is
// new, which no object has yet.
func (d defaults) compare(schema, old *apiextensionsv1.JSONSchemaProps, at, inObject *field.Path) {
	if schema == nil {
		return
	}
	d.StopIfLate()
	if now, before := defaultOf(schema), defaultOf(old); !reflect.DeepEqual(now, before) {
		d.About(inObject.String()).Invalid(ruleChangedDefault, at.Child("default"), "the default in %s becomes %s, and was %s%s",
			d.version, inWords(now), inWords(before), d.since)
	}
	if old == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		var before *apiextensionsv1.JSONSchemaProps
		if property, existed := old.Properties[name]; existed {
			before = &property
		}
		d.compare(new(schema.Properties[name]), before, at.Child("properties").Key(name), fieldpath.Member(inObject, name))
	}
	if schema.Items != nil && old.Items != nil {
		d.compare(schema.Items.Schema, old.Items.Schema, at.Child("items"), inObject.Key("*"))
	}
	if schema.AdditionalProperties != nil && old.AdditionalProperties != nil {
		d.compare(schema.AdditionalProperties.Schema, old.AdditionalProperties.Schema, at.Child("additionalProperties"), inObject.Key("*"))
	}
}

func defaultOf(schema *apiextensionsv1.JSONSchemaProps) (value any) {
	if schema != nil && schema.Default != nil {
		_ = utiljson.Unmarshal(schema.Default.Raw, &value) // It was decoded before.
	}
	return value
}

func inWords(value any) string {
	if value == nil {
		return "none"
	}
	text, _ := utiljson.Marshal(value) // It came from JSON.
	return string(text)
}
