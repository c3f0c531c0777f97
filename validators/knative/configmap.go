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

var configMapRules = []*validators.Rule{ruleSetting, ruleIgnoredSetting}

var ruleSetting = &validators.Rule{
	ID:      "knative/setting",
	Summary: "The values in config-defaults and config-autoscaler are well-formed and agree with each other.",
	Refuses: []validators.Example{
		{Base: defaultsSample, Change: "data[max-revision-timeout-seconds]: 10m", Field: "data[max-revision-timeout-seconds]"},
		{Base: defaultsSample, Change: `data[revision-timeout-seconds]: "900"`, Field: "data[revision-timeout-seconds]"},
		{Base: autoscalerSample, Change: `data[max-scale-limit]: "10"`, Field: "data[max-scale]"},
	},
	Accepts: []validators.Example{{Base: autoscalerSample, Change: `data: {max-scale: "5", max-scale-limit: "10"}`}},
}

var ruleIgnoredSetting = &validators.Rule{
	ID:      "knative/ignored-setting",
	Summary: "Knative knows every key of its three ConfigMaps, and the value of every flag.",
	Why: "Knative ignores a misspelt flag without a word. The cluster may be newer than fieldgate, " +
		"so this is an error only in a manifest and under the upstream profile, and otherwise a warning.",
	Refuses: []validators.Example{
		{Base: featuresSample, Change: "data[kubernetes.podspec-afinity]: enabled", Field: "data[kubernetes.podspec-afinity]"},
		{Base: featuresSample, Change: `data[kubernetes.podspec-affinity]: "true"`, Field: "data[kubernetes.podspec-affinity]"},
	},
	Accepts: []validators.Example{{Base: featuresSample, Change: "data[kubernetes.podspec-affinity]: Enabled"}},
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
	if decode.Plain(c.Object, &named) != nil || !slices.Contains(guardedConfigMaps, named.Metadata.Name) {
		return validators.ErrSkip
	}
	var configMap corev1.ConfigMap
	if err := c.Decode(&configMap); err != nil {
		return err
	}
	refused := c.editedExample(&configMap)
	if IsSettings(&configMap) {
		c.settings(&configMap)
	} else if !refused {
		// Its settings were not read, so it is not called valid.
		return validators.ErrSkip
	}
	return nil
}

func (c *check) settings(configMap *corev1.ConfigMap) {
	c.config = newConfig()
	for key, value := range configMap.Data {
		at := c.at(dataPath).Key(key)
		switch fault := c.set(configMap.Name, key, value); {
		case fault == nil:
		case fault.ignored:
			at.Under(ruleIgnoredSetting).Unrecognised().NotSupported("%s", fault.problem)
		default:
			at.Under(ruleSetting).Invalid("%s", fault.problem)
		}
	}
	c.settingsAgree()
}

func (c *check) settingsAgree() {
	unless := func(holds bool, key, demand string) {
		if !holds {
			c.Invalid(ruleSetting, dataPath.Key(key), "must be %s", demand)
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
