package gardenlet

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var dnsRules = []*validators.Rule{ruleIngress, ruleDNS}

var ruleIngress = &validators.Rule{
	ID:      "gardenlet/seed-ingress",
	Summary: "A Seed's ingress has a domain, the controller kind nginx, and a DNS provider.",
	Refuses: []validators.Example{
		{Change: "seedConfig.spec.ingress.controller.kind: traefik", Field: "seedConfig.spec.ingress.controller.kind"},
		{Change: "seedConfig.spec.dns.provider: null", Field: "seedConfig.spec.dns.provider"},
		{Base: sampleSeed, Change: "spec.ingress: null", Field: "spec.ingress"},
	},
	Accepts: []validators.Example{{Change: "seedConfig.spec.ingress.domain: ingress.eu2.example.com"}},
}

func (c seedCheck) ingress(spec fields.Field) {
	at, ingress := spec.Child("ingress"), c.spec.Ingress
	if ingress == nil {
		c.missing(at, "set, with a domain and the controller kind nginx")
		return
	}
	if ingress.Domain != "" || !c.awaitsShoot() {
		domain(at.Child("domain"), ingress.Domain)
	}
	fields.OneOf(at.Child("controller").Child("kind"), &ingress.Controller.Kind, constants.IngressKindNginx)
	if c.spec.DNS.Provider == nil && !c.awaitsShoot() {
		spec.Child("dns").Child("provider").Required("must be set, to manage the records of the ingress domain")
	}
}

const defaultDomainExample = "seedConfig.spec.dns.defaults: [{type: aws-route53, domain: shoots.example.com, credentialsRef: " + secretRef + "}]"

var ruleDNS = &validators.Rule{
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

func dns(at fields.Field, dns *v1beta1.SeedDNS) {
	if dns.Provider != nil {
		dnsAccount(at.Child("provider"), dns.Provider.Type, dns.Provider.CredentialsRef)
	}
	if dns.Internal == nil {
		at.Child("internal").Required("must be set, with the type, domain and credentialsRef of the internal domain")
	} else {
		managedDomain(at.Child("internal"), dns.Internal)
	}
	seen := fields.Seen{}
	for i := range dns.Defaults {
		at, domain := at.Child("defaults").Index(i), dns.Defaults[i].Domain
		managedDomain(at, &dns.Defaults[i])
		if seen.Repeats(domain) {
			at.Child("domain").Duplicate("%q is already listed; name each default domain once", domain)
		}
		if domain != "" && dns.Internal != nil && domain == dns.Internal.Domain {
			at.Child("domain").Invalid("is also the internal domain; choose another")
		}
	}
}

func managedDomain(at fields.Field, managed *v1beta1.SeedDNSProviderConfig) {
	domain(at.Child("domain"), managed.Domain)
	dnsAccount(at, managed.Type, &managed.CredentialsRef)
}

func dnsAccount(at fields.Field, providerType string, credentials *corev1.ObjectReference) {
	if providerType == "" {
		at.Child("type").Required("must name the DNS service, such as aws-route53")
	}
	gardener.Credentials(at.Child("credentialsRef"), credentials)
}

func domain(at fields.Field, domain string) {
	if domain == "" {
		at.Required("must be a domain, such as eu1.example.com")
	} else {
		fields.Is(at, domain, fields.Subdomain)
	}
}
