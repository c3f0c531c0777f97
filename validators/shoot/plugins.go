package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	firstPlugin   = "spec.kubernetes.kubeAPIServer.admissionPlugins[0]"
	imageWebhook  = "{name: ImagePolicyWebhook, kubeconfigSecretName: images}"
	podSecurityV1 = "pod-security.admission.config.k8s.io/v1"
)

var (
	rulePlugin = &validators.Rule{
		ID:      "shoot/admission-plugin",
		Summary: "Every admission plugin exists in the Kubernetes version, and none that Gardener needs is disabled.",
		Refuses: examples{set(firstPlugin+".name", "PersistentVolumeLabel"), set(firstPlugin, "{name: NodeRestriction, disabled: true}")},
		Accepts: examples{set(firstPlugin+".name", "AlwaysPullImages")},
	}
	rulePluginConfig = &validators.Rule{
		ID:      "shoot/admission-plugin-config",
		Summary: "Only plugins that take a configuration or kubeconfig have one, and PodSecurity's is a PodSecurityConfiguration.",
		Refuses: examples{
			below(".config", set(firstPlugin, "{name: AlwaysPullImages, config: {always: true}}")),
			below(".config", set(firstPlugin, "{name: PodSecurity, config: {defaults: {enforce: baseline}}}")),
		},
		Accepts: examples{set(firstPlugin, "{name: PodSecurity, config: {apiVersion: "+podSecurityV1+", kind: PodSecurityConfiguration, defaults: {enforce: baseline}}}")},
	}
	rulePluginSecret = &validators.Rule{
		ID:      "shoot/admission-plugin-secret",
		Summary: "A plugin's kubeconfig Secret is among the Shoot's resources.",
		Why:     "Gardener's admission plugin refuses any other.",
		Profile: validators.Recommended,
		Refuses: examples{below(".kubeconfigSecretName", set(firstPlugin, imageWebhook))},
		Accepts: examples{given("spec.resources: [{name: images, resourceRef: {apiVersion: v1, kind: Secret, name: images}}]", set(firstPlugin, imageWebhook))},
	}
)

func (c *check) admissionPlugins(list *field.Path, plugins []v1beta1.AdmissionPlugin) {
	if len(plugins) == 0 || c.version.malformed() {
		return
	}
	secrets := sets.New[string]()
	for _, resource := range c.shoot.Spec.Resources {
		if isSecret(&resource.ResourceRef) {
			secrets.Insert(resource.ResourceRef.Name)
		}
	}
	known := c.tables().admissionPlugins
	for i, plugin := range plugins {
		at := list.Index(i)
		facts, found := known.entries[plugin.Name]
		switch absence := facts.absence(c.version); {
		case plugin.Name == "":
			c.Required(rulePlugin, at.Child("name"), "must name a plugin, such as AlwaysPullImages")
			return
		case !found:
			c.Unrecognised().Invalid(rulePlugin, at.Child("name"), "%.80q is not a known admission plugin; %s", plugin.Name, c.remedy(plugin.Name, known))
		case absence != "":
			c.Forbidden(rulePlugin, at.Child("name"), "%s %s", plugin.Name, absence)
		default:
			c.pluginSettings(at, plugin, facts, secrets)
		}
	}
}

func (c *check) pluginSettings(at *field.Path, plugin v1beta1.AdmissionPlugin, facts entry, secrets sets.Set[string]) {
	s := c.section(rulePluginConfig, at)
	if facts.required && valueOf(plugin.Disabled) {
		c.Forbidden(rulePlugin, at, "Gardener needs %s; leave it enabled", plugin.Name)
	}
	switch config := valueOf(plugin.Config).Raw; {
	case len(config) == 0:
	case !facts.takesConfig:
		s.forbidden("config", "%s has no settings; remove it", plugin.Name)
	case plugin.Name == "PodSecurity" && !isPodSecurityConfiguration(config):
		s.invalid("config", "must be a PodSecurityConfiguration of %s, with text in its defaults and lists of text in its exemptions", podSecurityV1)
	}
	switch name := plugin.KubeconfigSecretName; {
	case name == nil:
	case !facts.takesKubeconfig:
		s.forbidden("kubeconfigSecretName", "%s calls no webhook; remove it", plugin.Name)
	case !secrets.Has(*name):
		c.Invalid(rulePluginSecret, at.Child("kubeconfigSecretName"), "must be a Secret that spec.resources refers to")
	}
}

func isPodSecurityConfiguration(document []byte) bool {
	var config struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Defaults   struct {
			Enforce        string `json:"enforce"`
			EnforceVersion string `json:"enforce-version"`
			Audit          string `json:"audit"`
			AuditVersion   string `json:"audit-version"`
			Warn           string `json:"warn"`
			WarnVersion    string `json:"warn-version"`
		} `json:"defaults"`
		Exemptions struct {
			Usernames      []string `json:"usernames"`
			Namespaces     []string `json:"namespaces"`
			RuntimeClasses []string `json:"runtimeClasses"`
		} `json:"exemptions"`
	}
	return decode.Plain(document, &config) == nil && config.Kind == "PodSecurityConfiguration" &&
		slices.Contains([]string{podSecurityV1, podSecurityV1 + "beta1", podSecurityV1 + "alpha1"}, config.APIVersion)
}
