package shoot

import (
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const apiServerPath = "spec.kubernetes.kubeAPIServer"

var (
	apiServerRules = []*validators.Rule{ruleAPIServerLimits, ruleTLSVersion, ruleAuditPolicy, ruleWatchCache}

	ruleAPIServerLimits = &validators.Rule{
		ID:      "shoot/api-server-limits",
		Summary: "The API server's request limits, event lifetime, log levels and toleration times are in range.",
		Refuses: []validators.Example{
			{Change: apiServerPath + ".requests.maxMutatingInflight: 3000", Field: apiServerPath + ".requests.maxMutatingInflight"},
			{Change: apiServerPath + ".eventTTL: 48h", Field: apiServerPath + ".eventTTL"},
		},
		Accepts: []validators.Example{{Change: apiServerPath + ".eventTTL: 24h"}},
	}
	ruleTLSVersion = &validators.Rule{
		ID:      "shoot/tls-version",
		Summary: "The API server's lowest TLS version is 1.2 or 1.3.",
		Refuses: []validators.Example{{Change: apiServerPath + ".tlsMinVersion: VersionTLS11", Field: apiServerPath + ".tlsMinVersion"}},
		Accepts: []validators.Example{{Change: apiServerPath + ".tlsMinVersion: VersionTLS13"}},
	}
	ruleAuditPolicy = &validators.Rule{
		ID:      "shoot/audit-policy",
		Summary: "The audit policy's reference names a ConfigMap.",
		Refuses: []validators.Example{{Change: apiServerPath + ".auditConfig.auditPolicy.configMapRef: {}", Field: apiServerPath + ".auditConfig.auditPolicy.configMapRef.name"}},
		Accepts: []validators.Example{{Change: apiServerPath + ".auditConfig.auditPolicy.configMapRef: {name: audit-policy}"}},
	}
	ruleWatchCache = &validators.Rule{
		ID:      "shoot/watch-cache",
		Summary: "Each watch cache names a resource in lower case, and has a size of 0 or more.",
		Refuses: []validators.Example{{Change: apiServerPath + ".watchCacheSizes.resources: [{resource: deployments.apps, size: 100}]", Field: apiServerPath + ".watchCacheSizes.resources[0].resource"}},
		Accepts: []validators.Example{{Change: apiServerPath + ".watchCacheSizes.resources: [{apiGroup: apps, resource: deployments, size: 100}]"}},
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
	c.minAllowed(at, server.Autoscaling, apiServerMinimum)
	fields.OneOf(c.field(ruleTLSVersion, at).Child("tlsMinVersion"), server.TLSMinVersion, "VersionTLS12", "VersionTLS13")

	f := c.field(ruleAPIServerLimits, at)
	fields.DurationBetween(f.Child("eventTTL"), server.EventTTL, 0, 24*time.Hour)
	fields.AtLeast(f.Child("defaultNotReadyTolerationSeconds"), server.DefaultNotReadyTolerationSeconds, 0)
	fields.AtLeast(f.Child("defaultUnreachableTolerationSeconds"), server.DefaultUnreachableTolerationSeconds, 0)
	if requests := server.Requests; requests != nil {
		f := f.Child("requests")
		fields.Between(f.Child("maxNonMutatingInflight"), requests.MaxNonMutatingInflight, 0, 5000)
		fields.Between(f.Child("maxMutatingInflight"), requests.MaxMutatingInflight, 0, 2500)
	}
	if logging := server.Logging; logging != nil {
		f := f.Child("logging")
		fields.AtLeast(f.Child("verbosity"), logging.Verbosity, 0)
		fields.AtLeast(f.Child("httpAccessVerbosity"), logging.HTTPAccessVerbosity, 0)
	}

	if policy := valueOf(valueOf(server.AuditConfig).AuditPolicy).ConfigMapRef; policy != nil {
		f := c.field(ruleAuditPolicy, at.Child("auditConfig", "auditPolicy", "configMapRef"))
		requiredName(f.Child("name"), policy.Name, fields.Subdomain, "must name the ConfigMap that holds the policy")
		if policy.Namespace != "" {
			fields.Is(f.Child("namespace"), policy.Namespace, fields.DNSLabel)
		}
	}
}

func (c *check) watchCaches(at *field.Path, sizes *v1beta1.WatchCacheSizes) {
	if sizes == nil {
		return
	}
	if sizes.Default != nil {
		c.removedIn(at.Child("default"), 35, "remove it, since the API server sizes its caches itself")
	}
	f := c.field(ruleWatchCache, at)
	fields.AtLeast(f.Child("default"), sizes.Default, 0)
	for i, cache := range sizes.Resources {
		f := f.Child("resources").Index(i)
		if cache.Resource == "" {
			f.Child("resource").Required("must name a resource, such as deployments")
		} else if !isLowerCase(cache.Resource) || strings.ContainsAny(cache.Resource, "., #") {
			f.Child("resource").Invalid("must be in lower case, with no dot, comma, space or #; the group goes in apiGroup")
		}
		if group := valueOf(cache.APIGroup); !isLowerCase(group) || strings.ContainsAny(group, ", #") {
			f.Child("apiGroup").Invalid("must be in lower case, with no comma, space or #")
		}
		fields.AtLeast(f.Child("size"), &cache.CacheSize, 0)
	}
}

func isLowerCase(text string) bool {
	return text == strings.ToLower(text)
}
