package knative

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

func TestExamples(t *testing.T) {
	validatortest.Examples(t, New(nil))
}

func exampleFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../examples/knative/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func creating(object json.RawMessage) validators.Review {
	return validators.Review{Validator: "knative", Operation: validators.Create, Object: object}
}

func judge(t *testing.T, settings *Settings, review validators.Review, parameters string) validators.Verdict {
	t.Helper()
	if parameters != "" {
		review.Parameters = ruletest.JSON(t, parameters)
	}
	return ruletest.Set(t, New(settings)).Review(t.Context(), review)
}

// wantErrors takes each error as "RULE FIELD", without the rule's prefix.
func wantErrors(t *testing.T, verdict validators.Verdict, want ...string) {
	t.Helper()
	var got []string
	for _, f := range verdict.Errors {
		got = append(got, strings.TrimPrefix(f.Rule, "knative/")+" "+f.Field)
	}
	if !slices.Equal(got, want) || (verdict.Result != validators.Valid && verdict.Result != validators.Invalid) {
		t.Errorf("want %q, got %s %s %q", want, verdict.Result, verdict.Reason, got)
	}
}

func TestExampleFiles(t *testing.T) {
	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, exampleFile(t, "valid.yaml"))), "profile: strict"))

	invalid := strings.Split(exampleFile(t, "invalid.yaml"), "---\n")
	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, invalid[0])), "profile: upstream"),
		"autoscaling-place metadata.annotations[autoscaling.knative.dev/min-scale]",
		"reserved-port "+inApp+".ports[0].containerPort",
		"feature-flag "+inPod+".nodeSelector")
	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, invalid[1])), "profile: upstream"))
	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, invalid[1])), ""), "request-above-limit "+inApp+".resources.requests[memory]")

	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, exampleFile(t, "deployment.yaml"))), ""),
		"unsupported-field "+inApp+".lifecycle", "single-port "+inApp+".ports[1]")
}

func TestNoFaultHidesAnother(t *testing.T) {
	// Which metrics a class has is known only for Knative's two.
	validatortest.Independence(t, New(nil), validatortest.Prerequisite{Rule: ruleAutoscalingClass, Of: []*validators.Rule{ruleAutoscalingMetric}})
}

func TestWaivingARefusalStillJudgesWhatIsBehindIt(t *testing.T) {
	for change, want := range map[string]string{
		inInit + ": {name: warm}":                                                "image " + inInit + ".image",
		addInit + "\n" + inInit + ".livenessProbe: {}":                           "probe-handler " + inInit + ".livenessProbe",
		addSidecar + "\n" + inSidecar + ".readinessProbe.httpGet: {}":            "probe-port " + inSidecar + ".readinessProbe.httpGet.port",
		inApp + ".resources: {requests: {a.com/gpu: 2}, limits: {a.com/gpu: 1}}": "resources " + inApp + ".resources.requests[a.com/gpu]",
	} {
		exempt := "exempt: [knative/feature-flag, knative/init-probe, knative/request-above-limit]"
		wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, sample, change)), exempt), want)
	}
	changed := validators.Review{
		Operation: validators.Update, OldObject: ruletest.JSON(t, revisionSample), Object: ruletest.JSON(t, revisionSample, "spec.timeoutSeconds: 900"),
	}
	wantErrors(t, judge(t, nil, changed, "exempt: [knative/immutable-revision]"), "timeout spec.timeoutSeconds")
}

func TestMessagesQuoteNoSecret(t *testing.T) {
	object := ruletest.JSON(t, sample,
		inApp+".env: [{name: PORT, value: hunter2, valueFrom: {}}, {name: A=hunter2}, {value: hunter2}, {name: B, value: [hunter2]}]",
		inApp+".args: --password=hunter2",
		inApp+".image: https://ci:hunter2@example.com/basket",
		inApp+".livenessProbe: {exec: {command: [hunter2]}, httpGet: {scheme: hunter2, httpHeaders: [{name: Authorization, value: hunter2}]}}",
		inAnnotations+": {cost centre: hunter2, autoscaling.knative.dev/target: hunter2}",
		`spec.traffic: [{url: "https://ci:hunter2@example.com"}]`)
	verdict := judge(t, nil, creating(object), "")
	for _, f := range verdict.Errors {
		if strings.Contains(f.Message, "hunter2") {
			t.Errorf("%+v", f)
		}
	}
	if len(verdict.Errors) < 12 {
		t.Errorf("want an error for each entry, got %+v", verdict)
	}
}

func TestRecordedVerdicts(t *testing.T) {
	set := ruletest.Set(t, New(nil))
	for i, recorded := range ruletest.Lines[ruletest.Case](t, "cases", "knative.jsonl.gz") {
		review := recorded.Review
		if review.Parameters == nil {
			review.Parameters = []byte("{}")
		}
		review.Parameters = ruletest.JSON(t, string(review.Parameters), "{profile: upstream, unknownFields: ignore}")
		want := validators.Valid
		if len(recorded.Expect) > 0 {
			want = validators.Invalid
		}
		if verdict := set.Review(t.Context(), review); verdict.Result != want {
			t.Errorf("case %d: upstream has %v, got %+v", i, recorded.Expect, verdict)
		}
	}
}

func TestAProbesPortIsOneThatKubernetesAccepts(t *testing.T) {
	const keepsPorts = "features: {multi-container-probing: enabled}"
	withPort := func(port, parameters string) validators.Verdict {
		return judge(t, nil, creating(ruletest.JSON(t, New(nil).Describe().Sample, port+": 80800")), parameters)
	}
	const ofStartup, ofLiveness = inApp + ".startupProbe.httpGet.port", inApp + ".livenessProbe.tcpSocket.port"
	wantErrors(t, withPort(ofStartup, ""), "kubelet-probe "+ofStartup)
	wantErrors(t, withPort(ofLiveness, keepsPorts), "kubelet-probe "+ofLiveness)
	wantErrors(t, withPort(ofLiveness, ""))
}
