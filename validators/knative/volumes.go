package knative

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var volumeRules = []*validators.Rule{
	volumeNameRule, unmountedVolumeRule, volumeSourceRule, emptyDirRule, imageVolumeRule, volumeReferenceRule, newerVolumeRule,
}

var volumeNameRule = &validators.Rule{
	ID:      "knative/volume-name",
	Summary: "Volume names are unique DNS labels.",
	Refuses: []example{
		after(addVolume, set(inVolume+".name", "my.data")),
		after(addVolume, set(inPod+".volumes[1]", "{name: data, emptyDir: {}}", ".name")),
	},
	Accepts: []example{{Change: addVolume}},
}

var unmountedVolumeRule = &validators.Rule{
	ID:      "knative/unmounted-volume",
	Summary: "Every volume is mounted by a container.",
	Refuses: []example{set(inVolume, "{name: data, emptyDir: {}}", ".name")},
	Accepts: []example{{Change: addVolume}},
}

var volumeSourceRule = &validators.Rule{
	ID:      "knative/volume-source",
	Summary: "A volume has exactly one source that Knative supports.",
	Refuses: []example{after(addVolume, set(inVolume, "{name: data}")), volumeOf("emptyDir: {}, secret: {secretName: db}", ".secret")},
	Accepts: []example{volumeOf("secret: {secretName: db}")},
}

var emptyDirRule = &validators.Rule{
	ID:      "knative/empty-dir",
	Summary: "An emptyDir is on disk or in memory, and its size limit is not negative.",
	Refuses: []example{volumeOf("emptyDir: {medium: HugePages}", ".emptyDir.medium"), volumeOf("emptyDir: {sizeLimit: -1Gi}", ".emptyDir.sizeLimit")},
	Accepts: []example{volumeOf("emptyDir: {medium: Memory, sizeLimit: 1Gi}")},
}

var imageVolumeRule = &validators.Rule{
	ID:      "knative/image-volume",
	Summary: "An image volume has a reference, and a pull policy that Kubernetes has.",
	Refuses: []example{enabling(imageVolumeFlag, volumeOf("image: {pullPolicy: Always}", ".image.reference"))},
	Accepts: []example{enabling(imageVolumeFlag, volumeOf("image: {reference: models}"))},
}

var volumeReferenceRule = &validators.Rule{
	ID:      "knative/volume-reference",
	Summary: "A volume names the Secret, ConfigMap, claim, host path or driver that it comes from.",
	Profile: validators.Recommended,
	Refuses: []example{
		volumeOf("secret: {}", ".secret.secretName"),
		volumeOf("configMap: {}", ".configMap.name"),
		enabling(hostPathFlag, volumeOf("hostPath: {}", ".hostPath.path")),
		enabling(csiFlag, volumeOf("csi: {}", ".csi.driver")),
		enabling(ephemeralFlag, volumeOf("ephemeral: {}", ".ephemeral.volumeClaimTemplate")),
	},
	Accepts: []example{volumeOf("configMap: {name: basket}")},
}

var newerVolumeRule = &validators.Rule{
	ID:      "knative/newer-volume-source",
	Summary: "No volume is of a kind that older releases refuse: hostPath, csi, ephemeral, image or a projected downwardAPI.",
	Profile: validators.Strict,
	Refuses: []example{
		enabling(hostPathFlag, volumeOf("hostPath: {path: /srv}", ".hostPath")),
		volumeOf("projected: {sources: [{downwardAPI: {}}]}", ".projected.sources[0].downwardAPI"),
	},
	Accepts: []example{{Change: addVolume}},
}

