package workload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// HeavyCRD defines the custom resources among the heavy objects.
const HeavyCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: racks.bakery.example.com}
spec:
  group: bakery.example.com
  names: {kind: Rack, plural: racks}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              additionalProperties:
                type: array
                items:
                  type: object
                  required: [loaves]
                  properties:
                    loaves: {type: integer, maximum: 12}
`

// Heavy is an object that etcd has room for, and that costs far more than its size suggests.
type Heavy struct {
	Name   string
	Object []byte
}

// HeavyObjects are those that a tenant could use to stall a provider that had no limits.
func HeavyObjects() []Heavy {
	longKey := strings.Repeat("k", 32<<10)
	return []Heavy{
		{"aliases", configMap("a: &a " + strings.Repeat("x", 30_000) + "\nb: [" + repeated("*a", 10_000) + "]")},
		{"aliases-of-maps", configMap("a: &a {" + numbered("k%d: {a: b}", 200) + "}\nb: [" + repeated("*a", 1000) + "]\nc: [" + repeated("0", 27_000) + "]")},
		{"aliases-over-limit", configMap("a: &a [" + repeated("{a: b}", 4000) + "]\nb: [" + repeated("*a", 9000) + "]")},
		{"aliases-of-text", configMap("a: &a " + strings.Repeat("x", 59_000) + "\nb: [" + repeated("*a", 110) + "]")},
		{"aliases-copied", configMapOf(900, "a: &a ["+repeated("0", 190)+"]\nb: ["+repeated("*a", 190)+"]")},
		{"embedded", configMap("seedConfig: {spec: {taints: [" + repeated("{}", 240_000) + "]}}")},
		{"embedded-keys", configMap(strings.ReplaceAll(numbered("k%d: 1\n", 95_000), ",", ""))},
		{"embedded-scalars", configMap("seedConfig: {spec: {provider: {zones: [" + repeated("a", 495_000) + "]}}}")},
		{"containers", service(`"containers":[` + repeated("{}", 240_000) + "]")},
		{"containers-within-limit", service(`"containers":[` + repeated("{}", 39_000) + "]")},
		{"env", service(`"containers":[{"image":"a","env":[` + repeated("{}", 240_000) + "]}]")},
		{"args", service(`"containers":[{"image":"a","args":[` + repeated("0", 495_000) + "]}]")},
		{"workers", shootWith(`"workers":[`, repeated("{}", 40_000))},
		{"labels", shootWith(`"labels":{`, numbered(`"-%d":"-"`, 100_000))},
		{"long-key-shoot", shootWith(`"spec":{`, `"`+longKey+`":0,`+numbered(`"k%d":0`, 3000))},
		{"long-key-knative", service(`"containers":[{"name":"` + longKey + `","image":"a","env":[` + repeated("{}", 10_000) + `],"resources":{"limits":{"` + longKey + `":"-1"}}}]`)},
		{"long-key-custom", rack(longKey, repeated("{}", 10_000))},
		{"long-key-unknown", rack(longKey, `{`+numbered(`"k%d":0`, 4000)+`}`)},
		{"custom-faults", rack("a", repeated("{}", 240_000))},
		{"custom-items", rack("a", repeated(`{"loaves":1}`, 115_000))},
	}
}

func repeated(item string, count int) string {
	return strings.Repeat(item+",", count-1) + item
}

func numbered(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

const heavyMetadata = `"metadata":{"name":"heavy","namespace":"tenant"}`

func configMap(settings string) []byte { return configMapOf(1, settings) }

func configMapOf(copies int, settings string) []byte {
	// A string always has a JSON form.
	text, _ := json.Marshal("apiVersion: gardenlet.config.gardener.cloud/v1alpha1\nkind: GardenletConfiguration\n" + settings)
	return fmt.Appendf(nil, `{"apiVersion":"v1","kind":"ConfigMap",%s,"data":{%s}}`, heavyMetadata, numbered(`"config%d.yaml":`+string(text), copies))
}

func service(podSpec string) []byte {
	return fmt.Appendf(nil, `{"apiVersion":"serving.knative.dev/v1","kind":"Service",%s,"spec":{"template":{"spec":{%s}}}}`, heavyMetadata, podSpec)
}

func shootWith(opening, members string) []byte {
	return bytes.Replace(JSON(Shoot("garden-tenant", 1)), []byte(opening), []byte(opening+members+","), 1)
}

func rack(key, items string) []byte {
	return fmt.Appendf(nil, `{"apiVersion":"bakery.example.com/v1","kind":"Rack",%s,"spec":{%q:[%s]}}`, heavyMetadata, key, items)
}
