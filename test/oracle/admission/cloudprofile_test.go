package admission

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/gardener/gardener/pkg/api"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	registry "github.com/gardener/gardener/pkg/apiserver/registry/core/cloudprofile"
	coreinformers "github.com/gardener/gardener/pkg/client/core/informers/externalversions"
	"github.com/gardener/gardener/pkg/features"
	"github.com/gardener/gardener/plugin/pkg/global/extensionlabels"
	"github.com/gardener/gardener/plugin/pkg/global/resourcereferencemanager"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/world/usage"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

var profileRule = regexp.MustCompile(`^shoot/cloudprofile-`)

// TestMutantsOfCloudProfiles compares verdicts and, where Gardener gives paths, the parts of the spec that are at fault.
func TestMutantsOfCloudProfiles(t *testing.T) {
	validator := shoot.New()
	set, described, differences := ruletest.Set(t, validator), validator.Describe(), run.Differences(t, nil)
	source := newProfileSource()
	t.Cleanup(func() { setProfileGates(false, true) })
	tally, decided := map[string]int{}, map[string]int{}
	for i, rng := range run.Mutants() {
		m := source.next(t.Context(), rng)
		verdict := m.judge(t.Context(), set, described.Needs)
		differences.Count(m.review, verdict, m.refusal != nil, fmt.Sprintf("%v\nin %s", m.refusal, encoded(m.scene)))
		tally[m.kind+" "+string(verdict.Result)]++

		rules, parts := sets.New[string](), sets.New[string]()
		for _, f := range verdict.Errors {
			if rules.Insert(f.Rule); f.Rule != usage.Rule {
				parts.Insert(part.FindString(f.Field))
			}
			if !ruletest.IsRealPath(m.scene["profile"], f.Field) {
				differences.Add(i, f.Rule+" names no real place", f.Field)
			}
		}
		switch theirs := m.partsAtFault(parts); {
		case verdict.Result == validators.Unchecked:
			differences.Add(i, "unchecked", verdict.Reason)
		case m.refusal == nil && verdict.Result != validators.Valid:
			differences.Add(i, fmt.Sprintf("%s: only we refuse, by %v", m.kind, sets.List(rules)), verdict.Errors[0].Field+": "+verdict.Errors[0].Message)
		case m.refusal != nil && verdict.Result != validators.Invalid, !theirs.Equal(parts):
			differences.Add(i, fmt.Sprintf("%s: we refuse %v, and Gardener %v", m.kind, sets.List(parts), sets.List(theirs)), m.refusal.Error())
		case len(rules) == 1:
			decided[verdict.Errors[0].Rule]++
		}
	}
	t.Logf("by kind: %v", tally)
	for _, rule := range described.Rules {
		if run.IsCI() && profileRule.MatchString(rule.ID) && decided[rule.ID] == 0 {
			t.Errorf("%s decided no verdict alone; add choices that reach it", rule.ID)
		}
	}
	differences.Report()
}

var part = regexp.MustCompile(`^(metadata|spec\.\w+)`)

// partsAtFault puts a fault of a field that Gardener has derived at the one that it came from.
func (m *profileMutant) partsAtFault(ours sets.Set[string]) sets.Set[string] {
	parts := sets.New[string]()
	if status, is := errors.AsType[*apierrors.StatusError](m.refusal); is && apierrors.IsInvalid(m.refusal) {
		for _, cause := range status.ErrStatus.Details.Causes {
			switch {
			case cause.Field == "metadata.labels" && typeLabel.MatchString(cause.Message):
				cause.Field = "spec.type"
			case olderArchitecture.MatchString(cause.Field) && !ours.Has("spec.machineTypes") && fieldpath.Resolve(m.scene["profile"], cause.Field).Missing != "":
				cause.Field = "spec.machineCapabilities"
			}
			parts.Insert(part.FindString(cause.Field))
		}
	}
	return parts
}

