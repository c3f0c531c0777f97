package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	unmanagedDNS = "unmanaged"
	route53      = "spec.dns.providers: [{type: aws-route53, primary: true, credentialsRef: {apiVersion: v1, kind: Secret, name: route53}}]\n"
)

var (
	dnsRules = []*validators.Rule{ruleDomain, ruleDNSProviders, ruleDNSCredentials, rulePrimaryDNSChange, ruleDNSProviderName}

	ruleDomain = &validators.Rule{
		ID:      "shoot/dns-domain",
		Summary: "The domain is a DNS name, is set if a primary provider manages it, and never changes.",
		Refuses: []validators.Example{
			{Change: "spec.dns.domain: Orders.example.com", Field: "spec.dns.domain"},
			{Before: route53, Change: "spec.dns.domain: null", Field: "spec.dns.domain"},
			{As: validators.AsUpdate, Change: "spec.dns.domain: orders.example.org", Field: "spec.dns.domain"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: "spec.dns: null", Change: "spec.dns.domain: orders.example.org"}},
	}
	ruleDNSProviders = &validators.Rule{
		ID:      "shoot/dns-providers",
		Summary: "DNS providers differ from each other, at most one is primary, and those with credentials have a managed type.",
		Refuses: []validators.Example{
			{Before: route53, Change: "spec.dns.providers[1]: {type: unmanaged, primary: true}", Field: "spec.dns.providers[1].primary"},
			{Before: route53, Change: "spec.dns.providers[0].type: null", Field: "spec.dns.providers[0].type"},
		},
		Accepts: []validators.Example{{Change: route53}},
	}
	ruleDNSCredentials = &validators.Rule{
		ID:      "shoot/dns-credentials",
		Summary: "A DNS provider refers to one Secret or WorkloadIdentity; only the primary one may go without.",
		Refuses: []validators.Example{
			{Change: "spec.dns.providers: [{type: aws-route53}]", Field: "spec.dns.providers[0].credentialsRef"},
			{Before: on134 + route53, Change: "spec.dns.providers[0].secretName: other", Field: "spec.dns.providers[0].secretName"},
		},
		Accepts: []validators.Example{{Before: on134, Change: "spec.dns.providers: [{type: aws-route53, secretName: route53}]"}},
	}
	rulePrimaryDNSChange = &validators.Rule{
		ID:      "shoot/primary-dns-provider-change",
		Summary: "A Shoot that has a seed keeps its primary DNS provider's type.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: scheduled + route53, Change: "spec.dns.providers: null", Field: "spec.dns.providers"},
			{As: validators.AsUpdate, Before: scheduled + route53, Change: "spec.dns.providers[0].type: azure-dns", Field: "spec.dns.providers"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: route53, Change: "spec.dns.providers: null"}},
	}
	ruleDNSProviderName = &validators.Rule{
		ID:      "shoot/dns-provider-name",
		Summary: "A DNS provider's type and Secret, joined by a hyphen, make a unique DNS name.",
		Why:     "Earlier Gardener releases named an object so.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{Before: route53, Change: "spec.dns.providers[0].type: AWS_Route53", Field: "spec.dns.providers[0]"}},
		Accepts: []validators.Example{{Change: route53}},
	}
)

func isPrimary(provider v1beta1.DNSProvider) bool {
	return valueOf(provider.Primary)
}

func primaryProvider(dns *v1beta1.DNS) *v1beta1.DNSProvider {
	if i := slices.IndexFunc(valueOf(dns).Providers, isPrimary); i >= 0 {
		return &dns.Providers[i]
	}
	return nil
}

func isSecret(ref *autoscalingv1.CrossVersionObjectReference) bool {
	return ref != nil && ref.APIVersion == "v1" && ref.Kind == "Secret"
}

func secretNamed(name string) *autoscalingv1.CrossVersionObjectReference {
	return &autoscalingv1.CrossVersionObjectReference{APIVersion: "v1", Kind: "Secret", Name: name}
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
			inherit(&provider.CredentialsRef, secretNamed(*provider.SecretName))
		} else if isSecret(provider.CredentialsRef) {
			provider.SecretName = &provider.CredentialsRef.Name
		}
	}
	return dns
}

func (c *check) dns() {
	dns := c.shoot.Spec.DNS
	if dns == nil {
		return
	}
	f := c.field(ruleDomain, c.specAt.Child("dns"))
	if dns.Domain != nil {
		fields.Is(f.Child("domain"), *dns.Domain, fields.Subdomain)
	} else if service := valueOf(primaryProvider(dns)).Type; service != nil && *service != unmanagedDNS {
		f.Child("domain").Required("must be the domain that the primary provider manages")
	}
	c.dnsProviders(f.Under(ruleDNSProviders).Child("providers"), dns.Providers)
}

