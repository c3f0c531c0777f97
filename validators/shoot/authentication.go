package shoot

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	serviceAccountsPath = apiServerPath + ".serviceAccountConfig"
	managedIssuerPath   = "metadata.annotations[" + constants.AnnotationAuthenticationIssuer + "]"
)

var (
	ruleStructuredAuth = &validators.Rule{
		ID:      "shoot/structured-auth",
		Summary: "Structured authentication, which configures OIDC, and structured authorization name what they need.",
		Refuses: examples{
			below(".configMapName", set(apiServerPath+".structuredAuthentication", "{}")),
			given(on134+apiServerPath+".featureGates.StructuredAuthenticationConfiguration: false", set(apiServerPath+".structuredAuthentication", "{configMapName: oidc}")),
			below(".kubeconfigs", set(apiServerPath+".structuredAuthorization", "{configMapName: authorizers}")),
		},
		Accepts: examples{set(apiServerPath+".structuredAuthentication", "{configMapName: oidc}")},
	}
	ruleAudiences = &validators.Rule{
		ID:      "shoot/api-audiences",
		Summary: "API audiences are unique and have no comma.",
		Refuses: examples{set(apiServerPath+".apiAudiences[0]", `"kubernetes,vault"`)},
		Accepts: examples{set(apiServerPath+".apiAudiences", "[kubernetes, vault]")},
	}
	ruleTokenExpiration = &validators.Rule{
		ID:      "shoot/token-expiration",
		Summary: "A limit on the life of service account tokens is from 30 to 90 days.",
		Refuses: examples{set(serviceAccountsPath+".maxTokenExpiration", "24h")},
		Accepts: examples{set(serviceAccountsPath+".maxTokenExpiration", "720h")},
	}
	ruleIssuer = &validators.Rule{
		ID:      "shoot/service-account-issuer",
		Summary: "Service account issuers are distinct OIDC issuer URLs.",
		Why:     "Gardener tolerates faulty accepted issuers while the list is unchanged; they are warnings then.",
		Refuses: examples{set(serviceAccountsPath+".issuer", "http://tokens.example.com"), update(serviceAccountsPath+".acceptedIssuers[0]", "https://tokens.example.com?v=1")},
		Accepts: examples{set(serviceAccountsPath, "{issuer: 'https://tokens.example.com', acceptedIssuers: ['https://old.example.com']}")},
	}
	ruleManagedIssuer = &validators.Rule{
		ID:      "shoot/managed-issuer",
		Summary: "A managed service account issuer is never turned off, and stands beside no issuer of the Shoot's own.",
		Why:     "Gardener's admission plugin refuses both.",
		Profile: validators.Recommended,
		Refuses: examples{
			given(managedIssuerPath+": managed", update(managedIssuerPath, "null")),
			given(managedIssuerPath+": managed", set(serviceAccountsPath+".issuer", "https://tokens.example.com")),
		},
		Accepts: examples{update(managedIssuerPath, "managed")},
	}
)

func (c *check) authentication(at *field.Path, server *v1beta1.KubeAPIServerConfig) {
	if server.EnableAnonymousAuthentication != nil {
		c.withdrawn(at.Child("enableAnonymousAuthentication"), 35, "remove it, and configure anonymous access through structuredAuthentication")
	}
	s := c.section(ruleStructuredAuth, at)
	if authentication := server.StructuredAuthentication; authentication != nil {
		if isTurnedOff(server.FeatureGates, "StructuredAuthenticationConfiguration") {
			s.forbidden("structuredAuthentication", "has no effect while the gate StructuredAuthenticationConfiguration is off; remove one of the two")
		}
		if authentication.ConfigMapName == "" {
			s.child("structuredAuthentication").forbidden("configMapName", "must name the ConfigMap with the AuthenticationConfiguration")
		}
	}
	if authorization := server.StructuredAuthorization; authorization != nil {
		if s := s.child("structuredAuthorization"); authorization.ConfigMapName == "" {
			s.forbidden("configMapName", "must name the ConfigMap with the AuthorizationConfiguration")
		} else if len(authorization.Kubeconfigs) == 0 {
			s.required("kubeconfigs", "must list a Secret for each webhook authorizer")
		}
	}
	seen := gardener.Seen{}
	for i, audience := range server.APIAudiences {
		at := at.Child("apiAudiences").Index(i)
		if seen.Repeats(audience) {
			c.Duplicate(ruleAudiences, at, "is already listed; name each audience once")
		}
		if strings.Contains(audience, ",") {
			c.Invalid(ruleAudiences, at, "has a comma; make each audience an item of its own")
		}
	}
}

func serviceAccountsOf(shoot *v1beta1.Shoot) *v1beta1.ServiceAccountConfig {
	if shoot == nil || shoot.Spec.Kubernetes.KubeAPIServer == nil {
		return nil
	}
	return shoot.Spec.Kubernetes.KubeAPIServer.ServiceAccountConfig
}

func (c *check) serviceAccounts(at *field.Path, config *v1beta1.ServiceAccountConfig) {
	if config == nil {
		return
	}
	const day, wantLife = 24 * time.Hour, "must be from 720h to 2160h, or 0s for no limit"
	if s, life := c.section(ruleTokenExpiration, at), valueOf(config.MaxTokenExpiration).Duration; life < 0 {
		s.invalid("maxTokenExpiration", wantLife)
	} else if life != 0 && (life < 30*day || life > 90*day) {
		s.forbidden("maxTokenExpiration", wantLife)
	}
	if config.Issuer != nil {
		c.httpsURL(ruleIssuer, at.Child("issuer"), *config.Issuer)
	}

	accepted, seen := c.lenientIf(slices.Equal(config.AcceptedIssuers, valueOf(serviceAccountsOf(c.old)).AcceptedIssuers)), gardener.Seen{}
	for i, issuer := range config.AcceptedIssuers {
		at := at.Child("acceptedIssuers").Index(i)
		accepted.httpsURL(ruleIssuer, at, issuer)
		if config.Issuer != nil && issuer == *config.Issuer {
			accepted.Invalid(ruleIssuer, at, "is the issuer itself, which is always accepted; list only others")
		} else if seen.Repeats(issuer) {
			accepted.Duplicate(ruleIssuer, at, "is already listed; name each issuer once")
		}
	}
}

// wantHTTPS does not quote the URL, which may hold a password.
const wantHTTPS = "must be https://HOST with an optional port and path, and no user, query or fragment"

func (c *check) httpsURL(rule *validators.Rule, at *field.Path, text string) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		c.Invalid(rule, at, wantHTTPS)
	}
}

func hasManagedIssuer(shoot *v1beta1.Shoot) bool {
	return shoot != nil && shoot.Annotations[constants.AnnotationAuthenticationIssuer] == constants.AnnotationAuthenticationIssuerManaged
}

func (c *check) managedIssuer() {
	switch managed := hasManagedIssuer(c.shoot); {
	case !managed && hasManagedIssuer(c.old):
		c.Forbidden(ruleManagedIssuer, c.metaAt.Child("annotations").Key(constants.AnnotationAuthenticationIssuer), "cannot be turned off again; keep the value \"managed\"")
	case managed && valueOf(serviceAccountsOf(c.shoot)).Issuer != nil:
		c.Forbidden(ruleManagedIssuer, field.NewPath(serviceAccountsPath, "issuer"), "Gardener manages this Shoot's issuer; move this one to acceptedIssuers")
	}
}
