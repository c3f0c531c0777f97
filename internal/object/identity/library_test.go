package identity

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// BenchmarkAgainstDecoding gives the bytes that each way allocates for one byte of a Pod of 1 MiB.
func BenchmarkAgainstDecoding(b *testing.B) {
	podOf := func(container string) []byte {
		return fmt.Appendf(nil, `{"spec":{"containers":[%s%s]}}`, strings.Repeat(container+",", 1<<20/(len(container)+1)), container)
	}
	empty, named := podOf(`{}`), podOf(`{"name":"web","image":"example.com/web:1","ports":[{"containerPort":80}]}`)
	for name, way := range map[string]func() bool{
		"empty containers/library": func() bool { return json.Unmarshal(empty, &corev1.Pod{}) == nil },
		"empty containers/decode": func() bool {
			_, err := decode.Into(empty, &corev1.Pod{}, decode.Options{})
			return err != nil
		},
		"named containers/library":  func() bool { return json.Unmarshal(named, &map[string]any{}) == nil },
		"named containers/jsonscan": func() bool { return jsonscan.Scan(named).Values > 0 },
		"named containers/identity": func() bool { return Of(named, Options{}).HoldsValues("spec.containers[100].ports") },
	} {
		b.Run(name, func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				if !way() {
					b.Fatal("the result is wrong")
				}
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N)/(1<<20), "B/input-B")
		})
	}
}
