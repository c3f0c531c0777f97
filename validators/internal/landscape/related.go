package landscape

import (
	"encoding/json"
	"fmt"
	"path"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
)

const withoutProfile = "versions, regions, machines and maintenance were not checked against it"

var (
	// CloudProfiles are looked up by name.
	CloudProfiles = relate("CloudProfile", "cloudprofiles", withoutProfile, trimProfile, func(object *v1beta1.CloudProfile) validators.Entry[*Profile] {
		profile := NewProfile(object)
		return validators.Entry[*Profile]{Value: profile, Warnings: profile.faults}
	})
	// NamespacedProfiles are looked up by NAMESPACE/NAME, or by name if a file gives no namespace.
	NamespacedProfiles = relate("NamespacedCloudProfile", "namespacedcloudprofiles", withoutProfile, trimNamespacedProfile,
		func(object *v1beta1.NamespacedCloudProfile) validators.Entry[*NamespacedProfile] {
			v1beta1.SetObjectDefaults_NamespacedCloudProfileSpec(&object.Spec)
			return validators.Entry[*NamespacedProfile]{Value: &NamespacedProfile{name: object.Name, Spec: object.Spec, Deleting: object.DeletionTimestamp != nil}}
		})
	// Seeds are looked up by name.
	Seeds = relate("Seed", "seeds", "taints, zones, networks and domains were not checked against it", trimSeed, func(seed *v1beta1.Seed) validators.Entry[*v1beta1.Seed] {
		return validators.Entry[*v1beta1.Seed]{Value: seed}
	})
	// Projects are looked up by their namespace.
	Projects = relate("Project", "projects", "the Shoots in that namespace were not checked for name length and tolerations", trimProject,
		func(project *v1beta1.Project) validators.Entry[*v1beta1.Project] {
			if project.Spec.Namespace == nil {
				return validators.Entry[*v1beta1.Project]{Key: ProjectKey(constants.GardenNamespace + "-" + project.Name), Value: project, Yields: true}
			}
			v1beta1.SetObjectDefaults_Project(project)
			return validators.Entry[*v1beta1.Project]{Key: ProjectKey(*project.Spec.Namespace), Value: project}
		})
)

// ProjectKey reads well in the note "no Project KEY was loaded".
func ProjectKey(namespace string) string { return "of " + namespace }

// Needs are all four kinds.
func Needs() []*validators.Need {
	return []*validators.Need{CloudProfiles.Need, NamespacedProfiles.Need, Seeds.Need, Projects.Need}
}

type object[T any] interface {
	*T
	metav1.Object
}

// relate gives read only what trim keeps, so an export is judged as its cluster is.
func relate[T any, P object[T], V any](kind, resource, without string, trim func(P) P, read func(P) validators.Entry[V]) validators.Related[V] {
	kept := func(document json.RawMessage) (P, error) {
		whole := P(new(T))
		faults, err := decode.Into(document, whole, decode.Options{OddQuantity: jsonscan.Scan(document).OddQuantity})
		if err != nil {
			return nil, err
		} else if len(faults) > 0 {
			return nil, fmt.Errorf("%s must be %s", faults[0].Path, faults[0].Wanted)
		}
		return trim(whole), nil
	}
	export := func(document json.RawMessage) (json.RawMessage, error) {
		trimmed, err := kept(document)
		if err != nil {
			return nil, err
		}
		return json.Marshal(trimmed)
	}
	need := validators.Need{GroupVersionKind: v1beta1.SchemeGroupVersion.WithKind(kind), Resource: resource, Without: without, Export: export}
	return validators.Relate(need, func(document json.RawMessage) (validators.Entry[V], error) {
		trimmed, err := kept(document)
		key := keyOf(kind, document)
		if err != nil {
			return validators.Entry[V]{Key: key}, err
		}
		entry := read(trimmed)
		if entry.Key == "" {
			entry.Key = key
		}
		return entry, nil
	})
}

// keyOf works for an object that cannot be decoded whole.
func keyOf(kind string, document json.RawMessage) string {
	var head struct {
		Metadata struct {
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"metadata"`
		Spec struct {
			Namespace string `json:"namespace"`
		} `json:"spec"`
	}
	// A field of the wrong type stays empty.
	_ = utiljson.Unmarshal(document, &head)
	switch kind {
	case "NamespacedCloudProfile":
		return path.Join(head.Metadata.Namespace, head.Metadata.Name)
	case "Project":
		return ProjectKey(head.Spec.Namespace)
	default:
		return head.Metadata.Name
	}
}
