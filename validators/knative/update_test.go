package knative

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	named = inTemplate + ".name: basket-v1"
	// stored is what Knative adds to the sample.
	stored = `
		metadata.annotations: {serving.knative.dev/creator: ci, serving.knative.dev/lastModifier: ci}
		spec.template.spec.timeoutSeconds: 300
		spec.template.spec.containerConcurrency: 0
		spec.template.spec.enableServiceLinks: false
		spec.template.spec.containers[0].readinessProbe: {successThreshold: 1, tcpSocket: {port: 0}}
		spec.traffic: [{latestRevision: true, percent: 100}]`
)

func TestApplyingAManifestOverWhatKnativeStored(t *testing.T) {
	review := validators.Review{Operation: validators.Update, Manifest: true, OldObject: ruletest.JSON(t, sample, named, stored)}
	review.Object = ruletest.JSON(t, sample, named, "spec.traffic: [{tag: new, percent: 100}]")
	wantErrors(t, judge(t, nil, review, ""))
	review.Object = ruletest.JSON(t, sample, named, inPod+".timeoutSeconds: 60")
	wantErrors(t, judge(t, nil, review, ""), "reused-revision-name "+inTemplate+".name")
}

func TestTwoVersionsThatKnativeNeverDefaulted(t *testing.T) {
	file := exampleFile(t, "valid.yaml")
	review := validators.Review{Operation: validators.Update, OldObject: ruletest.JSON(t, file, inTemplate+".name: checkout-v1")}
	review.Object = ruletest.JSON(t, file, inTemplate+".name: checkout-v1", "spec.traffic[1].tag: earlier")
	wantErrors(t, judge(t, nil, review, ""))
}

func TestAFlagTurnedOffIsPreexisting(t *testing.T) {
	const selector = inPod + ".nodeSelector: {tier: fast}"
	review := validators.Review{
		Operation: validators.Update,
		OldObject: ruletest.JSON(t, sample, stored, selector),
		Object:    ruletest.JSON(t, sample, stored, selector, inPod+".hostPID: true"),
	}
	verdict := judge(t, nil, review, "")
	wantErrors(t, verdict, "feature-flag "+inPod+".hostPID", selectorRefused)
	if len(verdict.Errors) == 2 && (verdict.Errors[0].Preexisting || !verdict.Errors[1].Preexisting) {
		t.Errorf("got %+v", verdict.Errors)
	}

	review.Object, review.SubResource = ruletest.JSON(t, sample, stored, selector, "status.observedGeneration: 2"), validators.StatusSubResource
	wantErrors(t, judge(t, nil, review, ""))
}

func TestARevisionIsAuditedButStaysWritable(t *testing.T) {
	object := ruletest.JSON(t, revisionSample, "spec.nodeSelector: {tier: fast}")
	wantErrors(t, judge(t, nil, validators.Review{Object: object}, ""), "feature-flag spec.nodeSelector")
	wantErrors(t, judge(t, nil, validators.Review{Operation: validators.Update, Object: object, OldObject: object}, ""))
}

func TestWhatKnativeCannotDecodeIsRefusedInAStatusWrite(t *testing.T) {
	for _, path := range []string{
		"spec.traffic[0].url", "status.traffic[0].url", "status.url", "status.address.url", "status.conditions[0].lastTransitionTime",
	} {
		wantErrors(t, judge(t, nil, validators.Review{
			Operation: validators.Update, SubResource: validators.StatusSubResource,
			OldObject: ruletest.JSON(t, sample, stored), Object: ruletest.JSON(t, sample, stored, path+`: "%zz"`),
		}, ""), "field-type "+path)
	}
}
