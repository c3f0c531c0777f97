package knative

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
)

var configMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")

func configMapSample(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + ", namespace: " + Namespace + "}"
}

var configMapRules = []*validators.Rule{settingRule, ignoredSettingRule}

var settingRule = &validators.Rule{
	ID:      "knative/setting",
	Summary: "The values in config-defaults and config-autoscaler are well-formed and agree with each other.",
	Refuses: []example{
		on(configMapSample(DefaultsConfigMap), set("data[max-revision-timeout-seconds]", "10m")),
		on(configMapSample(DefaultsConfigMap), set("data[revision-timeout-seconds]", `"900"`)),
		on(configMapSample(AutoscalerConfigMap), example{Change: `data[max-scale-limit]: "10"`, Field: "data[max-scale]"}),
	},
	Accepts: []example{on(configMapSample(AutoscalerConfigMap), set("data", `{max-scale: "5", max-scale-limit: "10"}`))},
}

var ignoredSettingRule = &validators.Rule{
	ID:      "knative/ignored-setting",
	Summary: "Knative knows every key of its three ConfigMaps, and the value of every flag.",
	Why: "Knative ignores a misspelt flag without a word. The cluster may be newer than fieldgate, " +
		"so this is an error only in a manifest and under the upstream profile, and otherwise a warning.",
	Refuses: []example{
		on(configMapSample(FeaturesConfigMap), set("data[kubernetes.podspec-afinity]", "enabled")),
		on(configMapSample(FeaturesConfigMap), set("data[kubernetes.podspec-affinity]", `"true"`)),
	},
	Accepts: []example{on(configMapSample(FeaturesConfigMap), set("data[kubernetes.podspec-affinity]", "Enabled"))},
}

var dataPath = field.NewPath("data")

// configMap judges one of Knative's own ConfigMaps, by itself.
func (c *check) configMap() error {
	// Findings about the form of another program's ConfigMap are not this validator's to make.
	var named struct {
		Metadata struct {
			Name string `json:"name"`
		} `json:"metadata"`
	}
	if decode.Plain(c.Object, &named) != nil || !slices.Contains(ConfigMaps(), named.Metadata.Name) {
		return validators.ErrSkip
	}
	var configMap corev1.ConfigMap
	if err := c.Decode(&configMap); err != nil {
		return err
	}
	if !IsSettings(&configMap) {
		return validators.ErrSkip
	}

	c.config = newConfig()
	for _, fault := range c.apply(configMap.Name, configMap.Data) {
		if fault.ignored {
			c.Unrecognised().NotSupported(ignoredSettingRule, dataPath.Key(fault.key), "%s", fault.problem)
		} else {
			c.Invalid(settingRule, dataPath.Key(fault.key), "%s", fault.problem)
		}
	}
	c.settingsAgree()
	return nil
}

func (c *check) settingsAgree() {
	unless := func(holds bool, key, demand string) {
		if !holds {
			c.Invalid(settingRule, dataPath.Key(key), "must be %s", demand)
		}
	}
	d := &c.defaults
	withinTimeout := func(seconds int64) bool { return seconds <= max(d.timeout, 0) }
	unless(d.timeout <= d.maxTimeout, "revision-timeout-seconds", "at most max-revision-timeout-seconds")
	unless(withinTimeout(d.idleTimeout), "revision-idle-timeout-seconds", "at most revision-timeout-seconds")
	unless(withinTimeout(ptr.Deref(d.responseStartTimeout, 0)), "revision-response-start-timeout-seconds", "at most revision-timeout-seconds")
	unless(d.maxConcurrency >= 1, "container-concurrency-max-limit", "at least 1")
	unless(d.concurrency >= 0 && d.concurrency <= d.maxConcurrency, "container-concurrency", "from 0 to container-concurrency-max-limit")

	a := &c.autoscaler
	unless(a.initialScale > 0 || a.allowZeroInitialScale, "initial-scale", "at least 1 unless allow-zero-initial-scale is true")
	unless(a.maxScaleLimit == 0 || (a.maxScale >= 1 && a.maxScale <= a.maxScaleLimit), "max-scale", "from 1 to max-scale-limit")
	unless(a.maxScale == 0 || a.minScale <= a.maxScale, "min-scale", "at most max-scale")
	// A percentage of at most 1 is read as a fraction.
	share := a.targetPercentage
	if share > 1 {
		share /= 100
	}
	unless(share*a.targetConcurrency >= minTarget, "container-concurrency-target-percentage",
		"large enough to leave 0.01 of container-concurrency-target-default")
}
