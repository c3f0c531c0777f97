package customresource

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// httpRoutes are variations of the sample route.
func httpRoutes(b *testing.B) []validators.Review {
	route := string(must(os.ReadFile(ruletest.Testdata(b, "samples/httproute.yaml"))))
	reviews := make([]validators.Review, 48)
	for i := range reviews {
		reviews[i] = validators.Review{Operation: validators.Create, Manifest: true, Object: ruletest.JSON(b, route, fmt.Sprintf(`
			metadata.name: route-%[1]d
			spec.hostnames[0]: shop-%[1]d.example.com
			spec.rules[0].matches[0].path.value: /checkout/%[1]d
			spec.rules[1].backendRefs[0].weight: %[1]d`, i))}
	}
	return reviews
}

func BenchmarkSpeed(b *testing.B) {
	crd, reviews := corpusCRDs(b, "*_httproutes.yaml")[0], httpRoutes(b)
	b.Run("fieldgate", func(b *testing.B) {
		set := ruletest.Set(b, New(catalogOf(b, crd), nil))
		set.Review(b.Context(), reviews[0])
		for i := 0; b.Loop(); i++ {
			if verdict := set.Review(b.Context(), reviews[i%len(reviews)]); verdict.Result != validators.Valid {
				b.Fatal(verdict)
			}
		}
	})
	b.Run("upstream", func(b *testing.B) {
		server := newStock(crd)
		for i := 0; b.Loop(); i++ {
			if errs, _, err := server.review(b.Context(), reviews[i%len(reviews)]); err != nil || len(errs) > 0 {
				b.Fatal(errs, err)
			}
		}
	})
}

// BenchmarkFirstReview reads a large CRD and judges one object by it.
func BenchmarkFirstReview(b *testing.B) {
	for kind, file := range map[string]string{"HTTPRoute": "*_httproutes.yaml", "JobSet": "jobset.yaml"} {
		crd := corpusCRDs(b, file)[0]
		review := validators.Review{Operation: validators.Create, Manifest: true, Object: corpusObjects(b, kind)[0]}
		for source, validator := range map[string]func() validators.Validator{
			"file":      func() validators.Validator { return New(catalogOf(b, crd), NewCatalog()) },
			"cluster":   func() validators.Validator { return New(catalogOf(b, fromCluster(crd)), NewCatalog()) },
			"candidate": func() validators.Validator { return New(nil, catalogOf(b, crd)) },
		} {
			if review.Parameters = nil; source == "candidate" {
				review.Parameters = []byte(asCandidate)
			}
			b.Run(kind+"/"+source, func(b *testing.B) {
				for b.Loop() {
					if verdict := ruletest.Set(b, validator()).Review(b.Context(), review); verdict.Result != validators.Valid {
						b.Fatal(verdict)
					}
				}
			})
		}
		b.Run(kind+"/upstream", func(b *testing.B) {
			for b.Loop() {
				if errs, _, err := newStock(crd).review(b.Context(), review); err != nil || len(errs) > 0 {
					b.Fatal(errs, err)
				}
			}
		})
	}
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkCompiledSize shows how the estimate that bounds the cache compares with
// the heap, once every part of a schema has been used.
func BenchmarkCompiledSize(b *testing.B) {
	var use func(n *node)
	use = func(n *node) {
		if n == nil {
			return
		}
		n.ownKeywords()
		for _, rule := range n.rules {
			must(rule.runnable())
		}
		for _, child := range n.properties {
			use(child.(*node))
		}
		use(n.items)
		use(n.values)
	}
	for _, file := range []string{"*_httproutes.yaml", "*_gateways.yaml", "*_clusters.yaml", "jobset.yaml"} {
		d := must(readDefinition(corpusCRDs(b, file)[0]))
		version := must(d.outline()).Versions[0].Name
		use(must(d.compile(version)).root)
		b.Run(d.kind.Kind, func(b *testing.B) {
			for b.Loop() {
				before := liveHeap()
				compiled := must(d.compile(version))
				use(compiled.root)
				held := liveHeap() - before
				b.ReportMetric(held/(1<<20), "MiB")
				b.ReportMetric(held/float64(compiled.weight), "heap/estimate")
			}
		})
	}
}

// BenchmarkThousandCRDs installs 1,000 large CRDs and judges an object of each.
func BenchmarkThousandCRDs(b *testing.B) {
	var crds, objects [][]byte
	for kind, file := range map[string]string{"HTTPRoute": "*_httproutes.yaml", "Gateway": "*_gateways.yaml", "Cluster": "*_clusters.yaml", "JobSet": "jobset.yaml"} {
		crds, objects = append(crds, fromCluster(corpusCRDs(b, file)[0])), append(objects, corpusObjects(b, kind)[0])
	}
	inGroup := func(document []byte, key string, i int) []byte {
		return bytes.Replace(document, fmt.Appendf(nil, `"%s":"`, key), fmt.Appendf(nil, `"%s":"g%d.`, key, i), 1)
	}
	for b.Loop() {
		before, catalog := liveHeap(), NewCatalog()
		for i := range 1000 {
			must(0, catalog.Put(inGroup(inGroup(crds[i%len(crds)], "group", i), "name", i)))
		}
		b.ReportMetric((liveHeap()-before)/(1<<20), "MiB-installed")
		set := ruletest.Set(b, New(catalog, nil))
		for i := range 1000 {
			if verdict := set.Review(b.Context(), validators.Review{Object: inGroup(objects[i%len(crds)], "apiVersion", i)}); verdict.Result != validators.Valid {
				b.Fatal(verdict)
			}
		}
		b.ReportMetric((liveHeap()-before)/(1<<20), "MiB-audited")
		runtime.KeepAlive(catalog)
	}
}

func BenchmarkScale(b *testing.B) {
	crd := crdWith(b, `
		type: object
		properties:
		  members:
		    type: array
		    x-kubernetes-list-type: map
		    x-kubernetes-list-map-keys: [name]
		    items:
		      type: object
		      x-kubernetes-validations: [{rule: self.weight >= oldSelf.weight}, {rule: "self.name != 'root'"}]
		      properties: {name: {type: string, pattern: "^[a-z0-9-]+$"}, weight: {type: integer, default: 1}}`)
	set := ruletest.Set(b, New(catalogOf(b, crd), nil))
	for _, times := range []int{1, 10} {
		ruletest.Measure(b, fmt.Sprintf("%dx", times), set, validators.Valid, func(n int) validators.Review {
			var members bytes.Buffer
			for i := range 100 * times {
				fmt.Fprintf(&members, "{name: member%d-%d},", n, i)
			}
			return ruletest.Unchanged(thing(b, fmt.Sprintf("spec.members: [%s]", &members)))
		})
	}
}
