package knative

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	exampleKey         = "_example"
	checksumAnnotation = "knative.dev/example-checksum"
)

var exampleRules = []*validators.Rule{ruleExample}

var ruleExample = &validators.Rule{
	ID:      "knative/edited-example",
	Summary: "The _example of a ConfigMap of Knative Serving has the checksum that its annotation gives.",
	Why:     "Knative reads no setting from _example, so its webhook refuses an edit there. Copy the line to the top of data.",
	Refuses: []validators.Example{{Base: shippedSample, Change: "data[_example]: 'multi-container: disabled'", Field: "data[_example]"}},
	Accepts: []validators.Example{{Base: shippedSample, Change: "data[multi-container]: disabled"}},
}

// guardedConfigMaps are those that Knative's webhook looks into.
var guardedConfigMaps = []string{
	AutoscalerConfigMap, "config-certmanager", DefaultsConfigMap, "config-deployment", "config-domain", FeaturesConfigMap,
	"config-gc", "config-leader-election", "config-logging", "config-network", "config-observability",
}

// guardedComponents are the values of app.kubernetes.io/component that the webhook selects.
var guardedComponents = []string{"autoscaler", "controller", "logging", "net-certmanager", "networking", "observability", "tracing"}

// isGuarded says whether the webhook is sent a ConfigMap, which hangs on two labels.
// A manifest that leaves one out gets it from the installed copy that it is applied over.
func (c *check) isGuarded(configMap *corev1.ConfigMap) bool {
	app, hasApp := configMap.Labels["app.kubernetes.io/name"]
	component, hasComponent := configMap.Labels["app.kubernetes.io/component"]
	isServing := app == Namespace || (c.Manifest && !hasApp && configMap.Namespace == Namespace)
	return isServing && (slices.Contains(guardedComponents, component) || (c.Manifest && !hasComponent))
}

// editedExample reports an _example that does not have its checksum, and says whether it did.
func (c *check) editedExample(configMap *corev1.ConfigMap) bool {
	text, hasText := configMap.Data[exampleKey]
	checksum, hasChecksum := configMap.Annotations[checksumAnnotation]
	edited := hasText && hasChecksum && c.Applies(ruleExample) && c.isGuarded(configMap) && checksum != checksumOf(text)
	if edited {
		c.Invalid(ruleExample, dataPath.Key(exampleKey), "was edited, and no longer matches %s; restore it, and put settings directly under data", checksumAnnotation)
	}
	return edited
}

var lineBreaks = regexp.MustCompile(`(\r?\n)+`)

// checksumOf counts each run of line breaks as a backslash and an n.
func checksumOf(example string) string {
	summed := lineBreaks.ReplaceAllLiteralString(strings.TrimSpace(example), `\n`)
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(summed)))
}
