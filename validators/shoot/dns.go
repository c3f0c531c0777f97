package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	unmanagedDNS = "unmanaged"
	route53      = "spec.dns.providers: [{type: aws-route53, primary: true, credentialsRef: {apiVersion: v1, kind: Secret, name: route53}}]\n"
)

var (
	ruleDomain = &validators.Rule{
		ID:      "shoot/dns-domain",
		Summary: "The domain is a DNS name, is set if a primary provider manages it, and never changes.",
		Refuses: examples{set("spec.dns.domain", "Orders.example.com"), given(route53, set("spec.dns.domain", "null")), update("spec.dns.domain", "orders.example.org")},
		Accepts: examples{given("spec.dns: null", update("spec.dns.domain", "orders.example.org"))},
	}
	ruleDNSProviders = &validators.Rule{
		ID:      "shoot/dns-providers",
		Summary: "DNS providers differ from each other, at most one is primary, and those with credentials have a managed type.",
		Refuses: examples{below(".primary", given(route53, set("spec.dns.providers[1]", "{type: unmanaged, primary: true}"))), given(route53, set("spec.dns.providers[0].type", "null"))},
		Accepts: examples{{Change: route53}},
	}
	ruleDNSCredentials = &validators.Rule{
		ID:      "shoot/dns-credentials",
		Summary: "A DNS provider refers to one Secret or WorkloadIdentity; only the primary one may go without.",
		Refuses: examples{
			below("[0].credentialsRef", set("spec.dns.providers", "[{type: aws-route53}]")),
			given(on134+route53, set("spec.dns.providers[0].secretName", "other")),
		},
		Accepts: examples{given(on134, set("spec.dns.providers", "[{type: aws-route53, secretName: route53}]"))},
	}
	rulePrimaryDNSChange = &validators.Rule{
		ID:      "shoot/primary-dns-provider-change",
		Summary: "A Shoot that has a seed keeps its primary DNS provider's type.",
		Refuses: examples{
			given(scheduled+route53, update("spec.dns.providers", "null")),
			naming("spec.dns.providers", given(scheduled+route53, update("spec.dns.providers[0].type", "azure-dns"))),
		},
		Accepts: examples{given(route53, update("spec.dns.providers", "null"))},
	}
	ruleDNSProviderName = &validators.Rule{
		ID:      "shoot/dns-provider-name",
		Summary: "A DNS provider's type and Secret, joined by a hyphen, make a unique DNS name.",
		Why:     "Earlier Gardener releases named an object so.",
		Profile: validators.Strict,
		Refuses: examples{naming("spec.dns.providers[0]", given(route53, set("spec.dns.providers[0].type", "AWS_Route53")))},
		Accepts: examples{{Change: route53}},
	}
)

func isPrimary(provider v1beta1.DNSProvider) bool {
	return valueOf(provider.Primary)
}

func primaryProvider(dns *v1beta1.DNS) *v1beta1.DNSProvider {
	if i := slices.IndexFunc(dns.Providers, isPrimary); i >= 0 {
		return &dns.Providers[i]
	}
	return nil
}

func isSecret(ref *autoscalingv1.CrossVersionObjectReference) bool {
	return ref != nil && ref.APIVersion == "v1" && ref.Kind == "Secret"
}

// withSyncedCredentials returns a copy in which secretName and credentialsRef
// complete each other, as Gardener has them do before Kubernetes 1.35.
func withSyncedCredentials(dns *v1beta1.DNS, v version) *v1beta1.DNS {
	if dns == nil || len(dns.Providers) == 0 || v.since(35) {
		return dns
	}
	dns = dns.DeepCopy()
	for i := range dns.Providers {
		provider := &dns.Providers[i]
		if provider.SecretName != nil {
			inherit(&provider.CredentialsRef, &autoscalingv1.CrossVersionObjectReference{APIVersion: "v1", Kind: "Secret", Name: *provider.SecretName})
		} else if isSecret(provider.CredentialsRef) {
			provider.SecretName = &provider.CredentialsRef.Name
		}
	}
	return dns
}

