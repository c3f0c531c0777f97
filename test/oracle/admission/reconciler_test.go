package admission

import (
	"context"
	"fmt"

	"github.com/Masterminds/semver/v3"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/controllermanager/controller/shoot/maintenance"
	"github.com/gardener/gardener/pkg/controllermanager/controller/shoot/maintenance/helper"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// maintained is the client of Gardener's reconciler for one Shoot. Its updates go through the garden.
type maintained struct {
	client.Client
	garden *garden
	before *v1beta1.Shoot
	// tried is what the reconciler wanted to store.
	tried   *v1beta1.Shoot
	refusal error
}

func (g *garden) maintain(ctx context.Context, shoot map[string]any) *maintained {
	m := &maintained{garden: g, before: decoded[v1beta1.Shoot](shoot)}
	reconciler := maintenance.Reconciler{Client: m, Clock: clock.RealClock{}, Recorder: &events.FakeRecorder{}}
	if _, err := reconciler.Reconcile(logr.NewContext(ctx, logr.Discard()), reconcile.Request{}); m.refusal == nil {
		check(err)
	}
	return m
}

func (m *maintained) Get(_ context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	switch object := object.(type) {
	case *v1beta1.Shoot:
		m.before.DeepCopyInto(object)
		metav1.SetMetaDataAnnotation(&object.ObjectMeta, "gardener.cloud/operation", "maintain")
	case *v1beta1.CloudProfile:
		stored, _, _ := m.garden.profiles.GetByKey(key.Name)
		stored.(*v1beta1.CloudProfile).DeepCopyInto(object)
	case *v1beta1.NamespacedCloudProfile:
		stored, _, _ := m.garden.ownProfiles.GetByKey(key.String())
		stored.(*v1beta1.NamespacedCloudProfile).DeepCopyInto(object)
	case *v1beta1.SecretBinding:
		object.Provider = &v1beta1.SecretBindingProvider{Type: m.before.Spec.Provider.Type}
	default:
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	return nil
}

func (m *maintained) Update(ctx context.Context, object client.Object, _ ...client.UpdateOption) error {
	// The second update repeats the dry run.
	if m.tried == nil {
		m.tried = object.(*v1beta1.Shoot).DeepCopy()
		m.refusal = m.garden.submit(ctx, asMap(m.tried), asMap(m.before), "").refusal
	}
	return m.refusal
}

func (*maintained) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }
func (*maintained) Create(context.Context, client.Object, ...client.CreateOption) error { return nil }
func (*maintained) Status() client.SubResourceWriter                                    { return noStatus{} }

type noStatus struct{ client.SubResourceWriter }

func (noStatus) Patch(context.Context, client.Object, client.Patch, ...client.SubResourcePatchOption) error {
	return nil
}

func asMap(shoot *v1beta1.Shoot) (object map[string]any) {
	check(utiljson.Unmarshal(encoded(shoot), &object))
	return object
}

// forced has, by its field, the outcome for each version that Gardener's helpers call expired or missing.
func (m *maintained) forced(ctx context.Context) map[string]string {
	profile, err := gardenerutils.GetCloudProfile(ctx, m, m.before)
	check(err)
	outcomes := map[string]string{}
	record := func(field, before, tried string) {
		if tried == before {
			tried = ""
		}
		outcomes[field] = forcedOutcome(tried != "" && m.refusal == nil, tried)
	}
	kubernetes := func(field, before, tried string) {
		listed, version, err := v1beta1helper.KubernetesVersionExistsInCloudProfile(profile, before)
		check(err)
		if !listed || v1beta1helper.VersionIsExpired(version) {
			record(field, before, tried)
		}
	}
	kubernetes("spec.kubernetes.version", m.before.Spec.Kubernetes.Version, m.tried.Spec.Kubernetes.Version)
	for i, pool := range m.before.Spec.Provider.Workers {
		at, tried, kubelet := fmt.Sprintf("spec.provider.workers[%d]", i), m.tried.Spec.Provider.Workers[i], m.before.Spec.Kubernetes.Version
		if pool.Kubernetes != nil && pool.Kubernetes.Version != nil {
			kubelet = *pool.Kubernetes.Version
			kubernetes(at+".kubernetes.version", kubelet, *tried.Kubernetes.Version)
		}
		_, image := v1beta1helper.DetermineMachineImageForName(profile, pool.Machine.Image.Name)
		machineType := ptr.Deref(v1beta1helper.FindMachineTypeByName(profile.Spec.MachineTypes, pool.Machine.Type), v1beta1.MachineType{})
		usable := helper.FilterMachineImageVersions(&image, pool, semver.MustParse(kubelet), &machineType, profile.Spec.MachineCapabilities)
		if listed, j := v1beta1helper.ShootMachineImageVersionExists(*usable, *pool.Machine.Image); !listed || v1beta1helper.VersionIsExpired(usable.Versions[j].ExpirableVersion) {
			record(at+".machine.image.version", *pool.Machine.Image.Version, *tried.Machine.Image.Version)
		}
	}
	return outcomes
}

func forcedOutcome(succeeds bool, version string) string {
	switch {
	case succeeds:
		return "forced " + version
	case version == "":
		return "stranded"
	default:
		return "refused " + version
	}
}

// removed lists the fields, and the names of the admission plugins, that the reconciler took out.
func (m *maintained) removed() []string {
	return missing("spec", asMap(m.before)["spec"], asMap(m.tried)["spec"])
}

func missing(at string, before, after any) (paths []string) {
	switch before := before.(type) {
	case map[string]any:
		after, _ := after.(map[string]any)
		for name, value := range before {
			if after[name] == nil && name != "featureGates" {
				paths = append(paths, at+"."+name)
			} else {
				paths = append(paths, missing(at+"."+name, value, after[name])...)
			}
		}
	case []any:
		after := after.([]any)
		for i, item := range before {
			if i < len(after) {
				paths = append(paths, missing(fmt.Sprintf("%s[%d]", at, i), item, after[i])...)
			} else {
				paths = append(paths, item.(map[string]any)["name"].(string))
			}
		}
	}
	return paths
}
