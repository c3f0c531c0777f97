package shoot

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

var (
	offerRules = []*validators.Rule{ruleOfferedProvider, ruleOfferedRegion, ruleOfferedZone, ruleOfferedKubernetes, ruleOfferedRestriction, ruleNodeLimit, ruleZonePinning}

	ruleOfferedProvider = &validators.Rule{
		ID:      "shoot/offered-provider",
		Summary: "The provider type is the CloudProfile's.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.provider.type: gcp", Field: "spec.provider.type"}},
		Accepts: []validators.Example{{With: awsProfile}},
	}
	ruleOfferedRegion = &validators.Rule{
		ID:      "shoot/offered-region",
		Summary: "A new Shoot's region is one of the CloudProfile's.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.region: eu-wset-1", Field: "spec.region"}},
		Accepts: []validators.Example{{With: awsProfile, As: validators.AsStored, Change: "spec.region: eu-south-9"}},
	}
	ruleOfferedZone = &validators.Rule{
		ID:      "shoot/offered-zone",
		Summary: "When a pool's zones are set or changed, the region has them all.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[0].zones[1]: eu-west-1f", Field: "spec.provider.workers[0].zones[1]"}},
		Accepts: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[0].zones: [eu-west-1b]"}},
	}
	ruleOfferedKubernetes = &validators.Rule{
		ID:      "shoot/offered-kubernetes-version",
		Summary: "The CloudProfile lists a Kubernetes version that is set or changed, and for a new Shoot or pool it has not expired.",
		Why:     "An update may go to an expired version, as the next step of an upgrade. A version without its patch number becomes the newest one that is classified as supported.",
		Refuses: []validators.Example{
			{With: awsProfile, Change: "spec.kubernetes.version: 1.35.1", Field: "spec.kubernetes.version"},
			{With: awsProfile, As: validators.AsManifest, Change: `spec.kubernetes.version: "1.36"`, Field: "spec.kubernetes.version"},
		},
		Accepts: []validators.Example{
			{With: awsProfile, As: validators.AsUpdate, Before: on134, Change: "spec.kubernetes.version: 1.35.1"},
			{With: awsProfile, As: validators.AsManifest, Change: `spec.kubernetes.version: "1.35"`},
		},
	}
	ruleOfferedRestriction = &validators.Rule{
		ID:      "shoot/offered-access-restriction",
		Summary: "When access restrictions are set or changed, the region offers them all.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.accessRestrictions: [{name: us-only}]", Field: "spec.accessRestrictions[0].name"}},
		Accepts: []validators.Example{{With: awsProfile, Change: "spec.accessRestrictions: [{name: eu-only}]"}},
	}
	ruleNodeLimit = &validators.Rule{
		ID:      "shoot/node-limit",
		Summary: "The minimums of all pools add up to no more than the CloudProfile's limit.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[1].minimum: 19", Field: "spec.provider.workers"}},
		Accepts: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[1].minimum: 18"}},
	}
	ruleZonePinning = &validators.Rule{
		ID:      "shoot/zone-pinning",
		Summary: "A control plane is pinned to zones only if the CloudProfile allows it.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.controlPlane.zones: " + threeZones, Field: "spec.controlPlane.zones"}},
		Accepts: []validators.Example{{With: awsProfile + "  controlPlane: {allowZonePinning: true}\n", Change: "spec.controlPlane.zones: " + threeZones}},
	}
)

// offers compares the Shoot with what its profile offers.
func (c *check) offers() {
	spec, old := &c.shoot.Spec, &c.previous().Spec
	if wanted := c.profile.Spec.Type; spec.Provider.Type != wanted {
		c.Invalid(ruleOfferedProvider, c.specAt.Child("provider", "type"), "must be %s, the type of %s", wanted, c.profile)
	}
	if c.region() == nil && spec.Region != old.Region {
		regions := namesOf(c.profile.Spec.Regions, func(region v1beta1.Region) (string, bool) { return region.Name, true })
		c.NotSupported(ruleOfferedRegion, c.specAt.Child("region"), "%s has no region %.80q; %s", c.profile, spec.Region, choicesFor(spec.Region, regions))
	}
	c.offeredKubernetes(c.specAt.Child("kubernetes", "version"), spec.Kubernetes.Version, old.Kubernetes.Version, c.old == nil)
	c.offeredRestrictions()
	c.nodeLimit()
	if len(valueOf(spec.ControlPlane).Zones) > 0 && len(valueOf(old.ControlPlane).Zones) == 0 && !valueOf(c.profile.Spec.ControlPlane).AllowZonePinning {
		c.Forbidden(ruleZonePinning, c.specAt.Child("controlPlane", "zones"), "%s does not set allowZonePinning; leave the zones to Gardener", c.profile)
	}

	oldPools, choosesImages := poolsByName(old.Provider.Workers), !c.bringsOwnMachines()
	for i := range c.pools() {
		c.StopIfLate()
		pool, at := &c.pools()[i], c.poolAt(i)
		oldPool := oldPools[pool.Name]
		if pinned := pinnedVersion(pool); pinned != nil {
			before := old.Kubernetes.Version
			if oldPool != nil && pinnedVersion(oldPool) != nil {
				before = *pinnedVersion(oldPool)
			}
			c.offeredKubernetes(at.Child("kubernetes", "version"), *pinned, before, oldPool == nil)
		}
		c.offeredZones(at, pool, oldPool)
		c.offeredMachineType(at, pool, oldPool)
		c.offeredVolume(at, pool, oldPool)
		if choosesImages {
			c.offeredImage(at, pool, oldPool)
		}
		c.imageRuns(at, pool, oldPool)
	}
	c.reservations()
}

