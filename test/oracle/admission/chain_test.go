// Package admission compares the shoot validator, given a Shoot's CloudProfile, Seed and
// Project, with Gardener's admission plugins around its strategies.
package admission

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/gardener/gardener/pkg/api"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	registry "github.com/gardener/gardener/pkg/apiserver/registry/core/shoot"
	coreinformers "github.com/gardener/gardener/pkg/client/core/informers/externalversions"
	securityinformers "github.com/gardener/gardener/pkg/client/security/informers/externalversions"
	seedinformers "github.com/gardener/gardener/pkg/client/seedmanagement/informers/externalversions"
	"github.com/gardener/gardener/pkg/controllermanager/controller/namespacedcloudprofile"
	"github.com/gardener/gardener/pkg/features"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	"github.com/gardener/gardener/plugin/pkg/shoot/dns"
	"github.com/gardener/gardener/plugin/pkg/shoot/mutator"
	"github.com/gardener/gardener/plugin/pkg/shoot/resourcereservation"
	"github.com/gardener/gardener/plugin/pkg/shoot/tolerationrestriction"
	"github.com/gardener/gardener/plugin/pkg/shoot/tolerationrestriction/apis/shoottolerationrestriction"
	"github.com/gardener/gardener/plugin/pkg/shoot/validator"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	kubeinformers "k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