var (
	typeLabel         = regexp.MustCompile(`"provider\.extensions\.gardener\.cloud/`)
	olderArchitecture = regexp.MustCompile(`^spec\.machineTypes\[\d+]\.architecture$`)
)

type profileMutant struct {
	kind    string
	scene   scene
	old     map[string]any
	review  validators.Review
	refusal error
}

// judge takes a candidate through the steps of a run: first the Shoot, then the CloudProfile.
func (m *profileMutant) judge(ctx context.Context, set *validators.Set, needs []*validators.Need) validators.Verdict {
	today := scene{"own": m.scene["own"], "sibling": m.scene["sibling"]}
	if m.kind != "candidate" {
		return set.In(newWorld(needs, today, false), nil).Review(ctx, m.review)
	}
	today["profile"] = m.old
	set = set.In(newWorld(needs, today, false), newWorld(needs, scene{"profile": m.scene["profile"]}, false))
	shoots := usage.Shoots{AllSeen: true}
	warnings := set.Review(ctx, validators.Review{Planned: true, Object: encoded(m.scene.shoot())}).Warnings
	if slices.ContainsFunc(warnings, func(f validators.Finding) bool { return f.Rule == usage.Rule }) {
		shoots.Add("orders")
	}
	return set.Review(usage.With(ctx, shoots), m.review)
}

type profileSource struct {
	*profileServer
	base    map[string]any
	themes  map[string]theme
	mutator *mutate.Mutator
}

func newProfileSource() profileSource {
	s := profileSource{profileServer: newProfileServer()}
	var file struct {
		Scene  map[string]any   `json:"scene"`
		Themes map[string]theme `json:"themes"`
	}
	read("cloudprofiles.yaml", &file)
	s.base, s.themes = file.Scene, file.Themes
	var err error
	// A flavor is written as a plain map, unlike its Go type.
	s.mutator, err = mutate.New[v1beta1.CloudProfile](nil, "metadata", "status", "spec.machineImages[].versions[].capabilityFlavors")
	check(err)
	return s
}

func setProfileGates(lifecycles, capabilities bool) {
	check(features.DefaultFeatureGate.SetFromMap(map[string]bool{
		string(features.VersionClassificationLifecycle): lifecycles, string(features.CloudProfileCapabilities): capabilities,
	}))
}

func (s profileSource) next(ctx context.Context, rng *rand.Rand) profileMutant {
	main := s.themes[pick(rng, slices.Sorted(maps.Keys(s.themes)))]
	m := profileMutant{kind: pick(rng, []string{"manifest", "manifest", "update", "update", "candidate", "candidate", "candidate", "stored"})}
	profile := func() map[string]any { return m.scene["profile"].(map[string]any) }

	// The old CloudProfile is one that Gardener has accepted, with both gates on and nothing that used it.
	setProfileGates(true, true)
	s.hold(nil)
	for m.old == nil {
		m.scene = runtime.DeepCopyJSON(s.base)
		first, err := s.submit(ctx, profile(), nil)
		check(err)
		if len(main.Start) > 0 {
			m.scene.setAll(pick(rng, main.Start))
		}
		for range rng.IntN(3) {
			main.change(rng, m.scene)
		}
		m.old, _ = s.submit(ctx, profile(), first)
	}
	if rng.IntN(2) == 0 && m.kind != "manifest" {
		m.scene["profile"] = runtime.DeepCopyJSON(m.old)
	}
	for range 1 + rng.IntN(3) {
		if rng.IntN(12) == 0 {
			s.mutator.Mutate(rng, profile())
			break
		}
		main.change(rng, m.scene)
	}
	lifecycles, capabilities := rng.IntN(10) > 0, rng.IntN(20) > 0
	setProfileGates(lifecycles, capabilities)
	m.review.Parameters = fmt.Appendf(nil, `{"profile":"upstream","featureGates":{"VersionClassificationLifecycle":%t,"CloudProfileCapabilities":%t}}`, lifecycles, capabilities)

	switch m.kind {
	case "manifest":
		m.review.Operation, m.review.Manifest, m.old = validators.Create, true, nil
	case "update":
		m.review.Operation, m.review.OldObject = validators.Update, encoded(m.old)
		// The review of a write knows no Shoots.
		m.scene.set("shoot.spec.cloudProfile.name", "other")
	case "candidate":
		m.review.Operation, m.review.Manifest, m.review.Planned = validators.Create, true, true
		m.scene.set("profile.metadata.name", "main")
	case "stored":
		m.scene["profile"] = runtime.DeepCopyJSON(m.old)
	}
	s.hold(m.scene)
	m.review.Object = encoded(profile())
	_, m.refusal = s.submit(ctx, profile(), m.old)
	return m
}

