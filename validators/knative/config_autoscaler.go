package knative

import (
	"math"
	"strings"
	"time"
)

const (
	kpaClass = "kpa.autoscaling.knative.dev"
	hpaClass = "hpa.autoscaling.knative.dev"
)

// autoscalerSettings is what rules need of config-autoscaler.
type autoscalerSettings struct {
	class                                           string
	initialScale, minScale, maxScale, maxScaleLimit int64
	allowZeroInitialScale                           bool
	targetConcurrency, targetPercentage             float64
}

func newAutoscalerSettings() autoscalerSettings {
	return autoscalerSettings{class: kpaClass, initialScale: 1, targetConcurrency: 100, targetPercentage: 70}
}

var autoscalerKeys = keyTable{
	"pod-autoscaler-class": func(c *config, value string) error {
		c.autoscaler.class = strings.TrimSpace(value)
		return nil
	},
	"initial-scale":            into(parseCount, func(c *config) *int64 { return &c.autoscaler.initialScale }),
	"min-scale":                into(parseCount, func(c *config) *int64 { return &c.autoscaler.minScale }),
	"max-scale":                into(parseCount, func(c *config) *int64 { return &c.autoscaler.maxScale }),
	"max-scale-limit":          into(parseCount, func(c *config) *int64 { return &c.autoscaler.maxScaleLimit }),
	"allow-zero-initial-scale": into(parseBool, func(c *config) *bool { return &c.autoscaler.allowZeroInitialScale }),

	"container-concurrency-target-default":    into(numberAbove(0), func(c *config) *float64 { return &c.autoscaler.targetConcurrency }),
	"container-concurrency-target-percentage": into(numberFrom(0, 100), func(c *config) *float64 { return &c.autoscaler.targetPercentage }),

	"enable-scale-to-zero":               unused(parseBool),
	"max-scale-up-rate":                  unused(numberAbove(1)),
	"max-scale-down-rate":                unused(numberAbove(1)),
	"requests-per-second-target-default": unused(numberFrom(minTarget, math.Inf(1))),
	"target-burst-capacity":              unused(parseBurstCapacity),
	"activator-capacity":                 unused(numberFrom(1, math.Inf(1))),
	"panic-window-percentage":            unused(numberFrom(1, 100)),
	"panic-threshold-percentage":         unused(numberFrom(math.Inf(-1), math.Inf(1))),
	"stable-window":                      unused(wholeSecondsFrom(minWindow, maxWindow)),
	"scale-down-delay":                   unused(wholeSecondsFrom(0, forever)),
	"scale-to-zero-grace-period":         unused(durationFrom(time.Nanosecond, forever)),
	"scale-to-zero-pod-retention-period": unused(durationFrom(0, forever)),
}

// Bounds that the ConfigMap shares with the annotations.
const (
	minTarget = 0.01
	minWindow = 6 * time.Second
	maxWindow = time.Hour
)
