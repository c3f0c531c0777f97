package knative

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var mountRules = []*validators.Rule{
	mountVolumeRule, mountPathRule, reservedPathRule, formerlyReservedPathRule, readOnlyMountRule, mountPropagationRule,
}

var mountVolumeRule = &validators.Rule{
	ID:      "knative/mount-volume",
	Summary: "Every mount names a volume of the Pod.",
	Refuses: []example{set(inMount, "{name: data, mountPath: /data}", ".name")},
	Accepts: []example{{Change: addVolume}},
}

var mountPathRule = &validators.Rule{
	ID:      "knative/mount-path",
	Summary: "A container's mount paths are absolute and unique.",
	Refuses: []example{
		after(addVolume, set(inMount+".mountPath", "data")),
		after(addVolume, set(inApp+".volumeMounts[1]", "{name: data, mountPath: /data/}", ".mountPath")),
	},
	Accepts: []example{after(addVolume, set(inApp+".volumeMounts[1]", "{name: data, mountPath: /cache}"))},
}

var reservedPathRule = &validators.Rule{
	ID:      "knative/reserved-path",
	Summary: "Nothing is mounted at /, /dev or /dev/log.",
	Refuses: []example{after(addVolume, set(inMount+".mountPath", "/dev"))},
	Accepts: []example{after(addVolume, set(inMount+".mountPath", "/dev/shm")), after(addVolume, set(inMount+".mountPath", "/tmp"))},
}

var formerlyReservedPathRule = &validators.Rule{
	ID:      "knative/reserved-path-legacy",
	Summary: "Nothing is mounted at /tmp, /var or /var/log, which older releases reserve.",
	Profile: validators.Strict,
	Refuses: []example{after(addVolume, set(inMount+".mountPath", "/tmp"))},
	Accepts: []example{after(addVolume, set(inMount+".mountPath", "/var/cache"))},
}

var readOnlyMountRule = &validators.Rule{
	ID:      "knative/read-only-mount",
	Summary: "A mount is read-only unless its volume is an emptyDir, an ephemeral volume or a writable claim.",
	Why:     "Knative makes such mounts read-only itself, except those of init containers and of read-only claims.",
	Refuses: []example{
		enabling(claimFlag, example{
			Before: addVolume, Change: inVolume + ": {name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}", Field: inMount + ".readOnly",
		}),
		enabling(initContainersFlag, after(addInit+"\n"+inVolume+": {name: db, secret: {secretName: db}}",
			set(inInit+".volumeMounts[0]", "{name: db, mountPath: /db}", ".readOnly"))),
	},
	Accepts: []example{volumeOf("secret: {secretName: db}")},
}

var mountPropagationRule = &validators.Rule{
	ID:      "knative/mount-propagation",
	Summary: "Mounts do not propagate from the container to the host.",
	Refuses: []example{enabling(mountPropagationFlag, after(addVolume, set(inMount+".mountPropagation", "Bidirectional")))},
	Accepts: []example{enabling(mountPropagationFlag, after(addVolume, set(inMount+".mountPropagation", "HostToContainer")))},
}

var (
	reservedPaths         = []string{"/", "/dev", "/dev/log"}
	formerlyReservedPaths = []string{"/tmp", "/var", "/var/log"}
)

func (c *check) mounts(listAt *field.Path, mounts []corev1.VolumeMount, volumes map[string]*corev1.Volume) {
	taken := sets.New[string]()
	for i := range mounts {
		mount, at := &mounts[i], listAt.Index(i)
		c.mountPath(at, mount.MountPath, taken)
		c.innerPath(at, "subPath", mount.SubPath)

		switch volume := volumes[mount.Name]; {
		case volume == nil:
			c.Report(mountVolumeRule, field.ErrorTypeNotFound, at.Child("name"), "must be the name of one of the Pod's volumes")
		case mount.ReadOnly:
		case !isWritable(volume), volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ReadOnly:
			c.Invalid(readOnlyMountRule, at.Child("readOnly"), "must be true, because the volume cannot be written to")
		}
		if mode := mount.MountPropagation; mode != nil && *mode != corev1.MountPropagationNone && *mode != corev1.MountPropagationHostToContainer {
			c.NotSupported(mountPropagationRule, at.Child("mountPropagation"), "must be None or HostToContainer")
		}
	}
}

func (c *check) mountPath(mountAt *field.Path, written string, taken sets.Set[string]) {
	if !c.present(mountPathRule, mountAt, "mountPath", written) {
		return
	}
	at, cleaned := mountAt.Child("mountPath"), path.Clean(written)
	if slices.Contains(reservedPaths, cleaned) {
		c.Forbidden(reservedPathRule, at, "Knative reserves %s; mount the volume elsewhere", listed(reservedPaths, "and"))
	}
	if slices.Contains(formerlyReservedPaths, cleaned) {
		c.Forbidden(formerlyReservedPathRule, at, "older releases of Knative reserve %s; mount the volume elsewhere", listed(formerlyReservedPaths, "and"))
	}
	if !path.IsAbs(cleaned) {
		c.Invalid(mountPathRule, at, "must be an absolute path")
	} else if taken.Has(cleaned) {
		c.Duplicate(mountPathRule, at, "another mount has this path; each must be unique")
	}
	taken.Insert(cleaned)
}
