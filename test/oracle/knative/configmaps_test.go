package knative

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/serving/pkg/apis/config"
	autoscalerconfig "knative.dev/serving/pkg/autoscaler/config"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/knative"
)

func moduleDir(t *testing.T, module string) string {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(dir))
}

func readYAML[T any](t *testing.T, path string) (value T) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err := errors.Join(err, yaml.Unmarshal(text, &value)); err != nil {
		t.Fatal(err)
	}
	return value
}

// documentedEntries returns the keys and values that upstream's own ConfigMap documents.
func documentedEntries(t *testing.T, name string) (entries map[string]string) {
	t.Helper()
	shipped := readYAML[corev1.ConfigMap](t, filepath.Join(moduleDir(t, "knative.dev/serving"), "config/core/configmaps", strings.TrimPrefix(name, "config-")+".yaml"))
	if err := yaml.Unmarshal([]byte(shipped.Data["_example"]), &entries); err != nil || len(entries) == 0 {
		t.Fatalf("%s documents no keys: %v", name, err)
	}
	return entries
}

func TestEveryDocumentedKeyIsKnown(t *testing.T) {
	for _, name := range knative.ConfigMaps() {
		if warnings, err := knative.NewSettings().Put(name, documentedEntries(t, name)); err != nil || len(warnings) > 0 {
			t.Errorf("%s: %v %v", name, warnings, err)
		}
	}
}

func TestEveryFlagIsVaried(t *testing.T) {
	want := slices.Sorted(maps.Keys(documentedEntries(t, knative.FeaturesConfigMap)))
	got := slices.Sorted(slices.Values(append(slices.Clone(flags), "secure-pod-defaults")))
	if !slices.Equal(got, want) || len(got) != reflect.TypeFor[config.Features]().NumField() {
		t.Errorf("the mutants vary %v, and upstream has %v", got, want)
	}
}

func TestConfigMapsAreRefusedAsUpstreamDoes(t *testing.T) {
	loaders := map[string]func(map[string]string) error{
		knative.DefaultsConfigMap: func(data map[string]string) error {
			_, err := config.NewDefaultsConfigFromMap(data)
			return err
		},
		knative.AutoscalerConfigMap: func(data map[string]string) error {
			_, err := autoscalerconfig.NewConfigFromMap(data)
			return err
		},
	}
	values := strings.Split("-2|-1|0|0.001|0.5|1|2|10|100|101|400|700|2000|0s|5s|6500ms|90s|2h|-1s|true|1Gi|{{.Name}}|{{.Colour}}|{{|other|", "|")
	set := ruletest.Set(t, knative.New(nil))
	for name, load := range loaders {
		keys := slices.Sorted(maps.Keys(documentedEntries(t, name)))
		for number, rng := range run.Mutants() {
			if number%5 != 0 {
				continue
			}
			data := map[string]string{}
			for range 1 + rng.IntN(2) {
				data[pick(rng, keys)] = pick(rng, values)
			}
			verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Object: marshal(t, corev1.ConfigMap{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
				ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: knative.Namespace},
				Data:       data,
			})})
			want := validators.Valid
			if load(data) != nil {
				want = validators.Invalid
			}
			if verdict.Result != want {
				t.Errorf("%s %v: upstream says %v, fieldgate %s %+v", name, data, load(data), verdict.Result, verdict.Errors)
			}
		}
	}
}
