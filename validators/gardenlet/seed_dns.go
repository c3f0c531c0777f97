package gardenlet

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var dnsRules = []*validators.Rule{ruleIngress, ruleDNS}

var (
	ruleIngress = &validators.Rule{
		ID:      "gardenlet/seed-ingress",
		Summary: "A Seed's ingress has a domain, the controller kind nginx, and a DNS provider.",
		Refuses: []validators.Example{
			{Change: "seedConfig.spec.ingress.controller.kind: traefik", Field: "seedConfig.spec.ingress.controller.kind"},
			{Change: "seedConfig.spec.dns.provider: null", Field: "seedConfig.spec.dns.provider"},
			{Base: sampleSeed, Change: "spec.ingress: null", Field: "spec.ingress"},
		},
		Accepts: []validators.Example{{Change: "seedConfig.spec.ingress.domain: ingress.eu2.example.com"}},
	}
	ruleDNS = &validators.Rule{
		ID:      "gardenlet/seed-dns",
		Summary: "There is an internal domain, no domain is used twice, and each DNS provider has a type and credentials.",
		Refuses: []validators.Example{
			{Change: "seedConfig.spec.dns.internal: null", Field: "seedConfig.spec.dns.internal"},
			{
				Change: "seedConfig.spec.dns.defaults: [{type: aws-route53, domain: internal.example.com, credentialsRef: " + secretRef + "}]",
				Field:  "seedConfig.spec.dns.defaults[0].domain",
			},
		},
		Accepts: []validators.Example{{Change: defaultDomainExample}},
	}
)

const defaultDomainExample = "seedConfig.spec.dns.defaults: [{type: aws-route53, domain: shoots.example.com, credentialsRef: " + secretRef + "}]"

func (c seedCheck) ingress() {
	at, ingress := c.at.Child("ingress"), c.spec.Ingress
	if ingress == nil {
		c.missing(ruleIngress, at, "set, with a domain and the controller kind nginx")
		return
	}
	if ingress.Domain != "" || !c.awaitsShoot() {
		c.domain(ruleIngress, at.Child("domain"), ingress.Domain)
	}
	gardener.OneOf(c.Check, ruleIngress, at.Child("controller", "kind"), ingress.Controller.Kind, constants.IngressKindNginx)
	if c.spec.DNS.Provider == nil && !c.awaitsShoot() {
		c.Required(ruleIngress, c.at.Child("dns", "provider"), "must be set, to manage the records of the ingress domain")
	}
}

func (c seedCheck) dns() {
	at, dns := c.at.Child("dns"), c.spec.DNS
	if dns.Provider != nil {
		c.dnsAccount(at.Child("provider"), dns.Provider.Type, dns.Provider.CredentialsRef)
	}
	if dns.Internal == nil {
		c.Required(ruleDNS, at.Child("internal"), "must be set, with the type, domain and credentialsRef of the internal domain")
	} else {
		c.managedDomain(at.Child("internal"), dns.Internal)
	}
	seen := gardener.Seen{}
	for i := range dns.Defaults {
		at, domain := at.Child("defaults").Index(i), dns.Defaults[i].Domain
		c.managedDomain(at, &dns.Defaults[i])
		if seen.Repeats(domain) {
			c.Duplicate(ruleDNS, at.Child("domain"), "%q is already listed; name each default domain once", domain)
		}
		if domain != "" && dns.Internal != nil && domain == dns.Internal.Domain {
			c.Invalid(ruleDNS, at.Child("domain"), "is also the internal domain; choose another")
		}
	}
}

func (c seedCheck) managedDomain(at *field.Path, managed *v1beta1.SeedDNSProviderConfig) {
	c.domain(ruleDNS, at.Child("domain"), managed.Domain)
	c.dnsAccount(at, managed.Type, &managed.CredentialsRef)
}

func (c seedCheck) dnsAccount(at *field.Path, providerType string, credentials *corev1.ObjectReference) {
	if providerType == "" {
		c.Required(ruleDNS, at.Child("type"), "must name the DNS service, such as aws-route53")
	}
	gardener.Credentials(fields.At(c.Check, ruleDNS, at.Child("credentialsRef")), credentials)
}

func (c seedCheck) domain(rule *validators.Rule, at *field.Path, domain string) {
	if domain == "" {
		c.Required(rule, at, "must be a domain, such as eu1.example.com")
	} else {
		gardener.DNSSubdomain(c.Check, rule, at, domain)
	}
}
