package shoot

import (
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
)

const seedWithDomain = euSeed + "  dns: {defaults: [{domain: example.com}]}\n---\n" + shopProject

var seedDomainRules = []*validators.Rule{ruleDefaultDomain}

var ruleDefaultDomain = &validators.Rule{
	ID:      "shoot/default-domain",
	Summary: "A domain under one of the Seed's default domains is SHOOT.PROJECT.DOMAIN, and has no primary provider of its own.",
	Refuses: []validators.Example{{With: seedWithDomain, Change: scheduled + "spec.dns.domain: orders.example.com", Field: "spec.dns.domain"}},
	Accepts: []validators.Example{{With: seedWithDomain, Change: scheduled}},
}

func hasUnmanagedDNS(shoot *v1beta1.Shoot) bool {
	providers := valueOf(shoot.Spec.DNS).Providers
	return len(providers) > 0 && valueOf(providers[0].Type) == unmanagedDNS
}

// defaultDomain is the first of the seed's that the Shoot's domain lies under, if any.
func defaultDomain(shoot *v1beta1.Shoot, seed *v1beta1.Seed) string {
	for _, provider := range seed.Spec.DNS.Defaults {
		if strings.HasSuffix(valueOf(valueOf(shoot.Spec.DNS).Domain), "."+provider.Domain) {
			return provider.Domain
		}
	}
	return ""
}

func (c *check) seedDomains() {
	base := defaultDomain(c.shoot, c.seed)
	if base == "" {
		return
	}
	dns, f := c.shoot.Spec.DNS, c.field(ruleDefaultDomain, c.specAt.Child("dns"))
	managesOwnDNS := c.selfHosted() && hasInfrastructure(c.shoot)
	for i, provider := range dns.Providers {
		if isPrimary(provider) && !managesOwnDNS {
			f.Child("providers").Index(i).Child("primary").Invalid("the Seed %s manages the domains under %s; remove it, or use a domain of your own", c.seed.Name, base)
		}
	}
	if old := &c.previous().Spec; hasUnmanagedDNS(c.shoot) || (old.SeedName != nil && valueOf(old.DNS).Domain != nil) {
		return
	}
	project, _ := c.findProject()
	if project == nil {
		return
	}
	suffix := "." + project.Name + "." + base
	if prefix := c.shoot.GenerateName; prefix != "" && strings.HasPrefix(c.shoot.Name, prefix) {
		if !strings.HasSuffix(*dns.Domain, suffix) {
			f.Child("domain").Invalid("lies under the default domain %s, so it must end in %s", base, suffix)
		}
	} else if *dns.Domain != c.shoot.Name+suffix {
		f.Child("domain").Invalid("lies under the default domain %s, so it must be %s%s", base, c.shoot.Name, suffix)
	}
}
