package shoot

import (
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const withDataVolume = firstPool + ".dataVolumes: [{name: kubelet, size: 100Gi}]\n"

var (
	ruleMachine = &validators.Rule{
		ID:      "shoot/machine",
		Summary: "A pool has a machine type, and its architecture is amd64 or arm64.",
		Refuses: examples{set(firstPool+".machine.type", "null"), set(firstPool+".machine.architecture", "x86_64")},
		Accepts: examples{set(firstPool+".machine.architecture", "null")},
	}
	ruleMachineImage = &validators.Rule{
		ID:      "shoot/machine-image",
		Summary: "A pool has a machine image, with a version if Gardener manages the machines.",
		Why:     "A manifest may leave both to the CloudProfile, and a template the whole image or its version.",
		Refuses: examples{set(firstPool+".machine.image", "null"), set(firstPool+".machine.image.version", "null")},
		Accepts: examples{as(validators.AsManifest, set(firstPool+".machine.image", "null"))},
	}
	ruleVolumes = &validators.Rule{
		ID:      "shoot/volumes",
		Summary: "Volumes have sizes in whole Gi and short unique names, and data volumes come with a root volume.",
		Refuses: examples{
			set(firstPool+".volume.size", "50G"),
			given(withDataVolume, set(firstPool+".volume", "null")),
			given(withDataVolume, set(firstPool+".kubeletDataVolumeName", "data")),
		},
		Accepts: examples{given(withDataVolume, set(firstPool+".kubeletDataVolumeName", "kubelet"))},
	}
)

func (c *check) machine(at *field.Path, machine v1beta1.Machine, awaitsImage bool) {
	s := c.section(ruleMachine, at)
	if machine.Type == "" {
		s.required("type", "must be one of the CloudProfile's machine types")
	}
	oneOf(s, "architecture", machine.Architecture, constants.ValidArchitectures...)

	s = c.section(ruleMachineImage, at)
	switch image := machine.Image; {
	case awaitsImage || (image == nil && c.inTemplate):
	case image == nil:
		s.required("image", "must give the name and version of one of the CloudProfile's images")
	default:
		if image.Name == "" {
			s.child("image").required("name", "must be one of the CloudProfile's images")
		}
		if image.Version == nil && hasInfrastructure(c.shoot) && !c.inTemplate {
			s.child("image").required("version", "must be a version that the CloudProfile has of this image")
		}
	}
}

func (c *check) volumes(at *field.Path, pool *v1beta1.Worker) {
	s := c.section(ruleVolumes, at)
	if pool.Volume != nil {
		c.volume(at.Child("volume"), pool.Volume.Name, pool.Volume.VolumeSize)
	} else if len(pool.DataVolumes) > 0 {
		s.required("volume", "must describe the root disk, since the pool has data volumes")
	}
	names := gardener.Seen{}
	for i, volume := range pool.DataVolumes {
		at := at.Child("dataVolumes").Index(i)
		c.volume(at, &volume.Name, volume.VolumeSize)
		if names.Repeats(volume.Name) {
			c.Duplicate(ruleVolumes, at.Child("name"), "%.80q is taken; give each data volume its own name", volume.Name)
		}
	}
	if name := pool.KubeletDataVolumeName; name != nil {
		if _, exists := names[*name]; !exists {
			s.invalid("kubeletDataVolumeName", "must be the name of one of the pool's dataVolumes")
		}
	}
}

func (c *check) volume(at *field.Path, name *string, size string) {
	switch {
	case name == nil:
	case *name == "":
		c.Required(ruleVolumes, at.Child("name"), "must be a DNS label of at most 15 characters")
	default:
		c.shortName(ruleVolumes, at.Child("name"), *name)
	}
	if digits, inGi := strings.CutSuffix(size, "Gi"); !inGi || !isDigits(digits) {
		c.Invalid(ruleVolumes, at.Child("size"), "must be a whole number of Gi, such as 50Gi")
	}
}