func TestMain(m *testing.M) {
	check(features.DefaultFeatureGate.Add(features.AllFeatureGates))
	check(features.DefaultFeatureGate.SetFromMap(map[string]bool{string(features.InPlaceNodeUpdates): true}))
	// Most of the time goes into short-lived copies of objects.
	debug.SetGCPercent(800)
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// garden is Gardener's API server, with the plugins that read the four kinds, in their
// order and default configuration. Its informers never start: their caches are filled by hand.
type garden struct {
	plugins                                      admission.Interface
	profiles, ownProfiles, seeds, projects, keys cache.Store
	oldKeys                                      cache.Store
}

func newGarden() *garden {
	objects, security := coreinformers.NewSharedInformerFactory(nil, 0), securityinformers.NewSharedInformerFactory(nil, 0)
	kube := kubeinformers.NewSharedInformerFactory(nil, 0)
	domains, validating := dns.New(), validator.New()
	plugins := []admission.Interface{
		tolerationrestriction.New(&shoottolerationrestriction.Configuration{}), domains, mutator.New(), validating, resourcereservation.New(false, labels.Everything()),
	}
	for _, plugin := range plugins {
		wired := plugin.(interface {
			AssignReadyFunc(admission.ReadyFunc)
			SetCoreInformerFactory(coreinformers.SharedInformerFactory)
		})
		wired.SetCoreInformerFactory(objects)
		wired.AssignReadyFunc(func() bool { return true })
	}
	domains.SetKubeInformerFactory(kube)
	validating.SetKubeInformerFactory(kube)
	validating.SetSecurityInformerFactory(security)
	validating.SetSeedManagementInformerFactory(seedinformers.NewSharedInformerFactory(nil, 0))
	validating.SetAuthorizer(authorizer.AuthorizerFunc(func(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
		return authorizer.DecisionAllow, "", nil
	}))
	kinds := objects.Core().V1beta1()
	return &garden{
		plugins:  admission.NewChainHandler(plugins...),
		profiles: kinds.CloudProfiles().Informer().GetStore(), ownProfiles: kinds.NamespacedCloudProfiles().Informer().GetStore(),
		seeds: kinds.Seeds().Informer().GetStore(), projects: kinds.Projects().Informer().GetStore(),
		oldKeys: kinds.SecretBindings().Informer().GetStore(),
		keys:    security.Security().V1alpha1().CredentialsBindings().Informer().GetStore(),
	}
}

// decoded gives an object its defaults too.
func decoded[T any, P interface {
	*T
	runtime.Object
}](object any) P {
	typed := P(new(T))
	check(utiljson.Unmarshal(encoded(object), typed))
	api.Scheme.Default(typed)
	return typed
}

func encoded(object any) json.RawMessage {
	text, err := json.Marshal(object)
	check(err)
	return text
}

// hold stores the related objects, as Gardener's API server and controllers would.
func (g *garden) hold(s scene) {
	for _, store := range []cache.Store{g.profiles, g.ownProfiles, g.seeds, g.projects} {
		check(store.Replace(nil, ""))
	}
	for _, object := range s.related("CloudProfile") {
		var internal core.CloudProfile
		stored := &v1beta1.CloudProfile{}
		check(api.Scheme.Convert(decoded[v1beta1.CloudProfile](object), &internal, nil))
		gardenerutils.SyncArchitectureCapabilityFields(internal.Spec, core.CloudProfileSpec{})
		check(api.Scheme.Convert(&internal, stored, nil))
		check(g.profiles.Add(stored))
	}
	for _, object := range s.related("NamespacedCloudProfile") {
		own := decoded[v1beta1.NamespacedCloudProfile](object)
		if parent, found, _ := g.profiles.GetByKey(own.Spec.Parent.Name); found {
			namespacedcloudprofile.MergeCloudProfiles(own, parent.(*v1beta1.CloudProfile).DeepCopy())
			api.Scheme.Default(own)
			check(g.ownProfiles.Add(own))
		}
	}
	for _, object := range s.related("Seed") {
		check(g.seeds.Add(decoded[v1beta1.Seed](object)))
	}
	for _, object := range s.related("Project") {
		check(g.projects.Add(decoded[v1beta1.Project](object)))
	}
}

// outcome has the Shoot as the mutating plugins left it, and as it is stored unless it was refused.
type outcome struct {
	mutated, stored map[string]any
	refusal         error
}

// submit takes a panic for a refusal, as the server does.
func (g *garden) submit(ctx context.Context, object, oldObject map[string]any, subResource string) (o outcome) {
	shoot, old := internalShoot(object), runtime.Object(nil)
	defer func() {
		if cause := recover(); cause != nil {
			o.refusal = fmt.Errorf("panic: %v", cause)
		}
	}()
	// Credentials are another kind, and always right.
	if name := shoot.Spec.CredentialsBindingName; name != nil {
		check(g.keys.Add(&securityv1alpha1.CredentialsBinding{
			ObjectMeta:     metav1.ObjectMeta{Namespace: shoot.Namespace, Name: *name},
			Provider:       securityv1alpha1.CredentialsBindingProvider{Type: shoot.Spec.Provider.Type},
			CredentialsRef: corev1.ObjectReference{APIVersion: "v1", Kind: "Secret"},
		}))
	}
	if name := shoot.Spec.SecretBindingName; name != nil {
		check(g.oldKeys.Add(&v1beta1.SecretBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: shoot.Namespace, Name: *name},
			Provider:   &v1beta1.SecretBindingProvider{Type: shoot.Spec.Provider.Type},
		}))
	}
	operation := admission.Create
	if oldObject != nil {
		operation, old = admission.Update, internalShoot(oldObject)
	}
	attributes := admission.NewAttributesRecord(shoot, old, core.Kind("Shoot").WithVersion("v1beta1"), shoot.Namespace, shoot.Name,
		core.Resource("shoots").WithVersion("v1beta1"), subResource, operation, nil, false, &user.DefaultInfo{Name: "owner"})
	ctx = klog.NewContext(request.WithNamespace(ctx, shoot.Namespace), klog.Logger{})
	if o.refusal = g.plugins.(admission.MutationInterface).Admit(ctx, attributes, nil); o.refusal != nil {
		return o
	}
	o.mutated = external(shoot)
	switch {
	case old == nil:
		rest.WipeObjectMetaSystemFields(shoot)
		shoot.UID, shoot.CreationTimestamp = "7c1e4a52", metav1.Unix(1_767_600_000, 0)
		if shoot.Name == "" {
			shoot.Name = shoot.GenerateName + "abcde"
		}
		o.refusal = rest.BeforeCreate(registry.NewStrategy(0), ctx, shoot)
	case subResource == "":
		o.refusal = rest.BeforeUpdate(registry.NewStrategy(0), ctx, shoot, old)
	default:
		o.refusal = rest.BeforeUpdate(registry.NewBindingStrategy(), ctx, shoot, old)
	}
	if o.refusal == nil {
		o.refusal = g.plugins.(admission.ValidationInterface).Validate(ctx, attributes, nil)
	}
	if o.refusal == nil {
		shoot.ResourceVersion = "1"
		o.stored = external(shoot)
	}
	return o
}

func internalShoot(object map[string]any) *core.Shoot {
	var shoot core.Shoot
	check(api.Scheme.Convert(decoded[v1beta1.Shoot](object), &shoot, nil))
	return &shoot
}

func external(shoot *core.Shoot) (object map[string]any) {
	var versioned v1beta1.Shoot
	check(api.Scheme.Convert(shoot, &versioned, nil))
	versioned.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind("Shoot"))
	check(utiljson.Unmarshal(encoded(&versioned), &object))
	return object
}
