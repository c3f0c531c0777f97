package gardenlet

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var seedUpdateRules = []*validators.Rule{ruleSeedImmutable}

var ruleSeedImmutable = &validators.Rule{
	ID:      "gardenlet/seed-immutable",
	Summary: "An update keeps the seed's networks, IP families, ingress domain and backup location, and at least one default domain.",
	Why:     "A node network, an ingress, a backup and default domains can be added later. In a ConfigMap, the rule holds only if the old value made a valid Seed of the same name.",
	Refuses: []validators.Example{
		{As: validators.AsUpdate, Change: "seedConfig.spec.networks.pods: 10.243.0.0/16", Field: "seedConfig.spec.networks.pods"},
		{As: validators.AsUpdate, Before: defaultDomainExample, Change: "seedConfig.spec.dns.defaults: []", Field: "seedConfig.spec.dns.defaults"},
	},
	Accepts: []validators.Example{{As: validators.AsUpdate, Before: "seedConfig.spec.networks.nodes: null", Change: "seedConfig.spec.networks.nodes: 10.240.0.0/16"}},
}

func (c seedCheck) update(old *v1beta1.SeedSpec) {
	at, networks := c.at.Child("networks"), c.spec.Networks
	c.fixed(at.Child("pods"), networks.Pods, old.Networks.Pods)
	c.fixed(at.Child("services"), networks.Services, old.Networks.Services)
	if old.Networks.Nodes != nil && (networks.Nodes != nil || !c.awaitsShoot()) {
		unchanged(c.check, ruleSeedImmutable, at.Child("nodes"), networks.Nodes, old.Networks.Nodes)
	}
	if !slices.Equal(networks.IPFamilies, old.Networks.IPFamilies) {
		c.Invalid(ruleSeedImmutable, at.Child("ipFamilies"), "cannot change; keep %q", old.Networks.IPFamilies)
	}
	if c.spec.Ingress != nil && old.Ingress != nil {
		c.fixed(c.at.Child("ingress", "domain"), c.spec.Ingress.Domain, old.Ingress.Domain)
	}
	if len(c.spec.DNS.Defaults) == 0 && len(old.DNS.Defaults) > 0 {
		c.Forbidden(ruleSeedImmutable, c.at.Child("dns", "defaults"), "cannot become empty; keep at least one default domain")
	}
	switch at, backup := c.at.Child("backup"), c.spec.Backup; {
	case old.Backup == nil:
	case backup == nil:
		c.Invalid(ruleSeedImmutable, at, "cannot be removed once set; keep it")
	default:
		c.fixed(at.Child("provider"), backup.Provider, old.Backup.Provider)
		unchanged(c.check, ruleSeedImmutable, at.Child("region"), backup.Region, old.Backup.Region)
	}
}

// fixed is for the immutable fields that a ManagedSeed can take from its Shoot.
func (c seedCheck) fixed(at *field.Path, value, old string) {
	if !c.awaitsShoot() || (value != "" && old != "") {
		unchanged(c.check, ruleSeedImmutable, at, &value, &old)
	}
}
