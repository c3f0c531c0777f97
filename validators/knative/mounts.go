package knative

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var mountRules = []*validators.Rule{
	ruleMountVolume, ruleMountPath, ruleReservedPath, ruleFormerlyReservedPath, ruleReadOnlyMount, ruleMountPropagation,
}

var ruleMountVolume = &validators.Rule{
	ID:      "knative/mount-volume",
	Summary: "Every mount names a volume of the Pod.",
	Refuses: []validators.Example{{Change: inMount + ": {name: cache, mountPath: /data}", Field: inMount + ".name"}},
	Accepts: []validators.Example{{Change: addVolume}},
}

var ruleMountPath = &validators.Rule{
	ID:      "knative/mount-path",
	Summary: "A container's mount paths are absolute and unique.",
	Refuses: []validators.Example{
		{Before: addVolume, Change: inMount + ".mountPath: data", Field: inMount + ".mountPath"},
		{Before: addVolume, Change: inApp + ".volumeMounts[1]: {name: data, mountPath: /data/}", Field: inApp + ".volumeMounts[1].mountPath"},
	},
	Accepts: []validators.Example{{Before: addVolume, Change: inApp + ".volumeMounts[1]: {name: data, mountPath: /cache}"}},
}

var ruleReservedPath = &validators.Rule{
	ID:      "knative/reserved-path",
	Summary: "Nothing is mounted at /, /dev or /dev/log.",
	Refuses: []validators.Example{{Before: addVolume, Change: inMount + ".mountPath: /dev", Field: inMount + ".mountPath"}},
	Accepts: []validators.Example{{Before: addVolume, Change: inMount + ".mountPath: /dev/shm"}, {Before: addVolume, Change: inMount + ".mountPath: /tmp"}},
}

var ruleFormerlyReservedPath = &validators.Rule{
	ID:      "knative/reserved-path-legacy",
	Summary: "Nothing is mounted at /tmp, /var or /var/log, which older releases reserve.",
	Profile: validators.Strict,
	Refuses: []validators.Example{{Before: addVolume, Change: inMount + ".mountPath: /tmp", Field: inMount + ".mountPath"}},
	Accepts: []validators.Example{{Before: addVolume, Change: inMount + ".mountPath: /var/cache"}},
}

var ruleReadOnlyMount = &validators.Rule{
	ID:      "knative/read-only-mount",
	Summary: "A mount is read-only unless its volume is an emptyDir, an ephemeral volume or a writable claim.",
	Why:     "Knative makes such mounts read-only itself, except those of init containers and of read-only claims.",
	Refuses: []validators.Example{
		{
			Parameters: "features: {kubernetes.podspec-persistent-volume-claim: enabled}", Before: addVolume,
			Change: inVolume + ": {name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}", Field: inMount + ".readOnly",
		},
		{
			Parameters: "features: {kubernetes.podspec-init-containers: enabled}", Before: addInit + "\n" + inVolume + ": {name: db, secret: {secretName: db}}",
			Change: inInit + ".volumeMounts[0]: {name: db, mountPath: /db}", Field: inInit + ".volumeMounts[0].readOnly",
		},
	},
	Accepts: []validators.Example{{Before: addVolume, Change: inVolume + ": {name: data, secret: {secretName: db}}"}},
}

var ruleMountPropagation = &validators.Rule{
	ID:      "knative/mount-propagation",
	Summary: "Mounts do not propagate from the container to the host.",
	Refuses: []validators.Example{
		{
			Parameters: "features: {kubernetes.podspec-volumes-mount-propagation: enabled}", Before: addVolume,
			Change: inMount + ".mountPropagation: Bidirectional", Field: inMount + ".mountPropagation",
		},
	},
	Accepts: []validators.Example{
		{Parameters: "features: {kubernetes.podspec-volumes-mount-propagation: enabled}", Before: addVolume, Change: inMount + ".mountPropagation: HostToContainer"},
	},
}

var (
	reservedPaths         = []string{"/", "/dev", "/dev/log"}
	formerlyReservedPaths = []string{"/tmp", "/var", "/var/log"}
)

func checkMounts(list fields.Field, mounts []corev1.VolumeMount, volumes map[string]*corev1.Volume) {
	paths := fields.Seen{}
	for i := range mounts {
		mount, at := &mounts[i], list.Index(i)
		checkMountPath(at.Under(ruleMountPath).Child("mountPath"), mount.MountPath, paths)
		checkInnerPath(at.Child("subPath"), mount.SubPath)
		fields.OneOf(at.Under(ruleMountPropagation).Child("mountPropagation"), mount.MountPropagation,
			corev1.MountPropagationNone, corev1.MountPropagationHostToContainer)

		if volume := volumes[mount.Name]; volume == nil {
			at.Under(ruleMountVolume).Child("name").Report(field.ErrorTypeNotFound, "must be the name of one of the Pod's volumes")
		} else if !mount.ReadOnly && !isWritable(volume) {
			at.Under(ruleReadOnlyMount).Child("readOnly").Invalid("must be true, because the volume cannot be written to")
		}
	}
}

func checkMountPath(at fields.Field, written string, paths fields.Seen) {
	if !fields.Present(at, written) {
		return
	}
	cleaned := path.Clean(written)
	if slices.Contains(reservedPaths, cleaned) {
		at.Under(ruleReservedPath).Forbidden("Knative reserves %s; mount the volume elsewhere", fields.List(reservedPaths, "and"))
	}
	if slices.Contains(formerlyReservedPaths, cleaned) {
		at.Under(ruleFormerlyReservedPath).Forbidden("older releases of Knative reserve %s; mount the volume elsewhere", fields.List(formerlyReservedPaths, "and"))
	}
	if !path.IsAbs(cleaned) {
		at.Invalid("must be an absolute path")
	} else if paths.Repeats(cleaned) {
		at.Duplicate("another mount has this path; each must be unique")
	}
}
