package knative

import (
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

const selectorRefused = "feature-flag " + inPod + ".nodeSelector"

func withSelector(t *testing.T) validators.Review {
	return creating(ruletest.JSON(t, sample, inPod+".nodeSelector: {tier: fast}"))
}

func put(t *testing.T, settings *Settings, configMap, key, value string) []string {
	t.Helper()
	warnings, err := settings.Put(configMap, map[string]string{key: value, "_example": "any text"})
	if err != nil {
		t.Fatal(err)
	}
	return warnings
}

func TestAValidatorFollowsItsSettings(t *testing.T) {
	settings := NewSettings()
	set, review := ruletest.Set(t, New(settings)), withSelector(t)
	wantErrors(t, set.Review(t.Context(), review), selectorRefused)
	if warnings := put(t, settings, FeaturesConfigMap, string(nodeSelectorFlag), "enabled"); len(warnings) > 0 {
		t.Error(warnings)
	}
	put(t, settings, DefaultsConfigMap, "container-concurrency", "5")
	wantErrors(t, set.Review(t.Context(), review))
	settings.Delete(FeaturesConfigMap)
	wantErrors(t, set.Review(t.Context(), review), selectorRefused)
}

func TestParametersOverrideSingleKeysForOneReview(t *testing.T) {
	settings := NewSettings()
	put(t, settings, FeaturesConfigMap, string(nodeSelectorFlag), "enabled")
	wantErrors(t, judge(t, settings, withSelector(t), "features: {kubernetes.podspec-nodeselector: disabled}"), selectorRefused)
	wantErrors(t, judge(t, settings, withSelector(t), "features: {multi-container: disabled}"))
	wantErrors(t, judge(t, settings, withSelector(t), ""))
}

func TestALoweredMaximumSparesObjectsThatTakeTheDefault(t *testing.T) {
	const lowered = "defaults: {max-revision-timeout-seconds: 30}"
	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, sample)), lowered))
	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, sample, inPod+".timeoutSeconds: 31")), lowered), "timeout "+inPod+".timeoutSeconds")
}

func TestAParameterWithoutEffectLeavesTheObjectUnchecked(t *testing.T) {
	for parameters, want := range map[string]string{
		"features: {kubernetes.podspec-afinity: enabled}":           `did you mean "kubernetes.podspec-affinity"`,
		"features: {multi-container: off}":                          "must be enabled, allowed or disabled",
		"features: {secure-pod-defaults: allowed}":                  "AllowRootBounded",
		"features: {multi-container: [enabled]}":                    "parameters.features[multi-container]",
		"defaults: {revision-cpu-limit: '1e999999999'}":             "revision-cpu-limit",
		"defaults: {container-name-template: '{{range 9}}{{end}}'}": "without loops",
		"autoscaler: {max-scale-limit: many}":                       `parameters.autoscaler: "max-scale-limit" must be a whole number`,
	} {
		if verdict := judge(t, nil, withSelector(t), parameters); verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, want) {
			t.Errorf("%s: want unchecked with %q, got %+v", parameters, want, verdict)
		}
	}
}

func TestAFindingNamesTheFlagAndItsMisspelling(t *testing.T) {
	settings := NewSettings()
	warnings := put(t, settings, FeaturesConfigMap, "kubernetes.podspec-node-selector", "enabled")
	if len(warnings) != 1 || !strings.Contains(warnings[0], `did you mean "kubernetes.podspec-nodeselector"`) {
		t.Errorf("got the warnings %q", warnings)
	}
	verdict := judge(t, settings, withSelector(t), "")
	want := `this field needs kubernetes.podspec-nodeselector: enabled in config-features; Knative ignores its entry kubernetes.podspec-node-selector: "enabled"; remove it, or ask the cluster's operator`
	if len(verdict.Errors) != 1 || verdict.Errors[0].Message != want {
		t.Errorf("got %+v", verdict.Errors)
	}
}

func TestMalformedSettings(t *testing.T) {
	settings, slow := NewSettings(), creating(ruletest.JSON(t, sample, inPod+".timeoutSeconds: 900"))
	putMalformed := func() {
		if _, err := settings.Put(DefaultsConfigMap, map[string]string{"max-revision-timeout-seconds": "15m"}); err == nil {
			t.Error("want an error")
		}
	}
	putMalformed()
	if verdict := judge(t, settings, slow, ""); verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, "max-revision-timeout-seconds") {
		t.Errorf("with no good data, got %+v", verdict)
	}
	put(t, settings, DefaultsConfigMap, "max-revision-timeout-seconds", "900")
	putMalformed()
	wantErrors(t, judge(t, settings, slow, ""))

	if warnings := put(t, settings, AutoscalerConfigMap, "stable-window", "2h"); len(warnings) != 1 {
		t.Errorf("a value that no rule reads: want a warning, got %q", warnings)
	}
	if _, err := settings.Put("config-gc", nil); err == nil {
		t.Error("another ConfigMap was taken")
	}
}

func TestSettingsChangeDuringReviews(t *testing.T) {
	settings := NewSettings()
	put(t, settings, FeaturesConfigMap, string(nodeSelectorFlag), "enabled")
	set, review := ruletest.Set(t, New(settings)), withSelector(t)
	var group sync.WaitGroup
	for _, configMap := range []string{DefaultsConfigMap, AutoscalerConfigMap} {
		group.Go(func() {
			for range 100 {
				if _, err := settings.Put(configMap, nil); err != nil {
					t.Error(err)
				}
				wantErrors(t, set.Review(t.Context(), review))
				settings.Delete(configMap)
			}
		})
	}
	group.Wait()
}

func TestOnlyServingsConfigMapsAreJudged(t *testing.T) {
	for _, c := range []struct {
		name, namespace, key string
		want                 bool
	}{
		{FeaturesConfigMap, Namespace, "anything", true},
		{FeaturesConfigMap, "serverless", "multi-container", true},
		{FeaturesConfigMap, "", "kubernetes.podspec-afinity", true},
		{FeaturesConfigMap, "knative-eventing", "delivery-timeout", false},
		{DefaultsConfigMap, "tekton-pipelines", "default-timeout-minutes", false},
		{"config-gc", Namespace, "multi-container", false},
	} {
		configMap := corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: c.name, Namespace: c.namespace}, Data: map[string]string{c.key: "enabled"}}
		object := ruletest.JSON(t, featuresSample, "metadata.name: "+c.name, "metadata.namespace: '"+c.namespace+"'", "data["+c.key+"]: enabled")
		if judged := judge(t, nil, creating(object), "").Result != validators.Skipped; judged != c.want || IsSettings(&configMap) != c.want {
			t.Errorf("%+v: judged is %t", c, judged)
		}
	}
}

func TestAnUnknownFlagInAClusterIsAWarning(t *testing.T) {
	review := validators.Review{Object: ruletest.JSON(t, featuresSample, "data[from-a-newer-release]: enabled")}
	if verdict := judge(t, nil, review, ""); verdict.Result != validators.Valid || len(verdict.Warnings) != 1 {
		t.Errorf("got %+v", verdict)
	}
	review.Manifest = true
	wantErrors(t, judge(t, nil, review, ""), "ignored-setting data[from-a-newer-release]")
}
