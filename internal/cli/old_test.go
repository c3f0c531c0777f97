package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestOldPairsObjectsThatHaveNoName(t *testing.T) {
	config := func(pods string) string {
		return "apiVersion: gardenlet.config.gardener.cloud/v1alpha1\nkind: GardenletConfiguration\nseedConfig: {spec: {networks: {pods: " + pods + "}}}\n"
	}
	first, second := config("10.1.0.0/16"), config("10.2.0.0/16")
	inFolder(t, map[string]string{
		"old/a.yaml": first, "old/b.yaml": second,
		"new/a.yaml": first, "new/b.yaml": first, "new/c.yaml": config("10.3.0.0/16"),
	})
	for args, want := range map[string]string{
		"new/a.yaml --old old/a.yaml": "kept",
		"new/a.yaml --old old/b.yaml": "changed",
		"new --old old":               "kept changed kept",
		"new/a.yaml --old old":        "unchecked",
	} {
		var got []string
		for _, line := range runCommand(t, "", strings.Fields("check -o json "+args)...).report(t).verdicts() {
			switch {
			case strings.Contains(line, "seedConfig.spec.networks.pods"):
				got = append(got, "changed")
			case line == "unchecked":
				got = append(got, line)
			default:
				got = append(got, "kept")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

// The time for each object should be the same at both sizes.
func BenchmarkOldWithOneNameInManyNamespaces(b *testing.B) {
	for _, count := range []int{4000, 40000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			texts := []string{loafCRD}
			for i := range count {
				texts = append(texts, loaf(fmt.Sprint("name: a, namespace: n", i), ""))
			}
			inFolder(b, map[string]string{"all.yaml": documents(texts...)})
			for b.Loop() {
				if got := runCommand(b, "", "check", "all.yaml", "--old", "all.yaml"); got.status != 0 {
					b.Fatal(got)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/object")
		})
	}
}
