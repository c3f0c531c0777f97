package knative

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var projectionRules = []*validators.Rule{projectionRule, volumeItemRule, volumeFileRule}

var projectionRule = &validators.Rule{
	ID:      "knative/projection",
	Summary: "Each source of a projected volume is exactly one named ConfigMap or Secret, a token with a path, or the downward API.",
	Refuses: []example{
		volumeOf("projected: {sources: [{}]}", ".projected.sources[0]"),
		volumeOf("projected: {sources: [{secret: {}}]}", ".projected.sources[0].secret.name"),
	},
	Accepts: []example{volumeOf("projected: {sources: [{secret: {name: db}}, {serviceAccountToken: {path: token}}]}")},
}

var volumeItemRule = &validators.Rule{
	ID:      "knative/volume-item",
	Summary: "Each item of a volume has a path, and a key or one downward API reference.",
	Refuses: []example{
		volumeOf("configMap: {name: basket, items: [{key: settings}]}", ".configMap.items[0].path"),
		volumeOf("projected: {sources: [{downwardAPI: {items: [{path: name}]}}]}", ".projected.sources[0].downwardAPI.items[0]"),
	},
	Accepts: []example{volumeOf("configMap: {name: basket, items: [{key: settings, path: settings.json}]}")},
}

var volumeFileRule = &validators.Rule{
	ID:      "knative/volume-file",
	Summary: "Paths inside a volume stay inside it, file modes are at most 0777, and a token lasts at least ten minutes.",
	Why:     "A mode of 644 without its leading zero is decimal, and out of range.",
	Profile: validators.Recommended,
	Refuses: []example{
		volumeOf("secret: {secretName: db, defaultMode: 644}", ".secret.defaultMode"),
		volumeOf("secret: {secretName: db, items: [{key: key, path: /etc/key}]}", ".secret.items[0].path"),
		volumeOf("projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 60}}]}", ".projected.sources[0].serviceAccountToken.expirationSeconds"),
		after(addVolume, set(inMount+".subPath", "../other")),
	},
	Accepts: []example{volumeOf("secret: {secretName: db, defaultMode: 420, items: [{key: key, path: db/key}]}")},
}

// fileSources judges the sources that turn objects into files.
func (c *check) fileSources(volumeAt *field.Path, v *corev1.Volume) {
	if source := v.ConfigMap; source != nil {
		at := volumeAt.Child("configMap")
		c.present(volumeReferenceRule, at, "name", source.Name)
		c.fileMode(at, "defaultMode", source.DefaultMode)
		c.keyItems(at, source.Items)
	}
	if source := v.Secret; source != nil {
		at := volumeAt.Child("secret")
		c.present(volumeReferenceRule, at, "secretName", source.SecretName)
		c.fileMode(at, "defaultMode", source.DefaultMode)
		c.keyItems(at, source.Items)
	}
	if source := v.Projected; source != nil {
		at := volumeAt.Child("projected")
		c.fileMode(at, "defaultMode", source.DefaultMode)
		for i := range source.Sources {
			c.projection(at.Child("sources").Index(i), &source.Sources[i])
		}
	}
}

func (c *check) projection(at *field.Path, p *corev1.VolumeProjection) {
	c.exactlyOne(projectionRule, at,
		member{"configMap", p.ConfigMap != nil}, member{"secret", p.Secret != nil},
		member{"serviceAccountToken", p.ServiceAccountToken != nil}, member{"downwardAPI", p.DownwardAPI != nil})
	if p.ConfigMap != nil {
		c.present(projectionRule, at.Child("configMap"), "name", p.ConfigMap.Name)
		c.keyItems(at.Child("configMap"), p.ConfigMap.Items)
	}
	if p.Secret != nil {
		c.present(projectionRule, at.Child("secret"), "name", p.Secret.Name)
		c.keyItems(at.Child("secret"), p.Secret.Items)
	}
	if token := p.ServiceAccountToken; token != nil {
		at := at.Child("serviceAccountToken")
		c.present(projectionRule, at, "path", token.Path)
		c.innerPath(at, "path", token.Path)
		if token.ExpirationSeconds != nil {
			within(c, volumeFileRule, at, "expirationSeconds", *token.ExpirationSeconds, 600, 1<<32)
		}
	}
	if p.DownwardAPI != nil {
		c.newerSource(at.Child("downwardAPI"))
		c.downwardItems(at.Child("downwardAPI", "items"), p.DownwardAPI.Items)
	}
}

func (c *check) keyItems(source *field.Path, items []corev1.KeyToPath) {
	for i, item := range items {
		at := source.Child("items").Index(i)
		c.present(volumeItemRule, at, "key", item.Key)
		c.file(at, item.Path, item.Mode)
	}
}

func (c *check) downwardItems(listAt *field.Path, items []corev1.DownwardAPIVolumeFile) {
	if items != nil && len(items) == 0 {
		c.Forbidden(volumeItemRule, listAt, "Knative refuses an empty list here; add an item or remove the field")
	}
	for i, item := range items {
		at := listAt.Index(i)
		c.exactlyOne(volumeItemRule, at, member{"fieldRef", item.FieldRef != nil}, member{"resourceFieldRef", item.ResourceFieldRef != nil})
		c.file(at, item.Path, item.Mode)
	}
}

func (c *check) file(at *field.Path, path string, mode *int32) {
	c.present(volumeItemRule, at, "path", path)
	c.innerPath(at, "path", path)
	c.fileMode(at, "mode", mode)
}

func (c *check) innerPath(parent *field.Path, name, path string) {
	if strings.HasPrefix(path, "/") || (strings.Contains(path, "..") && slices.Contains(strings.Split(path, "/"), "..")) {
		c.Invalid(volumeFileRule, parent.Child(name), "must be a relative path without ..")
	}
}

func (c *check) fileMode(parent *field.Path, name string, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		c.Invalid(volumeFileRule, parent.Child(name), "must be from 0 to 511, which is 0777 in octal")
	}
}
