package knative

import (
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
)

var objectHints = mutate.Hints{
	"metadata.name":         `[basket, basket-v1, basket-, checkout-v1, 2nd, a.b]`,
	"metadata.generateName": `[basket-, Basket-, 2-]`,
	"labels{key}":           `[serving.knative.dev/service, serving.knative.dev/configuration]`,
	"labels{}":              `[basket]`,
	"ownerReferences[]": `[{apiVersion: serving.knative.dev/v1, kind: Service, name: basket, uid: a, controller: true},
		{apiVersion: serving.knative.dev/v1, kind: Configuration, name: basket, uid: b, controller: true}]`,
	"lastTransitionTime": `["2026-01-01T00:00:00Z"]`,
}

var podHints = mutate.Hints{
	"containers[]":             `[{image: side}, {name: app, image: side}, {image: side, ports: [{containerPort: 81}]}, {}]`,
	"initContainers[]":         `[{image: warm}, {name: app, image: warm}, {}]`,
	"containers[].name":        `[app, queue-proxy, user-container, user-container-0, init-container]`,
	"initContainers[].name":    `[app, queue-proxy, user-container, init-container]`,
	"containers[].image":       `[basket, "localhost:5000/basket:1", "basket@sha256:abc", "ko://shop/basket", "basket:", Basket]`,
	"env[].name":               `[PORT, K_SERVICE, K_CONFIGURATION, K_REVISION, K_SINK]`,
	"containerPort":            `[80, 1023, 1024, 8008, 8012, 8013, 8022, 8112, 9090, 9091, 8080]`,
	"ports[].name":             `[http1, h2c, http]`,
	"protocol":                 `[TCP, UDP]`,
	"httpGet.port":             `[http, http1, h2c, 8080, 0]`,
	"tcpSocket.port":           `[http, http1, h2c, 8080, 0]`,
	"terminationMessagePolicy": `[File, FallbackToLogsOnError]`,
	"capabilities.add":         `[[NET_BIND_SERVICE], [NET_BIND_SERVICE, KILL], []]`,
	"capabilities.drop":        `[[ALL], [all], [KILL, all], []]`,
	"seccompProfile.type":      `[RuntimeDefault, Unconfined, Localhost]`,
	"runAsUser":                `[-1, 0, 2147483647, 2147483648]`,
	"runAsGroup":               `[-1, 0, 2147483647, 2147483648]`,
	"fsGroup":                  `[-1, 0, 2147483647, 2147483648]`,
	"supplementalGroups[]":     `[-1, 0, 2147483647, 2147483648]`,
	"mountPath":                `[/, /dev, /dev/, /dev/log, /a/../dev, /tmp, /var/log, /data, /data/, /scratch, data]`,
	"mountPropagation":         `[None, HostToContainer, Bidirectional]`,
	"volumeMounts[].name":      `[data, settings, scratch, claim, secret]`,
	"volumes[].name":           `[data, settings, scratch, claim]`,
	"emptyDir.medium":          `[Memory, HugePages]`,
	"image.pullPolicy":         `[Always, Never, IfNotPresent]`,
	"spec.timeoutSeconds":      `[0, 30, 31, 600, 601, 900, 901]`,
	"containerConcurrency":     `[0, 10, 11, 1000, 1001]`,
}

var trafficHints = mutate.Hints{
	"spec.traffic[]":     `[{revisionName: basket-v1}, {configurationName: basket}, {tag: previous}, {percent: 100}]`,
	"tag":                `[previous, new, 2nd]`,
	"spec.traffic[].url": `["%zz"]`,
	"url":                `["https://basket.example.com", "", "#", "//"]`,
}

var autoscalerHints = mutate.Hints{
	"protocolType":              `[http1, h2c]`,
	"scaleTargetRef.apiVersion": `[apps/v1, v1, a/b/c]`,
	"scaleTargetRef.kind":       `[Deployment, replica-set]`,
	"containerConcurrency":      `[0, 10, 11, 1000, 1001]`,
}

func merged(all ...mutate.Hints) mutate.Hints {
	hints := mutate.Hints{}
	for _, some := range all {
		maps.Copy(hints, some)
	}
	return hints
}

const (
	counts    = "0|1|2|3|10|11|+2|-1|1.5|2147483647|2147483648|99999999999999999999"
	numbers   = "-2|-1|0|0.009|0.01|0.09|0.1|0.9|1|70|100|100.1|109|110|1000|1001|1e2|NaN|Inf"
	durations = "0|0s|-1s|5s|6s|6500ms|1ms|90s|1h|1h1s|60"
	amounts   = "100m|1Gi|-1|1GB"
	scaling   = "autoscaling.knative.dev/"
	serving   = "serving.knative.dev/"
	queue     = "queue.sidecar.serving.knative.dev/"
)

