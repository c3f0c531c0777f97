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
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	serviceAccountsPath = apiServerPath + ".serviceAccountConfig"
	managedIssuerPath   = "metadata.annotations[" + constants.AnnotationAuthenticationIssuer + "]"
)

var (
	authenticationRules = []*validators.Rule{ruleStructuredAuth, ruleAudiences, ruleTokenExpiration, ruleIssuer, ruleManagedIssuer}

	ruleStructuredAuth = &validators.Rule{
		ID:      "shoot/structured-auth",
		Summary: "Structured authentication, which configures OIDC, and structured authorization name what they need.",
		Refuses: []validators.Example{
			{Change: apiServerPath + ".structuredAuthentication: {}", Field: apiServerPath + ".structuredAuthentication.configMapName"},
			{Before: on134 + apiServerPath + ".featureGates.StructuredAuthenticationConfiguration: false", Change: apiServerPath + ".structuredAuthentication: {configMapName: oidc}", Field: apiServerPath + ".structuredAuthentication"},
			{Change: apiServerPath + ".structuredAuthorization: {configMapName: authorizers}", Field: apiServerPath + ".structuredAuthorization.kubeconfigs"},
		},
		Accepts: []validators.Example{{Change: apiServerPath + ".structuredAuthentication: {configMapName: oidc}"}},
	}
	ruleAudiences = &validators.Rule{
		ID:      "shoot/api-audiences",
		Summary: "API audiences are unique and have no comma.",
		Refuses: []validators.Example{{Change: apiServerPath + `.apiAudiences[0]: "kubernetes,vault"`, Field: apiServerPath + ".apiAudiences[0]"}},
		Accepts: []validators.Example{{Change: apiServerPath + ".apiAudiences: [kubernetes, vault]"}},
	}
	ruleTokenExpiration = &validators.Rule{
		ID:      "shoot/token-expiration",
		Summary: "A limit on the life of service account tokens is from 30 to 90 days.",
		Refuses: []validators.Example{{Change: serviceAccountsPath + ".maxTokenExpiration: 24h", Field: serviceAccountsPath + ".maxTokenExpiration"}},
		Accepts: []validators.Example{{Change: serviceAccountsPath + ".maxTokenExpiration: 720h"}},
	}
	ruleIssuer = &validators.Rule{
		ID:      "shoot/service-account-issuer",
		Summary: "Service account issuers are distinct OIDC issuer URLs.",
		Why:     "Gardener tolerates faulty accepted issuers while the list is unchanged; they are warnings then.",
		Refuses: []validators.Example{
			{Change: serviceAccountsPath + ".issuer: http://tokens.example.com", Field: serviceAccountsPath + ".issuer"},
			{As: validators.AsUpdate, Change: serviceAccountsPath + ".acceptedIssuers[0]: https://tokens.example.com?v=1", Field: serviceAccountsPath + ".acceptedIssuers[0]"},
		},
		Accepts: []validators.Example{{Change: serviceAccountsPath + ": {issuer: 'https://tokens.example.com', acceptedIssuers: ['https://old.example.com']}"}},
	}
	ruleManagedIssuer = &validators.Rule{
		ID:      "shoot/managed-issuer",
		Summary: "A managed service account issuer is never turned off, and stands beside no issuer of the Shoot's own.",
		Why:     "Gardener's admission plugin refuses both.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: managedIssuerPath + ": managed", Change: managedIssuerPath + ": null", Field: managedIssuerPath},
			{Before: managedIssuerPath + ": managed", Change: serviceAccountsPath + ".issuer: https://tokens.example.com", Field: serviceAccountsPath + ".issuer"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Change: managedIssuerPath + ": managed"}},
	}
)

func (c *check) authentication(at *field.Path, server *v1beta1.KubeAPIServerConfig) {
	if server.EnableAnonymousAuthentication != nil {
		c.removedIn(at.Child("enableAnonymousAuthentication"), 35, "remove it, and configure anonymous access through structuredAuthentication")
	}
	f := c.field(ruleStructuredAuth, at)
	if authentication := server.StructuredAuthentication; authentication != nil {
		if isTurnedOff(server.FeatureGates, "StructuredAuthenticationConfiguration") {
			f.Child("structuredAuthentication").Forbidden("has no effect while the gate StructuredAuthenticationConfiguration is off; remove one of the two")
		}
		if authentication.ConfigMapName == "" {
			f.Child("structuredAuthentication").Child("configMapName").Forbidden("must name the ConfigMap with the AuthenticationConfiguration")
		}
	}
	if authorization := server.StructuredAuthorization; authorization != nil {
		if f := f.Child("structuredAuthorization"); authorization.ConfigMapName == "" {
			f.Child("configMapName").Forbidden("must name the ConfigMap with the AuthorizationConfiguration")
		} else if len(authorization.Kubeconfigs) == 0 {
			f.Child("kubeconfigs").Required("must list a Secret for each webhook authorizer")
		}
	}
	seen := fields.Seen{}
	for i, audience := range server.APIAudiences {
		f := f.Under(ruleAudiences).Child("apiAudiences").Index(i)
		if seen.Repeats(audience) {
			f.Duplicate("is already listed; name each audience once")
		}
		if strings.Contains(audience, ",") {
			f.Invalid("has a comma; make each audience an item of its own")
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
	if f, life := c.field(ruleTokenExpiration, at), valueOf(config.MaxTokenExpiration).Duration; life < 0 {
		f.Child("maxTokenExpiration").Invalid(wantLife)
	} else if life != 0 && (life < 30*day || life > 90*day) {
		f.Child("maxTokenExpiration").Forbidden(wantLife)
	}
	if config.Issuer != nil {
		httpsURL(c.field(ruleIssuer, at).Child("issuer"), *config.Issuer)
	}

	unchanged := slices.Equal(config.AcceptedIssuers, valueOf(serviceAccountsOf(c.old)).AcceptedIssuers)
	list, seen := fields.At(c.warnIf(unchanged), ruleIssuer, at.Child("acceptedIssuers")), fields.Seen{}
	for i, issuer := range config.AcceptedIssuers {
		f := list.Index(i)
		httpsURL(f, issuer)
		if config.Issuer != nil && issuer == *config.Issuer {
			f.Invalid("is the issuer itself, which is always accepted; list only others")
		} else if seen.Repeats(issuer) {
			f.Duplicate("is already listed; name each issuer once")
		}
	}
}

// wantHTTPS does not quote the URL, which may hold a password.
const wantHTTPS = "must be https://HOST with an optional port and path, and no user, query or fragment"

func httpsURL(f fields.Field, text string) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		f.Invalid(wantHTTPS)
	}
}

func hasManagedIssuer(shoot *v1beta1.Shoot) bool {
	return shoot != nil && shoot.Annotations[constants.AnnotationAuthenticationIssuer] == constants.AnnotationAuthenticationIssuerManaged
}

func (c *check) managedIssuer() {
	switch managed := hasManagedIssuer(c.shoot); {
	case !managed && hasManagedIssuer(c.old):
		c.admitting().Forbidden(ruleManagedIssuer, c.metaAt.Child("annotations").Key(constants.AnnotationAuthenticationIssuer), "cannot be turned off again; keep the value \"managed\"")
	case managed && valueOf(serviceAccountsOf(c.shoot)).Issuer != nil:
		c.admitting().Forbidden(ruleManagedIssuer, field.NewPath(serviceAccountsPath, "issuer"), "Gardener manages this Shoot's issuer; move this one to acceptedIssuers")
	}
}