// profileServer is Gardener's API server with the plugins that see a CloudProfile.
type profileServer struct {
	labels              *extensionlabels.ExtensionLabels
	references          *resourcereferencemanager.ReferenceManager
	shoots, ownProfiles cache.Store
}

func newProfileServer() *profileServer {
	objects := coreinformers.NewSharedInformerFactory(nil, 0)
	kinds := objects.Core().V1beta1()
	s := &profileServer{extensionlabels.New(), resourcereferencemanager.New(), kinds.Shoots().Informer().GetStore(), kinds.NamespacedCloudProfiles().Informer().GetStore()}
	s.labels.AssignReadyFunc(func() bool { return true })
	s.references.AssignReadyFunc(func() bool { return true })
	s.references.SetCoreInformerFactory(objects)
	return s
}

func (s *profileServer) hold(users scene) {
	check(errors.Join(s.shoots.Replace(nil, ""), s.ownProfiles.Replace(nil, "")))
	for _, object := range users.related("Shoot") {
		check(s.shoots.Add(decoded[v1beta1.Shoot](object)))
	}
	for _, object := range users.related("NamespacedCloudProfile") {
		check(s.ownProfiles.Add(decoded[v1beta1.NamespacedCloudProfile](object)))
	}
}

// submit returns the CloudProfile as it is stored, or the refusal.
func (s *profileServer) submit(ctx context.Context, object, oldObject map[string]any) (stored map[string]any, err error) {
	internal := func(object map[string]any) *core.CloudProfile {
		var profile core.CloudProfile
		check(api.Scheme.Convert(decoded[v1beta1.CloudProfile](object), &profile, nil))
		profile.ResourceVersion = "1"
		return &profile
	}
	profile, old, operation := internal(object), runtime.Object(nil), admission.Create
	if oldObject != nil {
		old, operation = internal(oldObject), admission.Update
	}
	attributes := admission.NewAttributesRecord(profile, old, core.Kind("CloudProfile").WithVersion("v1beta1"), "", profile.Name,
		core.Resource("cloudprofiles").WithVersion("v1beta1"), "", operation, nil, false, nil)
	ctx = klog.NewContext(request.WithNamespace(ctx, ""), klog.Logger{})
	check(s.labels.Admit(ctx, attributes, nil))
	if old == nil {
		rest.WipeObjectMetaSystemFields(profile)
		profile.UID, profile.CreationTimestamp = "7c1e4a52", metav1.Unix(1_767_600_000, 0)
		err = rest.BeforeCreate(registry.Strategy, ctx, profile)
	} else {
		err = rest.BeforeUpdate(registry.Strategy, ctx, profile, old)
	}
	if err == nil {
		err = s.references.Validate(ctx, attributes, nil)
	}
	if err != nil {
		return nil, err
	}
	var versioned v1beta1.CloudProfile
	check(api.Scheme.Convert(profile, &versioned, nil))
	versioned.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind("CloudProfile"))
	check(utiljson.Unmarshal(encoded(&versioned), &stored))
	return stored, nil
}