// region is nil if the profile does not list the Shoot's.
func (c *check) region() *v1beta1.Region {
	return c.profile.Region(c.shoot.Spec.Region)
}

func (c *check) offeredKubernetes(at *field.Path, text, old string, isNew bool) {
	usable := func(v *landscape.Version) bool { return !isNew || v.Active(c.today) }
	var reason string
	switch v := c.profile.KubernetesVersion(text); {
	case c.Manifest && leavesChoice(text):
		reason = fmt.Sprintf("%s classifies no version as supported that could complete %q", c.profile, text)
	case text == old, v != nil && usable(v):
		return
	case v == nil:
		reason = fmt.Sprintf("%s does not offer Kubernetes %.80q", c.profile, text)
	default:
		reason = fmt.Sprintf("in %s, Kubernetes %s %s", c.profile, text, c.whyInactive(v))
	}
	// Those of the same minor version come first.
	var near, far []string
	minor := text[:strings.LastIndex(text, ".")+1]
	for _, v := range c.profile.Kubernetes {
		switch {
		case !v.Active(c.today):
		case strings.HasPrefix(v.Text, minor):
			near = append(near, v.Text)
		default:
			far = append(far, v.Text)
		}
	}
	c.NotSupported(ruleOfferedKubernetes, at, "%s; %s", reason, choices(append(near, far...)))
}

func (c *check) whyInactive(v *landscape.Version) string {
	if v.Classification(c.today) == v1beta1.ClassificationExpired {
		if day, _ := v.Expiry(); !day.IsZero() {
			return "expired on " + day.Format(time.DateOnly)
		}
		return "has expired"
	}
	if day, planned := v.Release(c.today); planned {
		return "is unavailable until " + day.Format(time.DateOnly)
	}
	return "is unavailable"
}

func (c *check) offeredZones(at *field.Path, pool, old *v1beta1.Worker) {
	region, isNewRegion := c.region(), c.shoot.Spec.Region != c.previous().Spec.Region
	if isNewRegion && region == nil || !isNewRegion && old != nil && slices.Equal(pool.Zones, old.Zones) {
		return
	}
	offered := namesOf(valueOf(region).Zones, func(zone v1beta1.AvailabilityZone) (string, bool) { return zone.Name, true })
	for i, zone := range pool.Zones {
		if !slices.Contains(offered, zone) {
			c.NotSupported(ruleOfferedZone, at.Child("zones").Index(i), "%s has no zone %.80q in %s; %s", c.profile, zone, c.shoot.Spec.Region, choices(offered))
		}
	}
}

func restrictionsOf(shoot *v1beta1.Shoot) sets.Set[string] {
	return sets.New(namesOf(shoot.Spec.AccessRestrictions, func(r v1beta1.AccessRestrictionWithOptions) (string, bool) { return r.Name, true })...)
}

func (c *check) restrictionsChanged() bool {
	return !restrictionsOf(c.shoot).Equal(restrictionsOf(c.previous()))
}

func (c *check) offeredRestrictions() {
	switch region := c.region(); {
	case !c.restrictionsChanged():
	case region != nil:
		c.restrictionsAmong(ruleOfferedRestriction, region.AccessRestrictions, "the region "+region.Name)
	case c.old != nil:
		c.Forbidden(ruleOfferedRestriction, c.specAt.Child("accessRestrictions"), "cannot change, as %s no longer has the Shoot's region; keep them", c.profile)
	}
}

// restrictionsAmong says whether the owner offers all of the Shoot's access restrictions.
func (c *check) restrictionsAmong(rule *validators.Rule, list []v1beta1.AccessRestriction, owner string) bool {
	all, offered := true, namesOf(list, func(r v1beta1.AccessRestriction) (string, bool) { return r.Name, true })
	for i, restriction := range c.shoot.Spec.AccessRestrictions {
		if !slices.Contains(offered, restriction.Name) {
			all = false
			c.NotSupported(rule, c.specAt.Child("accessRestrictions").Index(i).Child("name"), "%s does not offer %.80q; %s", owner, restriction.Name, choices(offered))
		}
	}
	return all
}

func (c *check) nodeLimit() {
	var total int64
	for i := range c.pools() {
		total += int64(c.pools()[i].Minimum)
	}
	if limit := valueOf(c.profile.Spec.Limits).MaxNodesTotal; limit != nil && total > int64(*limit) && c.shoot.DeletionTimestamp == nil {
		c.Forbidden(ruleNodeLimit, c.poolsAt(), "the minimums add up to %d nodes, and %s allows %d", total, c.profile, *limit)
	}
}
