// Package workload makes varied, valid objects for benchmarks and load tests. The
// same number always gives the same object.
package workload

import (
	"bytes"
	"embed"
	"math/rand/v2"
	"text/template"

	"sigs.k8s.io/yaml"
)

//go:embed *.tmpl
var sources embed.FS

var layouts = template.Must(template.ParseFS(sources, "*.tmpl"))

// dice are what a template varies by.
type dice struct {
	N         int
	Namespace string
	rng       *rand.Rand
}

// Between returns a number from low to high.
func (d dice) Between(low, high int) int { return low + d.rng.IntN(high-low+1) }

// Sometimes is true half of the time.
func (d dice) Sometimes() bool { return d.rng.IntN(2) == 0 }

// OneOf picks a word.
func (d dice) OneOf(words ...string) string { return words[d.rng.IntN(len(words))] }

func render(name, namespace string, n int) []byte {
	var text bytes.Buffer
	if err := layouts.ExecuteTemplate(&text, name, dice{n, namespace, rand.New(rand.NewPCG(uint64(n), 0))}); err != nil {
		panic(err)
	}
	return text.Bytes()
}

// HTTPRoute returns the nth Gateway API HTTPRoute, in YAML. It has two rules on average.
func HTTPRoute(namespace string, n int) []byte { return render("httproute.tmpl", namespace, n) }

// Shoot returns the nth Gardener Shoot, in YAML. It has two worker pools on average.
func Shoot(namespace string, n int) []byte { return render("shoot.tmpl", namespace, n) }

// Deployment returns the nth Deployment, in YAML. It has two containers, probes, volumes and rules for its placement.
func Deployment(namespace string, n int) []byte { return render("deployment.tmpl", namespace, n) }

// JobSet returns the nth JobSet, in YAML. It has three Pod templates.
func JobSet(namespace string, n int) []byte { return render("jobset.tmpl", namespace, n) }

// JSON converts an object from this package.
func JSON(document []byte) []byte {
	converted, err := yaml.YAMLToJSON(document)
	if err != nil {
		panic(err)
	}
	return converted
}
