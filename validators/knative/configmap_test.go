package knative

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestAnEditedExampleIsRefusedWhereTheWebhookSeesIt(t *testing.T) {
	const (
		noComponent = "metadata.labels[app.kubernetes.io/component]: null"
		noLabels    = "metadata.labels: null\nmetadata.namespace: knative-serving"
	)
	for _, c := range []struct {
		change   string
		manifest bool
		want     validators.Result
	}{
		{"", false, validators.Invalid},
		{"metadata.name: config-gc", false, validators.Invalid},
		{"metadata.name: config-gc\nmetadata.annotations: null", false, validators.Skipped},
		{"metadata.name: config-tracing", false, validators.Skipped},
		{"metadata.labels[app.kubernetes.io/name]: knative-eventing", true, validators.Skipped},
		{noComponent, false, validators.Valid},
		{noComponent, true, validators.Invalid},
		{noLabels, false, validators.Valid},
		{noLabels, true, validators.Invalid},
	} {
		review := creating(ruletest.JSON(t, shippedSample, "data[_example]: edited", c.change))
		review.Manifest = c.manifest
		if verdict := judge(t, nil, review, ""); verdict.Result != c.want {
			t.Errorf("%+v: got %+v", c, verdict)
		}
	}
}

func bytesAllocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestTheTrialOfANameTemplateMakesNoText(t *testing.T) {
	doubling := `{{$a := printf "%1000s" .Name}}` + strings.Repeat(`{{$a = print $a $a}}`, 16)
	if allocated := bytesAllocatedBy(func() { _, _ = parseNameTemplate(doubling) }); allocated > 1<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
	for text, valid := range map[string]bool{`{{printf "%.20s" .Name}}`: true, `{{printf "%s" .Colour}}`: false} {
		if _, err := parseNameTemplate(text); (err == nil) != valid {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestDefaultsAreNotCopiedForEachContainer(t *testing.T) {
	const containers = 5000
	review := creating(fmt.Appendf(nil, `{"apiVersion": "serving.knative.dev/v1", "kind": "Revision", "metadata": {"name": "a"}, "spec": {"containers": [%s{}]}}`,
		strings.Repeat("{},", containers)))
	cost := func(parameters string) uint64 {
		return bytesAllocatedBy(func() { judge(t, nil, review, parameters) })
	}
	plain := cost("")
	defaulted := cost("{features: {secure-pod-defaults: enabled}, defaults: {revision-cpu-request: 1, revision-memory-limit: 1Gi}}")
	if defaulted > plain*13/10 {
		t.Errorf("%d bytes without defaults, and %d with them", plain, defaulted)
	}
}
