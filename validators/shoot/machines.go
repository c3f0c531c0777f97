package shoot

import (
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const withDataVolume = firstPool + ".dataVolumes: [{name: kubelet, size: 100Gi}]\n"

var (
	machineRules = []*validators.Rule{ruleMachine, ruleMachineImage, ruleVolumes}

	ruleMachine = &validators.Rule{
		ID:      "shoot/machine",
		Summary: "A pool has a machine type, and its architecture is amd64 or arm64.",
		Refuses: []validators.Example{
			{Change: firstPool + ".machine.type: null", Field: firstPool + ".machine.type"},
			{Change: firstPool + ".machine.architecture: x86_64", Field: firstPool + ".machine.architecture"},
		},
		Accepts: []validators.Example{{Change: firstPool + ".machine.architecture: null"}},
	}
	ruleMachineImage = &validators.Rule{
		ID:      "shoot/machine-image",
		Summary: "A pool has a machine image, with a version if Gardener manages the machines.",
		Why:     "A manifest may leave both to the CloudProfile, and a template the whole image or its version.",
		Refuses: []validators.Example{
			{Change: firstPool + ".machine.image: null", Field: firstPool + ".machine.image"},
			{Change: firstPool + ".machine.image.version: null", Field: firstPool + ".machine.image.version"},
		},
		Accepts: []validators.Example{{As: validators.AsManifest, Change: firstPool + ".machine.image: null"}},
	}
	ruleVolumes = &validators.Rule{
		ID:      "shoot/volumes",
		Summary: "Volumes have sizes in whole Gi and short unique names, and data volumes come with a root volume.",
		Refuses: []validators.Example{
			{Change: firstPool + ".volume.size: 50G", Field: firstPool + ".volume.size"},
			{Before: withDataVolume, Change: firstPool + ".volume: null", Field: firstPool + ".volume"},
			{Before: withDataVolume, Change: firstPool + ".kubeletDataVolumeName: data", Field: firstPool + ".kubeletDataVolumeName"},
		},
		Accepts: []validators.Example{{Before: withDataVolume, Change: firstPool + ".kubeletDataVolumeName: kubelet"}},
	}
)

func (c *check) machine(at *field.Path, machine v1beta1.Machine, awaitsImage bool) {
	f := c.field(ruleMachine, at)
	if machine.Type == "" {
		f.Child("type").Required("must be one of the CloudProfile's machine types")
	}
	fields.OneOf(f.Child("architecture"), machine.Architecture, constants.ValidArchitectures...)

	f = c.field(ruleMachineImage, at)
	switch image := machine.Image; {
	case awaitsImage || (image == nil && c.inTemplate):
	case image == nil:
		f.Child("image").Required("must give the name and version of one of the CloudProfile's images")
	default:
		if image.Name == "" {
			f.Child("image").Child("name").Required("must be one of the CloudProfile's images")
		}
		if image.Version == nil && hasInfrastructure(c.shoot) && !c.inTemplate {
			f.Child("image").Child("version").Required("must be a version that the CloudProfile has of this image")
		}
	}
}

func (c *check) volumes(at *field.Path, pool *v1beta1.Worker) {
	f := c.field(ruleVolumes, at)
	if pool.Volume != nil {
		volume(f.Child("volume"), pool.Volume.Name, pool.Volume.VolumeSize)
	} else if len(pool.DataVolumes) > 0 {
		f.Child("volume").Required("must describe the root disk, since the pool has data volumes")
	}
	names := fields.Seen{}
	for i, data := range pool.DataVolumes {
		f := f.Child("dataVolumes").Index(i)
		volume(f, &data.Name, data.VolumeSize)
		if names.Repeats(data.Name) {
			f.Child("name").Duplicate("%.80q is taken; give each data volume its own name", data.Name)
		}
	}
	if name := pool.KubeletDataVolumeName; name != nil {
		if _, exists := names[*name]; !exists {
			f.Child("kubeletDataVolumeName").Invalid("must be the name of one of the pool's dataVolumes")
		}
	}
}

func volume(f fields.Field, name *string, size string) {
	switch {
	case name == nil:
	case *name == "":
		f.Child("name").Required("must be a DNS label of at most 15 characters")
	default:
		shortName(f.Child("name"), *name)
	}
	if digits, inGi := strings.CutSuffix(size, "Gi"); !inGi || !isDigits(digits) {
		f.Child("size").Invalid("must be a whole number of Gi, such as 50Gi")
	}
}