// volumes returns them by name, for the mounts.
func (c *check) volumes(listAt *field.Path, pod *corev1.PodSpec) map[string]*corev1.Volume {
	mounted := sets.New[string]()
	for container := range containersOf(pod) {
		for _, mount := range container.VolumeMounts {
			mounted.Insert(mount.Name)
		}
	}
	byName := make(map[string]*corev1.Volume, len(pod.Volumes))
	for i := range pod.Volumes {
		volume, at := &pod.Volumes[i], listAt.Index(i)
		c.present(volumeNameRule, at, "name", volume.Name)
		c.wellFormed(volumeNameRule, at, "name", volume.Name, validation.IsDNS1123Label, dnsLabelForm)
		if byName[volume.Name] != nil {
			c.Duplicate(volumeNameRule, at.Child("name"), "another volume has this name; each must be unique")
		}
		byName[volume.Name] = volume
		if !mounted.Has(volume.Name) {
			c.Invalid(unmountedVolumeRule, at.Child("name"), "no container mounts this volume; mount it or remove it")
		}
		c.oneVolumeSource(at, volume)
		c.fileSources(at, volume)
		c.storageSources(at, volume)
	}
	return byName
}

func (c *check) oneVolumeSource(at *field.Path, v *corev1.Volume) {
	sources := append(make([]member, 0, 9), member{"configMap", v.ConfigMap != nil}, member{"secret", v.Secret != nil}, member{"projected", v.Projected != nil})
	// A source behind a flag is suggested only when that is on.
	gated := func(name string, isSet bool, gate flag) {
		if isSet || c.features.isOn(gate) {
			sources = append(sources, member{name, isSet})
		}
	}
	newer := func(name string, isSet bool, gate flag) {
		gated(name, isSet, gate)
		if isSet && c.features.isOn(gate) {
			c.newerSource(at.Child(name))
		}
	}
	gated("emptyDir", v.EmptyDir != nil, emptyDirFlag)
	gated("persistentVolumeClaim", v.PersistentVolumeClaim != nil, claimFlag)
	newer("hostPath", v.HostPath != nil, hostPathFlag)
	newer("csi", v.CSI != nil, csiFlag)
	newer("ephemeral", v.Ephemeral != nil, ephemeralFlag)
	newer("image", v.Image != nil, imageVolumeFlag)
	c.exactlyOne(volumeSourceRule, at, sources...)
}

func (c *check) newerSource(at *field.Path) {
	c.Forbidden(newerVolumeRule, at, "older releases of Knative do not have this source; use a ConfigMap, a Secret, an emptyDir or a claim")
}

func (c *check) storageSources(at *field.Path, v *corev1.Volume) {
	if dir := v.EmptyDir; dir != nil {
		among(c, emptyDirRule, at.Child("emptyDir"), "medium", dir.Medium, corev1.StorageMediumMemory)
		if dir.SizeLimit != nil && dir.SizeLimit.Value() < 0 {
			c.Invalid(emptyDirRule, at.Child("emptyDir", "sizeLimit"), "must be a size that is not negative")
		}
	}
	if claim := v.PersistentVolumeClaim; claim != nil {
		c.present(volumeReferenceRule, at.Child("persistentVolumeClaim"), "claimName", claim.ClaimName)
		if !claim.ReadOnly {
			c.needsFlag(at.Child("persistentVolumeClaim", "readOnly"), claimWriteFlag, "a claim that is not read-only")
		}
	}
	if image := v.Image; image != nil {
		c.present(imageVolumeRule, at.Child("image"), "reference", image.Reference)
		among(c, imageVolumeRule, at.Child("image"), "pullPolicy", image.PullPolicy, pullPolicies...)
	}
	if v.HostPath != nil {
		c.present(volumeReferenceRule, at.Child("hostPath"), "path", v.HostPath.Path)
	}
	if v.CSI != nil {
		c.present(volumeReferenceRule, at.Child("csi"), "driver", v.CSI.Driver)
	}
	if v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate == nil {
		c.Required(volumeReferenceRule, at.Child("ephemeral", "volumeClaimTemplate"), "must be set")
	}
}

func isWritable(v *corev1.Volume) bool {
	return v.EmptyDir != nil || v.PersistentVolumeClaim != nil || v.Ephemeral != nil
}