func (c *check) dns() {
	written := c.shoot.Spec.DNS
	if written == nil {
		return
	}
	dns, at := written, c.specAt.Child("dns")
	if !c.inTemplate {
		dns = withSyncedCredentials(written, c.version)
	}
	if dns.Domain != nil {
		gardener.DNSSubdomain(c.Check, ruleDomain, at.Child("domain"), *dns.Domain)
	} else if primary := primaryProvider(dns); primary != nil && primary.Type != nil && *primary.Type != unmanagedDNS {
		c.Required(ruleDomain, at.Child("domain"), "must be the domain that the primary provider manages")
	}

	accounts, names, hasPrimary := gardener.Seen{}, gardener.Seen{}, false
	for i, provider := range dns.Providers {
		at, ref := at.Child("providers").Index(i), provider.CredentialsRef
		refAt := c.dnsCredentials(at, provider, written.Providers[i])
		if ref != nil && provider.Type != nil && accounts.Repeats(*provider.Type+"\x00"+ref.APIVersion+"/"+ref.Kind+"\x00"+ref.Name) {
			c.Invalid(ruleDNSProviders, at, "an earlier provider has the same type and credentials; keep one")
			continue
		}
		if isSecret(ref) && valueOf(provider.Type) != "" {
			if name := *provider.Type + "-" + ref.Name; names.Repeats(name) || len(validation.IsDNS1123Subdomain(name)) > 0 {
				c.Invalid(ruleDNSProviderName, at, "its type and its Secret's name, joined by a hyphen, must be a DNS name that no other provider has")
			}
		}
		switch {
		case isPrimary(provider) && hasPrimary:
			c.Forbidden(ruleDNSProviders, at.Child("primary"), "an earlier provider is primary; only one may be")
		case ref == nil && !isPrimary(provider):
			c.Required(ruleDNSCredentials, refAt, "must name a Secret or WorkloadIdentity, unless the provider is primary")
		case ref != nil && provider.Type == nil:
			c.Required(ruleDNSProviders, at.Child("type"), "must say which DNS service the credentials are for, such as aws-route53")
		case ref != nil && *provider.Type == unmanagedDNS:
			c.Invalid(ruleDNSProviders, refAt, "an unmanaged provider takes no credentials; remove them")
		}
		hasPrimary = hasPrimary || isPrimary(provider)
	}
}

// dnsCredentials returns the path of the field in which the credentials were written.
func (c *check) dnsCredentials(at *field.Path, provider, written v1beta1.DNSProvider) *field.Path {
	ref, refAt, nameAt := provider.CredentialsRef, at.Child("credentialsRef"), at.Child("secretName")
	if written.SecretName != nil && c.withdrawn(nameAt, 35, "use credentialsRef alone") {
		// One finding at secretName is enough.
		provider.SecretName = nil
	}
	if ref != nil && written.CredentialsRef == nil {
		if ref.Name == "" {
			c.Required(ruleDNSCredentials, nameAt, "must name a Secret")
		}
		gardener.DNSSubdomain(c.Check, ruleDNSCredentials, nameAt, ref.Name)
		return nameAt
	}
	if ref != nil {
		gardener.LocalCredentials(fields.At(c.Check, ruleDNSCredentials, refAt), *ref)
	}

	var agree bool
	switch {
	case ref == nil:
		agree = provider.SecretName == nil || !c.version.before(35)
	case isSecret(ref):
		agree = (provider.SecretName != nil && *provider.SecretName == ref.Name) || !c.version.before(35)
	default:
		agree = valueOf(provider.SecretName) == ""
	}
	if !agree {
		c.Forbidden(ruleDNSCredentials, nameAt, "must be the name of the Secret in credentialsRef, and unset if that refers to none")
	}
	return refAt
}

func (c *check) dnsChanges() {
	dns, old := c.shoot.Spec.DNS, c.old.Spec.DNS
	if old == nil {
		return
	}
	at := c.specAt.Child("dns")
	if dns == nil {
		c.Invalid(ruleDomain, at, "cannot be removed; keep it")
		return
	}
	if old.Domain != nil {
		unchanged(c.section(ruleDomain, at), "domain", dns.Domain, old.Domain)
	}
	primary, oldPrimary := primaryProvider(dns), primaryProvider(old)
	if c.shoot.Spec.SeedName != nil && oldPrimary != nil && (primary == nil || (oldPrimary.Type != nil && !same(primary.Type, oldPrimary.Type))) {
		c.Forbidden(rulePrimaryDNSChange, at.Child("providers"), "must keep a primary provider of the same type, now that the Shoot has a seed")
	}
}
