package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fieldgate/fieldgate/internal/testkit/builtintest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

func TestHostileObjectsAreRefusedBeforeTheLibrarySeesThem(t *testing.T) {
	set, pod := ruletest.Set(t, validator), sampleOf(t, builtintest.Samples(t), "Pod/spread")
	ports := "[" + strings.Repeat("{containerPort: 80},", 600) + "]"
	var labels strings.Builder
	for i := range 10_001 {
		fmt.Fprintf(&labels, "k%d: v,", i)
	}
	for change, want := range map[string]string{
		"spec.nodeSelector: {" + labels.String() + "}":                                        "unchecked",
		"spec.resourceClaims: [{name: " + strings.Repeat("c", 70_000) + "}]":                  "unchecked",
		"spec.containers[0].resources: {limits: {cpu: 1}, requests: {cpu: '1e999999999'}}":    "invalid; field-type spec.containers[0].resources.requests[cpu]",
		"spec.containers: [{name: a, ports: " + ports + "}, {name: b, ports: " + ports + "}]": "unchecked",
	} {
		for _, review := range []validators.Review{
			{Operation: validators.Create},
			{Operation: validators.Update, Manifest: true, OldObject: ruletest.JSON(t, pod, change)},
		} {
			review.Object = ruletest.JSON(t, pod, change)
			if got := outcome(set.Review(t.Context(), review)); strings.ReplaceAll(got, "old ", "") != want {
				t.Errorf("%.80s: want %s, got %s", change, want, got)
			}
		}
	}
}

func TestListsTooLongToMergeAreUnchecked(t *testing.T) {
	set, pod := ruletest.Set(t, validator), sampleOf(t, builtintest.Samples(t), "Pod/spread")
	long := ruletest.JSON(t, pod, "spec.containers[0].env: ["+strings.Repeat("{name: A},", 2001)+"]")
	verdict := set.Review(t.Context(), validators.Review{Operation: validators.Update, Manifest: true, Object: long, OldObject: []byte(pod)})
	if verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, "limit of 2000 items") {
		t.Errorf("got %s: %s", verdict.Result, verdict.Reason)
	}
}

// BenchmarkLongLists fills each list of each sample up to the limit, with copies of its
// first item and with different ones, and logs those that cost the most to create and update.
func BenchmarkLongLists(b *testing.B) {
	set := ruletest.Set(b, validator)
	for _, sample := range builtintest.Samples(b) {
		old := must(json.Marshal(sample.Object))
		eachList(sample.Object, "", func(path string, first any, replace func([]any)) {
			for _, distinct := range []bool{false, true} {
				var object []byte
				for _, count := range []int{9900, 4900, 990, 240, 60} {
					items := make([]any, count)
					for i := range items {
						if items[i] = first; distinct {
							items[i] = varied(runtime.DeepCopyJSONValue(first), i)
						}
					}
					replace(items)
					if object = must(json.Marshal(sample.Object)); len(object) < 3<<20 && apiserver.CheckSize(object) == nil {
						break
					}
				}
				for _, review := range []validators.Review{{Operation: validators.Create}, {Operation: validators.Update, OldObject: old}} {
					review.Object = object
					start := cpuTime()
					set.Review(b.Context(), review)
					if took := cpuTime() - start; took > 300*time.Millisecond {
						fmt.Printf("%s %s%s distinct=%t, %d bytes: %s\n", review.Operation, sample.GetKind(), path, distinct, len(object), took)
					}
				}
			}
		})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano())
}

func eachList(node any, path string, visit func(path string, first any, replace func([]any))) {
	members, _ := node.(map[string]any)
	for name, member := range members {
		if items, _ := member.([]any); len(items) > 0 {
			visit(path+"."+name, items[0], func(long []any) { members[name] = long })
			members[name], member = items, items[0]
		}
		eachList(member, path+"."+name, visit)
	}
}

func varied(node any, i int) any {
	switch node := node.(type) {
	case string:
		if node == strings.ToLower(node) {
			return fmt.Sprint(node, i)
		}
	case int64:
		return node + int64(i)
	case map[string]any:
		for name, member := range node {
			node[name] = varied(member, i)
		}
	}
	return node
}
