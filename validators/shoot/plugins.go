package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	firstPlugin   = "spec.kubernetes.kubeAPIServer.admissionPlugins[0]"
	imageWebhook  = "{name: ImagePolicyWebhook, kubeconfigSecretName: images}"
	podSecurityV1 = "pod-security.admission.config.k8s.io/v1"
)

var (
	pluginRules = []*validators.Rule{rulePlugin, rulePluginConfig, rulePluginSecret}

	rulePlugin = &validators.Rule{
		ID:      "shoot/admission-plugin",
		Summary: "Every admission plugin exists in the Kubernetes version, and none that Gardener needs is disabled.",
		Refuses: []validators.Example{
			{Change: firstPlugin + ".name: PersistentVolumeLabel", Field: firstPlugin + ".name"},
			{Change: firstPlugin + ": {name: NodeRestriction, disabled: true}", Field: firstPlugin},
		},
		Accepts: []validators.Example{{Change: firstPlugin + ".name: AlwaysPullImages"}},
	}
	rulePluginConfig = &validators.Rule{
		ID:      "shoot/admission-plugin-config",
		Summary: "Only plugins that take a configuration or kubeconfig have one, and PodSecurity's is a PodSecurityConfiguration.",
		Refuses: []validators.Example{
			{Change: firstPlugin + ": {name: AlwaysPullImages, config: {always: true}}", Field: firstPlugin + ".config"},
			{Change: firstPlugin + ": {name: PodSecurity, config: {defaults: {enforce: baseline}}}", Field: firstPlugin + ".config"},
		},
		Accepts: []validators.Example{{Change: firstPlugin + ": {name: PodSecurity, config: {apiVersion: " + podSecurityV1 + ", kind: PodSecurityConfiguration, defaults: {enforce: baseline}}}"}},
	}
	rulePluginSecret = &validators.Rule{
		ID:      "shoot/admission-plugin-secret",
		Summary: "A plugin's kubeconfig Secret is among the Shoot's resources.",
		Why:     "Gardener's admission plugin refuses any other.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{Change: firstPlugin + ": " + imageWebhook, Field: firstPlugin + ".kubeconfigSecretName"}},
		Accepts: []validators.Example{{Before: "spec.resources: [{name: images, resourceRef: {apiVersion: v1, kind: Secret, name: images}}]", Change: firstPlugin + ": " + imageWebhook}},
	}
)

func (c *check) admissionPlugins(list *field.Path, plugins []v1beta1.AdmissionPlugin) {
	if len(plugins) == 0 {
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
		f := c.field(rulePlugin, list).Index(i)
		switch facts, found := known.entries[plugin.Name]; {
		case found:
			c.knownPlugin(f, plugin, facts)
		case plugin.Name == "":
			f.Child("name").Required("must name a plugin, such as AlwaysPullImages")
		default:
			f.Child("name").Unrecognised().Invalid("%.80q is not a known admission plugin; %s", plugin.Name, c.remedy(plugin.Name, known))
		}
		if name := plugin.KubeconfigSecretName; name != nil && !secrets.Has(*name) {
			fields.At(c.admitting(), rulePluginSecret, f.Path()).Child("kubeconfigSecretName").Invalid("must be a Secret that spec.resources refers to")
		}
	}
}

func (c *check) knownPlugin(f fields.Field, plugin v1beta1.AdmissionPlugin, facts entry) {
	if absence := facts.absence(c.version); absence != "" {
		view, note := c.mendedAbsence(facts, c.version)
		view.Forbidden(rulePlugin, f.Child("name").Path(), "%s %s%s", plugin.Name, absence, note)
	}
	if facts.required && valueOf(plugin.Disabled) {
		f.Forbidden("Gardener needs %s; leave it enabled", plugin.Name)
	}
	f = f.Under(rulePluginConfig)
	switch config := valueOf(plugin.Config).Raw; {
	case len(config) == 0:
	case !facts.takesConfig:
		f.Child("config").Forbidden("%s has no settings; remove it", plugin.Name)
	case plugin.Name == "PodSecurity" && !isPodSecurityConfiguration(config):
		f.Child("config").Invalid("must be a PodSecurityConfiguration of %s, with text in its defaults and lists of text in its exemptions", podSecurityV1)
	}
	if plugin.KubeconfigSecretName != nil && !facts.takesKubeconfig {
		f.Child("kubeconfigSecretName").Forbidden("%s calls no webhook; remove it", plugin.Name)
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
