package knative

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var volumeRules = []*validators.Rule{
	ruleVolumeName, ruleUnmountedVolume, ruleVolumeSource, ruleEmptyDir, ruleImageVolume, ruleVolumeReference, ruleNewerVolume,
}

var ruleVolumeName = &validators.Rule{
	ID:      "knative/volume-name",
	Summary: "Volume names are unique DNS labels.",
	Refuses: []validators.Example{
		{Before: addVolume, Change: inVolume + ".name: my.data", Field: inVolume + ".name"},
		{Before: addVolume, Change: inPod + ".volumes[1]: {name: data, emptyDir: {}}", Field: inPod + ".volumes[1].name"},
	},
	Accepts: []validators.Example{{Change: addVolume}},
}

var ruleUnmountedVolume = &validators.Rule{
	ID:      "knative/unmounted-volume",
	Summary: "Every volume is mounted by a container.",
	Refuses: []validators.Example{{Change: inVolume + ": {name: data, emptyDir: {}}", Field: inVolume + ".name"}},
	Accepts: []validators.Example{{Change: addVolume}},
}

var ruleVolumeSource = &validators.Rule{
	ID:      "knative/volume-source",
	Summary: "A volume has exactly one source that Knative supports.",
	Refuses: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data}", Field: inVolume},
		{Before: addVolume, Change: inVolume + ": {name: data, emptyDir: {}, secret: {secretName: db}}", Field: inVolume + ".secret"},
	},
	Accepts: []validators.Example{{Before: addVolume, Change: inVolume + ": {name: data, secret: {secretName: db}}"}},
}

var ruleEmptyDir = &validators.Rule{
	ID:      "knative/empty-dir",
	Summary: "An emptyDir is on disk or in memory, and its size limit is not negative.",
	Refuses: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, emptyDir: {medium: HugePages}}", Field: inVolume + ".emptyDir.medium"},
		{Before: addVolume, Change: inVolume + ": {name: data, emptyDir: {sizeLimit: -1Gi}}", Field: inVolume + ".emptyDir.sizeLimit"},
	},
	Accepts: []validators.Example{{Before: addVolume, Change: inVolume + ": {name: data, emptyDir: {medium: Memory, sizeLimit: 1Gi}}"}},
}

var ruleImageVolume = &validators.Rule{
	ID:      "knative/image-volume",
	Summary: "An image volume has a reference, and a pull policy that Kubernetes has.",
	Refuses: []validators.Example{
		{
			Parameters: "features: {kubernetes.podspec-volumes-image: enabled}", Before: addVolume,
			Change: inVolume + ": {name: data, image: {pullPolicy: Always}}", Field: inVolume + ".image.reference",
		},
	},
	Accepts: []validators.Example{
		{Parameters: "features: {kubernetes.podspec-volumes-image: enabled}", Before: addVolume, Change: inVolume + ": {name: data, image: {reference: models}}"},
	},
}

var ruleVolumeReference = &validators.Rule{
	ID:      "knative/volume-reference",
	Summary: "A volume names the Secret, ConfigMap, claim, host path or driver that it comes from.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Before: addVolume, Change: inVolume + ": {name: data, secret: {}}", Field: inVolume + ".secret.secretName"},
		{Before: addVolume, Change: inVolume + ": {name: data, configMap: {}}", Field: inVolume + ".configMap.name"},
		{
			Parameters: "features: {kubernetes.podspec-volumes-hostpath: enabled}", Before: addVolume,
			Change: inVolume + ": {name: data, hostPath: {}}", Field: inVolume + ".hostPath.path",
		},
		{Parameters: "features: {kubernetes.podspec-volumes-csi: enabled}", Before: addVolume, Change: inVolume + ": {name: data, csi: {}}", Field: inVolume + ".csi.driver"},
		{
			Parameters: "features: {kubernetes.podspec-volumes-ephemeral: enabled}", Before: addVolume,
			Change: inVolume + ": {name: data, ephemeral: {}}", Field: inVolume + ".ephemeral.volumeClaimTemplate",
		},
	},
	Accepts: []validators.Example{{Before: addVolume, Change: inVolume + ": {name: data, configMap: {name: basket}}"}},
}

var ruleNewerVolume = &validators.Rule{
	ID:      "knative/newer-volume-source",
	Summary: "No volume is of a kind that older releases refuse: hostPath, csi, ephemeral, image or a projected downwardAPI.",
	Profile: validators.Strict,
	Refuses: []validators.Example{
		{
			Parameters: "features: {kubernetes.podspec-volumes-hostpath: enabled}", Before: addVolume,
			Change: inVolume + ": {name: data, hostPath: {path: /srv}}", Field: inVolume + ".hostPath",
		},
		{Before: addVolume, Change: inVolume + ": {name: data, projected: {sources: [{downwardAPI: {}}]}}", Field: inVolume + ".projected.sources[0].downwardAPI"},
	},
	Accepts: []validators.Example{{Change: addVolume}},
}