// annotationValues has values, separated by bars, for each group of keys after a prefix.
var annotationValues = []struct{ prefix, keys, values string }{
	{scaling, "min-scale minScale max-scale maxScale", counts},
	{scaling, "min-scale max-scale activation-scale", counts},
	{scaling, "initial-scale initialScale", counts},
	{scaling, "target target-utilization-percentage targetUtilizationPercentage target-burst-capacity targetBurstCapacity", numbers},
	{scaling, "panic-window-percentage panicWindowPercentage panic-threshold-percentage panicThresholdPercentage", numbers},
	{scaling, "window scale-down-delay scaleDownDelay scale-to-zero-pod-retention-period scaleToZeroPodRetentionPeriod", durations},
	{scaling, "class", "kpa.autoscaling.knative.dev|hpa.autoscaling.knative.dev|keda.knative.dev|scaler.example.com"},
	{scaling, "metric", "concurrency|rps|cpu"},
	{scaling, "metric-aggregation-algorithm metricAggregationAlgorithm", "linear|weighted-exponential|weightedExponential"},
	{serving, "rollout-duration rolloutDuration progress-deadline", durations},
	{serving, "creator lastModifier", "ci|admin"},
	{queue, "resource-percentage resourcePercentage", numbers},
	{queue, `cpu-resource-request cpu-resource-limit memory-resource-request memory-resource-limit
		ephemeral-storage-resource-request ephemeral-storage-resource-limit`, amounts},
	{"networking.knative.dev", `/certificate-class /certificate.class /disable-auto-tls /disable-external-domain-tls /disableAutoTLS
		/http-protocol /httpOption /ingress-class /ingress.class /visibility .example.com/class`, "true"},
}

func randomAnnotation(rng *rand.Rand) (key, value string) {
	row := pick(rng, annotationValues)
	return row.prefix + pick(rng, strings.Fields(row.keys)), pick(rng, strings.Split(row.values+"||other", "|"))
}

var flags = strings.Fields(`multi-container multi-container-probing autodetect-http2 domainmapping-direct-route-traffic
	queueproxy.mount-podinfo queueproxy.resource-defaults tag-header-based-routing kubernetes.containerspec-addcapabilities
	kubernetes.podspec-affinity kubernetes.podspec-dnsconfig kubernetes.podspec-dnspolicy kubernetes.podspec-fieldref
	kubernetes.podspec-hostaliases kubernetes.podspec-hostipc kubernetes.podspec-hostnetwork kubernetes.podspec-hostpid
	kubernetes.podspec-init-containers kubernetes.podspec-nodeselector kubernetes.podspec-persistent-volume-claim
	kubernetes.podspec-persistent-volume-write kubernetes.podspec-priorityclassname kubernetes.podspec-runtimeclassname
	kubernetes.podspec-schedulername kubernetes.podspec-securitycontext kubernetes.podspec-shareprocessnamespace
	kubernetes.podspec-tolerations kubernetes.podspec-topologyspreadconstraints kubernetes.podspec-volumes-csi
	kubernetes.podspec-volumes-emptydir kubernetes.podspec-volumes-ephemeral kubernetes.podspec-volumes-hostpath
	kubernetes.podspec-volumes-image kubernetes.podspec-volumes-mount-propagation`)

// Each choice is a group of entries that upstream loads, alone or with any of the others.
var (
	defaultsChoices = []map[string]string{
		{"max-revision-timeout-seconds": "30", "revision-timeout-seconds": "20"},
		{"max-revision-timeout-seconds": "900", "revision-timeout-seconds": "20"},
		{"revision-idle-timeout-seconds": "10", "revision-response-start-timeout-seconds": "15"},
		{"container-concurrency-max-limit": "10", "container-concurrency": "5"},
		{"allow-container-concurrency-zero": "false"},
		{"container-name-template": "{{.Name}}", "init-container-name-template": "{{.Name}}"},
		{"container-name-template": "queue-proxy"},
		{"enable-service-links": "default"},
		{"revision-cpu-request": "400m", "revision-memory-limit": "1Gi", "revision-ephemeral-storage-request": "1Gi"},
	}
	autoscalerChoices = []map[string]string{
		{"max-scale-limit": "10", "max-scale": "5"},
		{"allow-zero-initial-scale": "true"},
		{"pod-autoscaler-class": "hpa.autoscaling.knative.dev"},
		{"pod-autoscaler-class": "other.knative.dev"},
	}
)

// randomSettings leans from all flags at their defaults to nearly all enabled.
func randomSettings(rng *rand.Rand, percentEnabled int) settings {
	s := newSettings()
	for _, flag := range flags {
		if rng.IntN(100) < percentEnabled {
			s.Features[flag] = pick(rng, []string{"enabled", "Enabled"})
		} else if rng.IntN(100) < percentEnabled {
			s.Features[flag] = pick(rng, []string{"allowed", "disabled"})
		}
	}
	if rng.IntN(3) == 0 {
		s.Features["secure-pod-defaults"] = pick(rng, []string{"enabled", "AllowRootBounded", "disabled"})
	}
	for range rng.IntN(3) {
		maps.Copy(s.Defaults, pick(rng, defaultsChoices))
	}
	for range rng.IntN(3) {
		maps.Copy(s.Autoscaler, pick(rng, autoscalerChoices))
	}
	return s
}

func pick[T any](rng *rand.Rand, choices []T) T {
	return choices[rng.IntN(len(choices))]
}