func (c *check) dnsProviders(list fields.Field, providers []v1beta1.DNSProvider) {
	accounts, names, firstPrimary := fields.Seen{}, fields.Seen{}, slices.IndexFunc(providers, isPrimary)
	for i, provider := range providers {
		f := list.Index(i)
		if isPrimary(provider) && i != firstPrimary {
			f.Child("primary").Forbidden("an earlier provider is primary; only one may be")
		}
		ref, written := c.dnsCredentials(f.Under(ruleDNSCredentials), provider)
		if ref == nil {
			continue
		}
		if provider.Type == nil {
			f.Child("type").Required("must say which DNS service the credentials are for, such as aws-route53")
			continue
		}
		service := *provider.Type
		if service == unmanagedDNS {
			written.Under(ruleDNSProviders).Invalid("an unmanaged provider takes no credentials; remove them")
		}
		if accounts.Repeats(service + "\x00" + ref.APIVersion + "/" + ref.Kind + "\x00" + ref.Name) {
			f.Invalid("an earlier provider has the same type and credentials; keep one")
		}
		if isSecret(ref) && service != "" {
			dnsProviderName(f.Under(ruleDNSProviderName), service+"-"+ref.Name, names)
		}
	}
}

func dnsProviderName(f fields.Field, name string, earlier fields.Seen) {
	if earlier.Repeats(name) || !fields.Subdomain.Fits(name) {
		f.Invalid("its type and its Secret's name, joined by a hyphen, must be a DNS name that no other provider has")
	}
}

// dnsCredentials returns a provider's credentials, if any, and the field in which they were written.
func (c *check) dnsCredentials(f fields.Field, provider v1beta1.DNSProvider) (*autoscalingv1.CrossVersionObjectReference, fields.Field) {
	ref, name := provider.CredentialsRef, provider.SecretName
	refField, nameField := f.Child("credentialsRef"), f.Child("secretName")
	if name != nil {
		c.removedIn(nameField.Path(), 35, "use credentialsRef alone")
	}
	onlyName, gardenerAddsRef := name != nil && ref == nil, !c.inTemplate && !c.version.since(35)
	if onlyName && gardenerAddsRef {
		fields.Present(nameField, *name)
		fields.Is(nameField, *name, fields.Subdomain)
		return secretNamed(*name), nameField
	}

	if ref != nil {
		gardener.LocalCredentials(refField, *ref)
	} else if !isPrimary(provider) {
		refField.Required("must name a Secret or WorkloadIdentity, unless the provider is primary")
	}
	c.secretNameAgrees(nameField, name, ref)
	return ref, refField
}

// secretNameAgrees compares a provider's secretName with its credentialsRef.
func (c *check) secretNameAgrees(f fields.Field, name *string, ref *autoscalingv1.CrossVersionObjectReference) {
	const nameItTwice = "before Kubernetes 1.35, a template must name the Secret both here and in credentialsRef"
	needsBoth := c.inTemplate && c.version.before(35)
	switch {
	case ref == nil:
		if name != nil && needsBoth {
			f.Forbidden(nameItTwice)
		}
	case !isSecret(ref):
		if valueOf(name) != "" {
			f.Forbidden("must be unset, since credentialsRef refers to no Secret")
		}
	case name == nil:
		if needsBoth {
			f.Forbidden(nameItTwice)
		}
	case *name != ref.Name && c.version.wellFormed:
		f.Forbidden("must be the name of the Secret in credentialsRef")
	}
}

func (c *check) dnsChanges() {
	dns, old := c.shoot.Spec.DNS, c.old.Spec.DNS
	if old == nil {
		return
	}
	f := c.field(ruleDomain, c.specAt.Child("dns"))
	if dns == nil {
		f.Invalid("cannot be removed; keep it")
	} else if old.Domain != nil {
		fields.Unchanged(f.Child("domain"), dns.Domain, old.Domain)
	}
	if c.shoot.Spec.SeedName != nil && !keepsPrimary(primaryProvider(dns), primaryProvider(old)) {
		f.Under(rulePrimaryDNSChange).Child("providers").Forbidden("must keep a primary provider of the same type, now that the Shoot has a seed")
	}
}

// keepsPrimary allows a first primary provider, and a first type for it.
func keepsPrimary(primary, old *v1beta1.DNSProvider) bool {
	switch {
	case old == nil:
		return true
	case primary == nil:
		return false
	default:
		return old.Type == nil || fields.Same(primary.Type, old.Type)
	}
}
