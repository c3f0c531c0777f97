package shoot

import (
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const apiServerPath = "spec.kubernetes.kubeAPIServer"

var (
	ruleAPIServerLimits = &validators.Rule{
		ID:      "shoot/api-server-limits",
		Summary: "The API server's request limits, event lifetime, log levels and toleration times are in range.",
		Refuses: examples{set(apiServerPath+".requests.maxMutatingInflight", "3000"), set(apiServerPath+".eventTTL", "48h")},
		Accepts: examples{set(apiServerPath+".eventTTL", "24h")},
	}
	ruleTLSVersion = &validators.Rule{
		ID:      "shoot/tls-version",
		Summary: "The API server's lowest TLS version is 1.2 or 1.3.",
		Refuses: examples{set(apiServerPath+".tlsMinVersion", "VersionTLS11")},
		Accepts: examples{set(apiServerPath+".tlsMinVersion", "VersionTLS13")},
	}
	ruleAuditPolicy = &validators.Rule{
		ID:      "shoot/audit-policy",
		Summary: "The audit policy's reference names a ConfigMap.",
		Refuses: examples{below(".name", set(apiServerPath+".auditConfig.auditPolicy.configMapRef", "{}"))},
		Accepts: examples{set(apiServerPath+".auditConfig.auditPolicy.configMapRef", "{name: audit-policy}")},
	}
	ruleWatchCache = &validators.Rule{
		ID:      "shoot/watch-cache",
		Summary: "Each watch cache names a resource in lower case, and has a size of 0 or more.",
		Refuses: examples{below("[0].resource", set(apiServerPath+".watchCacheSizes.resources", "[{resource: deployments.apps, size: 100}]"))},
		Accepts: examples{set(apiServerPath+".watchCacheSizes.resources", "[{apiGroup: apps, resource: deployments, size: 100}]")},
	}
)

func (c *check) apiServer(at *field.Path) {
	server := c.shoot.Spec.Kubernetes.KubeAPIServer
	if server == nil {
		return
	}
	c.featureGates(at, server.FeatureGates, c.version)
	c.admissionPlugins(at.Child("admissionPlugins"), server.AdmissionPlugins)
	c.runtimeConfig(at.Child("runtimeConfig"), server.RuntimeConfig)
	c.authentication(at, server)
	c.serviceAccounts(at.Child("serviceAccountConfig"), server.ServiceAccountConfig)
	c.encryption(at.Child("encryptionConfig"), server.EncryptionConfig)
	c.watchCaches(at.Child("watchCacheSizes"), server.WatchCacheSizes)
	c.minAllowed(at, server.Autoscaling, apiServerFloor)
	oneOf(c.section(ruleTLSVersion, at), "tlsMinVersion", server.TLSMinVersion, "VersionTLS12", "VersionTLS13")

	s := c.section(ruleAPIServerLimits, at)
	s.lastsBetween("eventTTL", server.EventTTL, 0, 24*time.Hour)
	atLeast(s, "defaultNotReadyTolerationSeconds", server.DefaultNotReadyTolerationSeconds, 0)
	atLeast(s, "defaultUnreachableTolerationSeconds", server.DefaultUnreachableTolerationSeconds, 0)
	if requests := server.Requests; requests != nil {
		s := s.child("requests")
		between(s, "maxNonMutatingInflight", requests.MaxNonMutatingInflight, 0, 5000)
		between(s, "maxMutatingInflight", requests.MaxMutatingInflight, 0, 2500)
	}
	if logging := server.Logging; logging != nil {
		s := s.child("logging")
		atLeast(s, "verbosity", logging.Verbosity, 0)
		atLeast(s, "httpAccessVerbosity", logging.HTTPAccessVerbosity, 0)
	}

	if policy := valueOf(valueOf(server.AuditConfig).AuditPolicy).ConfigMapRef; policy != nil {
		at := at.Child("auditConfig", "auditPolicy", "configMapRef")
		if policy.Name == "" {
			c.Required(ruleAuditPolicy, at.Child("name"), "must name the ConfigMap that holds the policy")
		} else {
			gardener.DNSSubdomain(c.Check, ruleAuditPolicy, at.Child("name"), policy.Name)
		}
		if policy.Namespace != "" {
			gardener.DNSLabel(c.Check, ruleAuditPolicy, at.Child("namespace"), policy.Namespace)
		}
	}
}

func (c *check) watchCaches(at *field.Path, sizes *v1beta1.WatchCacheSizes) {
	if sizes == nil {
		return
	}
	if sizes.Default != nil && !c.withdrawn(at.Child("default"), 35, "remove it, since the API server sizes its caches itself") {
		atLeast(c.section(ruleWatchCache, at), "default", sizes.Default, 0)
	}
	for i, cache := range sizes.Resources {
		s := c.section(ruleWatchCache, at.Child("resources").Index(i))
		if cache.Resource == "" {
			s.required("resource", "must name a resource, such as deployments")
		} else if !isLowerCase(cache.Resource) || strings.ContainsAny(cache.Resource, "., #") {
			s.invalid("resource", "must be in lower case, with no dot, comma, space or #; the group goes in apiGroup")
		}
		if group := valueOf(cache.APIGroup); !isLowerCase(group) || strings.ContainsAny(group, ", #") {
			s.invalid("apiGroup", "must be in lower case, with no comma, space or #")
		}
		atLeast(s, "size", &cache.CacheSize, 0)
	}
}

func isLowerCase(text string) bool {
	return text == strings.ToLower(text)
}
