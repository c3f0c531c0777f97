package shoot

import (
	"path"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

// surroundings are the objects that the Shoot names. Each is nil unless it was found.
type surroundings struct {
	profile *landscape.Profile
	seed    *v1beta1.Seed
}

// findProfile says Absent also of a NamespacedCloudProfile whose parent is.
func (c *check) findProfile(ref v1beta1.CloudProfileReference) (*landscape.Profile, validators.Presence) {
	switch {
	case ref.Name == "":
	case ref.Kind == "", ref.Kind == constants.CloudProfileReferenceKindCloudProfile:
		return landscape.CloudProfiles.Lookup(c.Check, ref.Name)
	case ref.Kind == constants.CloudProfileReferenceKindNamespacedCloudProfile:
		key := ref.Name
		if !c.meta.NamespaceAssumed {
			key = path.Join(c.shoot.Namespace, ref.Name)
		}
		own, presence := landscape.NamespacedProfiles.Lookup(c.Check, key)
		if presence == validators.Absent && c.meta.NamespaceAssumed {
			break
		} else if own == nil {
			return nil, presence
		}
		parent, presence := landscape.CloudProfiles.Lookup(c.Check, own.Parent())
		if parent == nil {
			return nil, presence
		}
		return own.Over(parent), validators.Found
	}
	return nil, validators.NotLoaded
}

func (c *check) findSeed(name *string) (*v1beta1.Seed, validators.Presence) {
	if valueOf(name) == "" {
		return nil, validators.NotLoaded
	}
	return landscape.Seeds.Lookup(c.Check, *name)
}

func (c *check) findProject() (*v1beta1.Project, validators.Presence) {
	if c.meta.NamespaceAssumed {
		return nil, validators.NotLoaded
	}
	return landscape.Projects.Lookup(c.Check, landscape.ProjectKey(c.shoot.Namespace))
}
