package gardenlet

import (
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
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

func (c seedCheck) update(at fields.Field) {
	spec, old, networks := c.spec, c.old, at.Child("networks")
	c.unchangedOrFromShoot(networks.Child("pods"), spec.Networks.Pods, old.Networks.Pods)
	c.unchangedOrFromShoot(networks.Child("services"), spec.Networks.Services, old.Networks.Services)
	if old.Networks.Nodes != nil && (spec.Networks.Nodes != nil || !c.awaitsShoot()) {
		fields.Unchanged(networks.Child("nodes"), spec.Networks.Nodes, old.Networks.Nodes)
	}
	fields.Unchanged(networks.Child("ipFamilies"), spec.Networks.IPFamilies, old.Networks.IPFamilies)
	if spec.Ingress != nil && old.Ingress != nil {
		c.unchangedOrFromShoot(at.Child("ingress").Child("domain"), spec.Ingress.Domain, old.Ingress.Domain)
	}
	if len(spec.DNS.Defaults) == 0 && len(old.DNS.Defaults) > 0 {
		at.Child("dns").Child("defaults").Forbidden("cannot become empty; keep at least one default domain")
	}
	switch at := at.Child("backup"); {
	case old.Backup == nil:
	case spec.Backup == nil:
		at.Invalid("cannot be removed once set; keep it")
	default:
		c.unchangedOrFromShoot(at.Child("provider"), spec.Backup.Provider, old.Backup.Provider)
		fields.Unchanged(at.Child("region"), spec.Backup.Region, old.Backup.Region)
	}
}

func (c seedCheck) unchangedOrFromShoot(at fields.Field, value, old string) {
	if !c.awaitsShoot() || (value != "" && old != "") {
		fields.Unchanged(at, value, old)
	}
}
