package shoot

import (
	"maps"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const taintedSeed = euSeed + "  taints: [{key: tier, value: gold}]\n"

var (
	seedRules = []*validators.Rule{ruleSeedDeleted, ruleSeedTaints, ruleSeedSelected, ruleSeedRestriction, ruleSeedZones, ruleSeedNetworks}

	ruleSeedDeleted = &validators.Rule{
		ID:      "shoot/seed-deleted",
		Summary: "A Seed that is being deleted takes no Shoot, and those on it change neither their spec nor their annotations.",
		Refuses: []validators.Example{{With: deletedSeed, Change: scheduled, Field: "spec.seedName"}},
		Accepts: []validators.Example{{With: deletedSeed, As: validators.AsUpdate, Before: scheduled, Change: `metadata.annotations: {confirmation.gardener.cloud/deletion: "true"}`}},
	}
	ruleSeedTaints = &validators.Rule{
		ID:      "shoot/seed-taints",
		Summary: "A Shoot that is put on a Seed tolerates all its taints.",
		Refuses: []validators.Example{{With: taintedSeed, Change: scheduled, Field: "spec.seedName"}},
		Accepts: []validators.Example{{With: taintedSeed, Change: scheduled + "spec.tolerations: [{key: tier, value: gold}]"}},
	}
	ruleSeedSelected = &validators.Rule{
		ID:      "shoot/seed-selected",
		Summary: "The Seed matches the Shoot's seed selector when that is set or changed, and the CloudProfile's when the Shoot is put on it.",
		Refuses: []validators.Example{{With: euSeed, Change: scheduled + "spec.seedSelector.matchLabels: {area: us}", Field: "spec.seedSelector"}},
		Accepts: []validators.Example{{With: euSeed, Change: scheduled + selectingEU}},
	}
	ruleSeedRestriction = &validators.Rule{
		ID:      "shoot/seed-access-restriction",
		Summary: "The Seed has the Shoot's access restrictions, when those or the Seed change.",
		Refuses: []validators.Example{{With: euSeed, Change: scheduled + "spec.accessRestrictions: [{name: eu-only}]", Field: "spec.accessRestrictions[0].name"}},
		Accepts: []validators.Example{{With: euSeed + "  accessRestrictions: [{name: eu-only}]\n", Change: scheduled + "spec.accessRestrictions: [{name: eu-only}]"}},
	}
	ruleSeedZones = &validators.Rule{
		ID:      "shoot/seed-zones",
		Summary: "The Seed has three zones if the control plane is to survive the loss of one, and has those that it is pinned to.",
		Refuses: []validators.Example{{With: euSeed, Change: scheduled + "spec.controlPlane: {zones: [eu-west-1f]}", Field: "spec.controlPlane.zones[0]"}},
		Accepts: []validators.Example{{With: euSeed, Change: scheduled + "spec.controlPlane.zones: " + threeZones}},
	}
	ruleSeedNetworks = &validators.Rule{
		ID:      "shoot/seed-networks",
		Summary: "A Shoot with IPv4 that is put on a Seed has its ranges, outside those of Gardener's VPN and the Seed's IPv6 ones.",
		Why:     "IPv4 ranges may overlap the Seed's, as the VPN maps them.",
		Refuses: []validators.Example{
			{With: euSeed, Change: scheduled + "spec.networking.services: 243.0.0.0/16", Field: "spec.networking.services"},
			{With: euSeed, As: validators.AsManifest, Change: scheduled + "spec.networking.services: null", Field: "spec.networking.services"},
		},
		Accepts: []validators.Example{{With: euSeed, Change: scheduled + "spec.networking.services: 10.160.0.0/16"}},
	}
)

// joinsSeed says that this write puts the Shoot on its seed, for the first time or from another.
func (c *check) joinsSeed() bool {
	return !fields.Same(c.shoot.Spec.SeedName, c.previous().Spec.SeedName)
}

func (c *check) onSeed() {
	spec, joins, at := &c.shoot.Spec, c.joinsSeed(), c.specAt.Child("seedName")
	if c.seed.DeletionTimestamp != nil {
		c.onDeletedSeed()
	}
	if selector := spec.SeedSelector; selector != nil && !fields.Same(selector, c.previous().Spec.SeedSelector) {
		f := c.field(ruleSeedSelected, c.specAt.Child("seedSelector"))
		if !c.selectsSeed(selector) {
			f.Invalid("must match the labels of the Shoot's Seed, %s", c.seed.Name)
		}
		if own := c.seed.Spec.Provider.Type; len(selector.ProviderTypes) > 0 && !slices.Contains(selector.ProviderTypes, own) {
			f.Child("providerTypes").Invalid("must list %s, the type of the Shoot's Seed", own)
		}
	}
	if joins || c.restrictionsChanged() {
		offered := c.seed.Spec.AccessRestrictions
		if c.restrictionsAmong(ruleSeedRestriction, offered, "the Seed "+c.seed.Name) && joins && len(spec.AccessRestrictions) > len(offered) {
			c.Duplicate(ruleSeedRestriction, c.specAt.Child("accessRestrictions"), "has more entries than the Seed %s; name each restriction once", c.seed.Name)
		}
	}
	c.seedZones()
	c.seedNetworks()
	if joins {
		c.seedTaints(at)
		c.profileSelectsSeed(at)
	}
}

func (c *check) onDeletedSeed() {
	if c.joinsSeed() {
		c.Forbidden(ruleSeedDeleted, c.specAt.Child("seedName"), "the Seed %s is being deleted; choose another", c.seed.Name)
		return
	}
	if !c.sameSpec() {
		c.Forbidden(ruleSeedDeleted, c.specAt, "cannot change while the Seed %s is being deleted; move the Shoot first", c.seed.Name)
	}
	allowed := map[string]string{}
	maps.Copy(allowed, c.old.Annotations)
	if value, isSet := c.shoot.Annotations[constants.ConfirmationDeletion]; isSet {
		allowed[constants.ConfirmationDeletion] = value
	}
	if c.Manifest {
		// `kubectl apply` keeps those that others have set.
		maps.DeleteFunc(allowed, func(key, _ string) bool { _, named := c.shoot.Annotations[key]; return !named })
	}
	if !maps.Equal(c.shoot.Annotations, allowed) {
		c.Forbidden(ruleSeedDeleted, c.metaAt.Child("annotations"), "only %s can be set while the Seed %s is being deleted", constants.ConfirmationDeletion, c.seed.Name)
	}
}

func (c *check) selectsSeed(selector *v1beta1.SeedSelector) bool {
	matcher, err := metav1.LabelSelectorAsSelector(&selector.LabelSelector)
	return err == nil && matcher.Matches(labels.Set(c.seed.Labels))
}

func (c *check) profileSelectsSeed(at *field.Path) {
	if c.profile == nil || c.profile.Spec.SeedSelector == nil {
		return
	}
	selector, own := c.profile.Spec.SeedSelector, c.seed.Spec.Provider.Type
	if !c.selectsSeed(selector) {
		c.Clause("labels").Forbidden(ruleSeedSelected, at, "%s wants a Seed with %s; choose one", c.profile, metav1.FormatLabelSelector(&selector.LabelSelector))
	}
	if types := selector.ProviderTypes; len(types) > 0 && !slices.Contains(types, own) && !slices.Contains(types, "*") {
		c.Clause("type").Forbidden(ruleSeedSelected, at, "is a Seed on %s, and %s wants one on %s", own, c.profile, fields.List(types, "or"))
	}
}

func (c *check) seedTaints(at *field.Path) {
	// Of several tolerations with one key, only the last counts.
	tolerated := map[string]string{}
	for _, toleration := range c.shoot.Spec.Tolerations {
		tolerated[toleration.Key] = valueOf(toleration.Value)
	}
	var awaitsDefaults bool
	if c.Manifest && c.old == nil {
		_, project := c.findProject()
		awaitsDefaults = project == validators.NotLoaded
	}
	for _, taint := range c.seed.Spec.Taints {
		value, hasKey := tolerated[taint.Key]
		if hasKey && (taint.Value == nil || *taint.Value == value) {
			continue
		}
		about := c.About(tolerationID(v1beta1.Toleration(taint)))
		if awaitsDefaults && !hasKey {
			about.AsWarnings().Forbidden(ruleSeedTaints, at, "the Seed %s has this taint; add a toleration, unless the Project does so by default", c.seed.Name)
		} else {
			about.Forbidden(ruleSeedTaints, at, "the Seed %s has this taint; add a toleration, or choose another Seed", c.seed.Name)
		}
	}
}

func (c *check) seedZones() {
	offered := c.seed.Spec.Provider.Zones
	if toleratesZoneLoss(c.shoot) && len(offered) < 3 {
		c.Forbidden(ruleSeedZones, toleranceAt, "zone needs a Seed with three zones, and %s has %d", c.seed.Name, len(offered))
	}
	pinned := valueOf(c.shoot.Spec.ControlPlane).Zones
	if slices.Equal(pinned, valueOf(c.previous().Spec.ControlPlane).Zones) {
		return
	}
	for i, zone := range pinned {
		if !slices.Contains(offered, zone) {
			c.NotSupported(ruleSeedZones, c.specAt.Child("controlPlane", "zones").Index(i), "the Seed %s has no zone %.80q; %s", c.seed.Name, zone, choices(offered))
		}
	}
}

func (c *check) seedNetworks() {
	networking, f := valueOf(c.shoot.Spec.Networking), c.field(ruleSeedNetworks, c.specAt.Child("networking"))
	if !slices.Contains(networking.IPFamilies, v1beta1.IPFamilyIPv4) {
		return
	}
	if networking.Pods == nil && !c.workerless() {
		f.Child("pods").Required("the Seed %s has no default for it; give a range", c.seed.Name)
	}
	// Gardener makes up a range for IPv6 services without workers.
	if networking.Services == nil && (!c.workerless() || !slices.Contains(networking.IPFamilies, v1beta1.IPFamilyIPv6)) {
		f.Child("services").Required("the Seed %s has no default for it; give a range", c.seed.Name)
	}
	if !c.joinsSeed() {
		return
	}
	c.outsideSeed(f.Child("nodes"), valueOf(networking.Nodes))
	c.outsideSeed(f.Child("pods"), valueOf(networking.Pods))
	c.outsideSeed(f.Child("services"), valueOf(networking.Services))

	actual, f := valueOf(c.shoot.Status.Networking), c.field(ruleSeedNetworks, field.NewPath("status", "networking"))
	if len(actual.Nodes)+len(actual.Pods)+len(actual.Services) == 0 {
		return
	}
	all := func(f fields.Field, ranges []string, required bool) {
		if required && len(ranges) == 0 {
			f.Required("Gardener needs it to move the Shoot; reconcile the Shoot first")
		}
		for i, text := range ranges {
			c.outsideSeed(f.Index(i), text)
		}
	}
	all(f.Child("nodes"), actual.Nodes, false)
	all(f.Child("pods"), actual.Pods, !c.workerless())
	all(f.Child("services"), actual.Services, true)
}

func (c *check) outsideSeed(f fields.Field, text string) {
	network, own := gardener.ParseNetwork(f, text), c.seed.Spec.Networks
	network.CheckUnreserved(ruleSeedNetworks)
	if network.Family() != v1beta1.IPFamilyIPv6 {
		return
	}
	for _, other := range []string{valueOf(own.Nodes), own.Pods, own.Services} {
		if network.Prefix.Overlaps(gardener.ParseNetwork(f, other).Prefix) {
			f.Invalid("overlaps %s of the Seed %s; choose a range outside it, or another Seed", other, c.seed.Name)
			return
		}
	}
}
