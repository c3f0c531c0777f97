package knative

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"knative.dev/pkg/configmap"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/knative"
)

// The webhook's list of names is in a main package, so only their number can be compared.
const shippedWithoutConstructor = "config-tracing"

// Every ConfigMap that Serving ships is edited and relabelled. The shipped selector and
// Knative's checksum say which of them its webhook refuses.
func TestEditedExamplesAreRefusedAsUpstreamDoes(t *testing.T) {
	module := moduleDir(t, "knative.dev/serving")
	webhook := readYAML[admissionv1.ValidatingWebhookConfiguration](t, filepath.Join(module, "config/core/webhooks/configmap-validation.yaml"))
	selector, err := metav1.LabelSelectorAsSelector(webhook.Webhooks[0].ObjectSelector)
	if err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob(filepath.Join(module, "config/core/configmaps/*.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	relabellings := []labels.Set{{}, {"app.kubernetes.io/name": "knative-eventing"}, {"app.kubernetes.io/component": "webhook"}}
	for _, component := range webhook.Webhooks[0].ObjectSelector.MatchExpressions[1].Values {
		relabellings = append(relabellings, labels.Set{"app.kubernetes.io/component": component})
	}

	set, refused := ruletest.Set(t, knative.New(nil)), map[string]bool{}
	for _, file := range append(files, filepath.Join(moduleDir(t, "knative.dev/networking"), "config/config-network.yaml")) {
		shipped := readYAML[corev1.ConfigMap](t, file)
		text := shipped.Data[configmap.ExampleKey]
		for _, example := range []string{text, text + "a: b", "", "\n " + text + "\n", strings.ReplaceAll(text, "\n", "\r\n\n"), strings.ReplaceAll(text, "\n", " \n")} {
			for _, relabelling := range relabellings {
				edited := shipped.DeepCopy()
				edited.Data[configmap.ExampleKey] = example
				maps.Copy(edited.Labels, relabelling)
				want := edited.Name != shippedWithoutConstructor && selector.Matches(labels.Set(edited.Labels)) &&
					configmap.Checksum(example) != edited.Annotations[configmap.ExampleChecksumAnnotation]
				verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Object: marshal(t, edited)})
				if (verdict.Result == validators.Invalid) != want || verdict.Result == validators.Unchecked {
					t.Errorf("%s with %v and %.40q: upstream refuses it: %t; fieldgate: %+v", edited.Name, relabelling, example, want, verdict)
				}
				if want {
					refused[edited.Name] = true
				}
			}
		}
	}

	source, err := os.ReadFile(filepath.Join(module, "cmd/webhook/main.go"))
	if err != nil {
		t.Fatal(err)
	}
	_, constructors, _ := strings.Cut(string(source), "configmap.Constructors{")
	constructors, _, _ = strings.Cut(constructors, "}")
	if guarded := strings.Count(constructors, ":"); guarded != len(refused) {
		t.Errorf("the webhook guards %d ConfigMaps, and these were refused: %v", guarded, refused)
	}
}