// volumes returns them by name, for the mounts.
func (c *check) volumes(list fields.Field, pod *corev1.PodSpec) map[string]*corev1.Volume {
	mounted := sets.New[string]()
	for container := range containersOf(pod) {
		for _, mount := range container.VolumeMounts {
			mounted.Insert(mount.Name)
		}
	}
	byName := map[string]*corev1.Volume{}
	for i := range pod.Volumes {
		volume, at := &pod.Volumes[i], list.Index(i)
		name := at.Under(ruleVolumeName).Child("name")
		fields.PresentAs(name, volume.Name, fields.DNSLabel)
		if byName[volume.Name] != nil {
			name.Duplicate("another volume has this name; each must be unique")
		}
		byName[volume.Name] = volume
		if !mounted.Has(volume.Name) {
			name.Under(ruleUnmountedVolume).Invalid("no container mounts this volume; mount it or remove it")
		}
		c.oneVolumeSource(at, volume)
		c.storageSources(at.Under(ruleVolumeReference), volume)
		checkFileSources(at, volume)
	}
	return byName
}

func (c *check) oneVolumeSource(at fields.Field, v *corev1.Volume) {
	choices := make([]fields.Choice, 0, 9)
	for _, source := range [...]struct {
		name  string
		isSet bool
		flag  flag
	}{
		{"configMap", v.ConfigMap != nil, ""},
		{"secret", v.Secret != nil, ""},
		{"projected", v.Projected != nil, ""},
		{"emptyDir", v.EmptyDir != nil, emptyDirFlag},
		{"persistentVolumeClaim", v.PersistentVolumeClaim != nil, claimFlag},
		{"hostPath", v.HostPath != nil, hostPathFlag},
		{"csi", v.CSI != nil, csiFlag},
		{"ephemeral", v.Ephemeral != nil, ephemeralFlag},
		{"image", v.Image != nil, imageVolumeFlag},
	} {
		// A source behind a flag is suggested only when that is on.
		if source.isSet || source.flag == "" || c.features.isOn(source.flag) {
			choices = append(choices, fields.Chosen(source.name, source.isSet))
		}
	}
	fields.ExactlyOne(at.Under(ruleVolumeSource), choices...)
}

func reportNewerSource(at fields.Field) {
	at.Under(ruleNewerVolume).Forbidden("older releases of Knative do not have this source; use a ConfigMap, a Secret, an emptyDir or a claim")
}

func (c *check) storageSources(volumeAt fields.Field, v *corev1.Volume) {
	if dir := v.EmptyDir; dir != nil {
		at := volumeAt.Under(ruleEmptyDir).Child("emptyDir")
		fields.OneOf(at.Child("medium"), fields.IfSet(&dir.Medium), corev1.StorageMediumMemory)
		// Not the sign: like Knative, this refuses a size that overflows.
		if dir.SizeLimit != nil && dir.SizeLimit.Value() < 0 {
			at.Child("sizeLimit").Invalid("must be a size that is not negative")
		}
	}
	if claim, at := v.PersistentVolumeClaim, volumeAt.Child("persistentVolumeClaim"); claim != nil {
		fields.Present(at.Child("claimName"), claim.ClaimName)
		if !claim.ReadOnly {
			c.needsFlag(at.Child("readOnly"), claimWriteFlag, "a claim that is not read-only", "set readOnly to true")
		}
	}
	if image, at := v.Image, volumeAt.Under(ruleImageVolume).Child("image"); image != nil {
		reportNewerSource(at)
		fields.Present(at.Child("reference"), image.Reference)
		fields.OneOf(at.Child("pullPolicy"), fields.IfSet(&image.PullPolicy), pullPolicies...)
	}
	if at := volumeAt.Child("hostPath"); v.HostPath != nil {
		reportNewerSource(at)
		fields.Present(at.Child("path"), v.HostPath.Path)
	}
	if at := volumeAt.Child("csi"); v.CSI != nil {
		reportNewerSource(at)
		fields.Present(at.Child("driver"), v.CSI.Driver)
	}
	if at := volumeAt.Child("ephemeral"); v.Ephemeral != nil {
		reportNewerSource(at)
		if v.Ephemeral.VolumeClaimTemplate == nil {
			at.Child("volumeClaimTemplate").Required("must be set")
		}
	}
}

// isStorage says whether Knative leaves a volume's mounts as they are written.
func isStorage(v *corev1.Volume) bool {
	return v.EmptyDir != nil || v.PersistentVolumeClaim != nil || v.Ephemeral != nil
}

func isWritable(v *corev1.Volume) bool {
	return isStorage(v) && (v.PersistentVolumeClaim == nil || !v.PersistentVolumeClaim.ReadOnly)
}
