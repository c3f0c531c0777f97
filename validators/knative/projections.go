package knative

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var projectionRules = []*validators.Rule{ruleProjection, ruleVolumeItem, ruleVolumeFile}

var ruleProjection = &validators.Rule{
	ID:      "knative/projection",
	Summary: "Each source of a projected volume is exactly one named ConfigMap or Secret, a token with a path, or the downward API.",
	Refuses: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, projected: {sources: [{}]}}", Field: inVolume + ".projected.sources[0]"},
		{Before: addVolume, Change: inVolume + ": {name: data, projected: {sources: [{secret: {}}]}}", Field: inVolume + ".projected.sources[0].secret.name"},
	},
	Accepts: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, projected: {sources: [{secret: {name: db}}, {serviceAccountToken: {path: token}}]}}"},
	},
}

var ruleVolumeItem = &validators.Rule{
	ID:      "knative/volume-item",
	Summary: "Each item of a volume has a path, and a key or one downward API reference.",
	Refuses: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, configMap: {name: basket, items: [{key: settings}]}}", Field: inVolume + ".configMap.items[0].path"},
		{
			Before: addVolume,
			Change: inVolume + ": {name: data, projected: {sources: [{downwardAPI: {items: [{path: name}]}}]}}", Field: inVolume + ".projected.sources[0].downwardAPI.items[0]",
		},
	},
	Accepts: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, configMap: {name: basket, items: [{key: settings, path: settings.json}]}}"},
	},
}

var ruleVolumeFile = &validators.Rule{
	ID:      "knative/volume-file",
	Summary: "Paths inside a volume stay inside it, file modes are at most 0777, and a token lasts at least ten minutes.",
	Why:     "A mode of 644 without its leading zero is decimal, and out of range.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, secret: {secretName: db, defaultMode: 644}}", Field: inVolume + ".secret.defaultMode"},
		{Before: addVolume, Change: inVolume + ": {name: data, secret: {secretName: db, items: [{key: key, path: /etc/key}]}}", Field: inVolume + ".secret.items[0].path"},
		{
			Before: addVolume,
			Change: inVolume + ": {name: data, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 60}}]}}", Field: inVolume + ".projected.sources[0].serviceAccountToken.expirationSeconds",
		},
		{Before: addVolume, Change: inMount + ".subPath: ../other", Field: inMount + ".subPath"},
	},
	Accepts: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, secret: {secretName: db, defaultMode: 420, items: [{key: key, path: db/key}]}}"},
	},
}

// checkFileSources judges the sources that turn objects into files.
func checkFileSources(volumeAt fields.Field, v *corev1.Volume) {
	if source := v.ConfigMap; source != nil {
		at := volumeAt.Under(ruleVolumeReference).Child("configMap")
		fields.Present(at.Child("name"), source.Name)
		checkFileMode(at.Child("defaultMode"), source.DefaultMode)
		checkKeyItems(at.Child("items"), source.Items)
	}
	if source := v.Secret; source != nil {
		at := volumeAt.Under(ruleVolumeReference).Child("secret")
		fields.Present(at.Child("secretName"), source.SecretName)
		checkFileMode(at.Child("defaultMode"), source.DefaultMode)
		checkKeyItems(at.Child("items"), source.Items)
	}
	if source := v.Projected; source != nil {
		at := volumeAt.Under(ruleProjection).Child("projected")
		checkFileMode(at.Child("defaultMode"), source.DefaultMode)
		for i := range source.Sources {
			checkProjection(at.Child("sources").Index(i), &source.Sources[i])
		}
	}
}

func checkProjection(at fields.Field, p *corev1.VolumeProjection) {
	fields.ExactlyOne(at,
		fields.Chosen("configMap", p.ConfigMap != nil), fields.Chosen("secret", p.Secret != nil),
		fields.Chosen("serviceAccountToken", p.ServiceAccountToken != nil), fields.Chosen("downwardAPI", p.DownwardAPI != nil))
	if p.ConfigMap != nil {
		fields.Present(at.Child("configMap").Child("name"), p.ConfigMap.Name)
		checkKeyItems(at.Child("configMap").Child("items"), p.ConfigMap.Items)
	}
	if p.Secret != nil {
		fields.Present(at.Child("secret").Child("name"), p.Secret.Name)
		checkKeyItems(at.Child("secret").Child("items"), p.Secret.Items)
	}
	if token := p.ServiceAccountToken; token != nil {
		at := at.Child("serviceAccountToken")
		fields.Present(at.Child("path"), token.Path)
		checkInnerPath(at.Child("path"), token.Path)
		fields.Between(at.Under(ruleVolumeFile).Child("expirationSeconds"), token.ExpirationSeconds, 600, 1<<32)
	}
	if p.DownwardAPI != nil {
		reportNewerSource(at.Child("downwardAPI"))
		checkDownwardItems(at.Under(ruleVolumeItem).Child("downwardAPI").Child("items"), p.DownwardAPI.Items)
	}
}

func checkKeyItems(list fields.Field, items []corev1.KeyToPath) {
	for i, item := range items {
		at := list.Under(ruleVolumeItem).Index(i)
		fields.Present(at.Child("key"), item.Key)
		checkFile(at, item.Path, item.Mode)
	}
}

func checkDownwardItems(list fields.Field, items []corev1.DownwardAPIVolumeFile) {
	if items != nil && len(items) == 0 {
		list.Forbidden("Knative refuses an empty list here; add an item or remove the field")
	}
	for i, item := range items {
		at := list.Index(i)
		fields.ExactlyOne(at, fields.Chosen("fieldRef", item.FieldRef != nil), fields.Chosen("resourceFieldRef", item.ResourceFieldRef != nil))
		checkFile(at, item.Path, item.Mode)
	}
}

func checkFile(at fields.Field, path string, mode *int32) {
	fields.Present(at.Child("path"), path)
	checkInnerPath(at.Child("path"), path)
	checkFileMode(at.Child("mode"), mode)
}

func checkInnerPath(at fields.Field, path string) {
	if strings.HasPrefix(path, "/") || strings.Contains("/"+path+"/", "/../") {
		at.Under(ruleVolumeFile).Invalid("must be a relative path without ..")
	}
}

func checkFileMode(at fields.Field, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		at.Under(ruleVolumeFile).Invalid("must be from 0 to 511, which is 0777 in octal")
	}
}
