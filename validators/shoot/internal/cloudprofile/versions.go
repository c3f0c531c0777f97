package cloudprofile

import (
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

const (
	newestKubernetes = "spec.kubernetes.versions[0]"
	olderKubernetes  = "spec.kubernetes.versions[1]"

	lifecycleGate   = "VersionClassificationLifecycle"
	lifecycleGateOn = "featureGates: {" + lifecycleGate + ": true}"
	withLifecycle   = olderKubernetes + `: {version: 1.34.3, lifecycle: [{classification: supported}, {classification: expired, startTime: "2099-01-01T00:00:00Z"}]}`
)

var (
	versionRules = []*validators.Rule{ruleKubernetes, ruleNewestKubernetes, ruleClassification, ruleLifecycle, ruleOneSupported, ruleGate}

	ruleKubernetes = &validators.Rule{
		ID:      "shoot/cloudprofile-kubernetes",
		Summary: "A CloudProfile lists Kubernetes versions, each once and as three numbers.",
		Why:     "Gardener leaves the versions that are expired or unavailable out of a new CloudProfile, and does not judge them.",
		Refuses: []validators.Example{
			{Base: sample, Change: olderKubernetes + `.version: "1.35"`, Field: olderKubernetes + ".version"},
			{Base: sample, Change: olderKubernetes + ".version: 1.35.2", Field: olderKubernetes + ".version"},
		},
		Accepts: []validators.Example{{Base: sample, Change: olderKubernetes + ".version: 1.34.3"}},
	}
	ruleNewestKubernetes = &validators.Rule{
		ID:      "shoot/cloudprofile-newest-kubernetes",
		Summary: "The newest Kubernetes version of a CloudProfile never expires.",
		Why:     "Maintenance would have no version to move its Shoots to.",
		Refuses: []validators.Example{{Base: sample, Change: newestKubernetes + `.expirationDate: "2099-12-31T23:59:59Z"`, Field: newestKubernetes + ".expirationDate"}},
		Accepts: []validators.Example{{Base: sample, Before: "spec.kubernetes.versions[2].version: 1.36.0", Change: newestKubernetes + `.expirationDate: "2099-12-31T23:59:59Z"`}},
	}
	ruleClassification = &validators.Rule{
		ID:      "shoot/cloudprofile-classification",
		Summary: "A version in a CloudProfile is classified as preview, supported or deprecated, or else has a lifecycle.",
		Refuses: []validators.Example{
			{Base: sample, Change: olderKubernetes + ".classification: stable", Field: olderKubernetes + ".classification"},
			{Base: sample, As: validators.AsUpdate, Change: olderKubernetes + ".classification: expired", Field: olderKubernetes + ".classification"},
			{Base: sample, Parameters: lifecycleGateOn, Change: olderKubernetes + ".lifecycle: [{classification: deprecated}]", Field: olderKubernetes + ".lifecycle"},
		},
		Accepts: []validators.Example{{Base: sample, Change: olderKubernetes + ".classification: null"}},
	}
	ruleLifecycle = &validators.Rule{
		ID:      "shoot/cloudprofile-lifecycle",
		Summary: "A lifecycle goes through some of preview, supported, deprecated and expired, in that order, and each stage after the first has a start time that is no earlier.",
		Refuses: []validators.Example{
			{Base: sample, Parameters: lifecycleGateOn, Before: withLifecycle, Change: olderKubernetes + ".lifecycle[1].classification: preview", Field: olderKubernetes + ".lifecycle[1].classification"},
			{Base: sample, Parameters: lifecycleGateOn, Before: withLifecycle, Change: olderKubernetes + ".lifecycle[1]: {classification: deprecated}", Field: olderKubernetes + ".lifecycle[1].startTime"},
		},
		Accepts: []validators.Example{{Base: sample, Parameters: lifecycleGateOn, Change: withLifecycle}},
	}
	ruleOneSupported = &validators.Rule{
		ID:      "shoot/cloudprofile-supported-version",
		Summary: "Of the patches of one minor version in a CloudProfile, only one is classified as supported.",
		Refuses: []validators.Example{{Base: sample, Change: olderKubernetes + ".classification: supported", Field: olderKubernetes + ".classification"}},
		Accepts: []validators.Example{{Base: sample, Change: olderKubernetes + ": {version: 1.34.3, classification: supported}"}},
	}
	ruleGate = &validators.Rule{
		ID:      "shoot/cloudprofile-gate",
		Summary: "A CloudProfile has lifecycles or machineCapabilities only if Gardener's gate for them is on.",
		Why: "VersionClassificationLifecycle is off and CloudProfileCapabilities on, unless the featureGates parameter says otherwise. " +
			"A CloudProfile that is stored with a lifecycle shows that its gate is on.",
		Refuses: []validators.Example{
			{Base: sample, As: validators.AsManifest, Change: withLifecycle, Field: olderKubernetes + ".lifecycle"},
			{Base: sample, Parameters: "featureGates: {" + capabilityGate + ": false}", Change: oneArchitecture, Field: "spec.machineCapabilities"},
		},
		Accepts: []validators.Example{{Base: sample, As: validators.AsStored, Change: withLifecycle}},
	}
)

// stages are in the order in which a version goes through them.
var stages = []v1beta1.VersionClassification{
	v1beta1.ClassificationPreview, v1beta1.ClassificationSupported, v1beta1.ClassificationDeprecated, v1beta1.ClassificationExpired,
}

// listedVersion is a version of Kubernetes or of an image, at its place in the object.
type listedVersion struct {
	v1beta1.ExpirableVersion
	at fields.Field
	// number is nil if the text is no version.
	number *semver.Version
}

func listVersion(at fields.Field, v v1beta1.ExpirableVersion) listedVersion {
	number, _ := semver.NewVersion(v.Version)
	return listedVersion{v, at, number}
}

func (c *check) classification(v v1beta1.ExpirableVersion) v1beta1.VersionClassification {
	return landscape.Classification(v, c.now)
}

// needsVersions wants a version that Gardener keeps.
func needsVersions(list fields.Field, listed, kept int) {
	if listed > 0 && kept == 0 {
		list.Required("must have a version that can be used today, as Gardener drops the others from a new CloudProfile; to judge an update, give the old one")
	}
	atLeastOne(list, listed, "version")
}

var threeNumbers = regexp.MustCompile(`^\d+\.\d+\.\d+$`)

func (c *check) kubernetes(list fields.Field) {
	list = list.Under(ruleKubernetes)
	var kept []listedVersion
	seen := fields.Seen{}
	for i, version := range c.spec.Kubernetes.Versions {
		if c.old == nil && !c.classification(version).IsActive() {
			continue
		}
		v := listVersion(list.Index(i), version)
		kept = append(kept, v)
		if v.number == nil || !threeNumbers.MatchString(v.Version) {
			v.at.Child("version").Invalid("must be three numbers, such as 1.35.2")
		} else {
			once(v.at.Child("version"), v.Version, seen)
		}
	}
	needsVersions(list, len(c.spec.Kubernetes.Versions), len(kept))
	newestStays(kept)
	c.classifications(kept)
}

func newestStays(versions []listedVersion) {
	var newest listedVersion
	for _, v := range versions {
		if v.number != nil && (newest.number == nil || v.number.GreaterThan(newest.number)) {
			newest = v
		}
	}
	const refusal = "%.80s is the newest version, which cannot expire; remove this, or add a later version"
	f := newest.at.Under(ruleNewestKubernetes)
	if newest.ExpirationDate != nil {
		f.Child("expirationDate").Invalid(refusal, newest.Version)
	}
	if last := len(newest.Lifecycle) - 1; last >= 0 && newest.Lifecycle[last].Classification == v1beta1.ClassificationExpired {
		f.Child("lifecycle").Index(last).Invalid(refusal, newest.Version)
	}
}

// classifications judges the versions of Kubernetes, or those of one image.
func (c *check) classifications(versions []listedVersion) {
	for _, v := range versions {
		f := v.at.Under(ruleClassification)
		if ptr.Deref(v.Classification, "") != v1beta1.ClassificationExpired {
			fields.OneOf(f.Child("classification"), v.Classification, v1beta1.ClassificationPreview, v1beta1.ClassificationSupported, v1beta1.ClassificationDeprecated)
		} else if v.Lifecycle == nil { // Gardener lets it pass beside an empty list.
			f.Child("classification").Forbidden("a version expires by its date; set expirationDate instead")
		}
		if len(v.Lifecycle) == 0 {
			continue
		}
		if v.Classification != nil || v.ExpirationDate != nil {
			f.Child("lifecycle").Forbidden("takes the place of classification and expirationDate; keep either")
		}
		if on, named := c.gates[lifecycleGate]; named && !on {
			f.Under(ruleGate).Child("lifecycle").Forbidden("needs Gardener's gate %s, which is off; use classification and expirationDate", lifecycleGate)
		} else if !named && !c.keepsLifecycles {
			f.Under(ruleGate).Child("lifecycle").Unrecognised().Forbidden("needs Gardener's gate %s; if that is on, say so in the featureGates parameter", lifecycleGate)
		}
		lifecycle(f.Under(ruleLifecycle).Child("lifecycle"), v.Lifecycle)
	}
	c.oneSupportedPatch(versions)
}

func lifecycle(list fields.Field, planned []v1beta1.LifecycleStage) {
	var earliest metav1.Time
	for i, stage := range planned {
		f := list.Index(i)
		known := fields.OneOf(f.Child("classification"), &stage.Classification, stages...)
		if known && i > 0 && slices.Index(stages, stage.Classification) <= slices.Index(stages, planned[i-1].Classification) {
			f.Child("classification").Invalid("cannot follow %s; the order is %s", planned[i-1].Classification, fields.List(stages, "and"))
		}
		if i > 0 && stage.StartTime == nil {
			f.Child("startTime").Required("must be set in each stage but the first")
		} else if i > 0 && stage.StartTime.Before(&earliest) {
			f.Child("startTime").Invalid("must not be before the start of the stage before")
		}
		earliest = ptr.Deref(stage.StartTime, earliest)
	}
}

func hasLifecycles(spec *v1beta1.CloudProfileSpec) bool {
	return slices.ContainsFunc(spec.Kubernetes.Versions, func(v v1beta1.ExpirableVersion) bool { return len(v.Lifecycle) > 0 }) ||
		slices.ContainsFunc(spec.MachineImages, func(image v1beta1.MachineImage) bool {
			return slices.ContainsFunc(image.Versions, func(v v1beta1.MachineImageVersion) bool { return len(v.Lifecycle) > 0 })
		})
}

// isMarkedSupported is false of a version that is supported only by default or by its
// lifecycle. Gardener overlooks those where it looks for a supported one.
func (c *check) isMarkedSupported(v v1beta1.ExpirableVersion) bool {
	return ptr.Deref(v.Classification, "") == v1beta1.ClassificationSupported && c.classification(v) == v1beta1.ClassificationSupported
}

// isEverSupported is also true of a version that has expired since.
func isEverSupported(v v1beta1.ExpirableVersion) bool {
	return ptr.Deref(v.Classification, "") == v1beta1.ClassificationSupported ||
		slices.ContainsFunc(v.Lifecycle, func(stage v1beta1.LifecycleStage) bool {
			return stage.Classification == v1beta1.ClassificationSupported
		})
}

func (c *check) oneSupportedPatch(versions []listedVersion) {
	type minor struct{ major, minor uint64 }
	// Of two different patches, any version differs from one.
	twoSupported := map[minor][]*semver.Version{}
	for _, v := range versions {
		if v.number != nil && isEverSupported(v.ExpirableVersion) {
			key := minor{v.number.Major(), v.number.Minor()}
			if known := twoSupported[key]; len(known) < 2 && !slices.ContainsFunc(known, v.number.Equal) {
				twoSupported[key] = append(known, v.number)
			}
		}
	}
	for _, v := range versions {
		if v.number == nil || !c.isMarkedSupported(v.ExpirableVersion) {
			continue
		}
		patches := twoSupported[minor{v.number.Major(), v.number.Minor()}]
		if i := slices.IndexFunc(patches, func(other *semver.Version) bool { return !other.Equal(v.number) }); i >= 0 {
			v.at.Under(ruleOneSupported).Child("classification").Forbidden("%s is classified as supported too; make one of the two preview or deprecated", patches[i].Original())
		}
	}
}
