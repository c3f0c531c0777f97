package customresource

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// versioned is the CRD of Things with these versions, each made by inVersion.
func versioned(t *testing.T, changes []string, versions ...string) []byte {
	t.Helper()
	for i, version := range versions {
		changes = append(changes, fmt.Sprintf("spec.versions[%d]: %s", i, version))
	}
	return ruletest.JSON(t, thingCRD, changes...)
}

func inVersion(name string, served, storage bool, properties string) string {
	return fmt.Sprintf("{name: %s, served: %t, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}",
		name, served, storage, properties)
}

func planned(review validators.Review) validators.Review {
	review.Planned = true
	return review
}

const (
	justA          = "a: {type: integer}"
	aAndB          = "a: {type: integer}, b: {type: integer}"
	smallA         = "a: {type: integer, maximum: 1}, b: {type: integer}"
	fixedAndSmallA = "a: {type: integer, x-kubernetes-validations: [{rule: 'self == oldSelf && self < 2'}]}, b: {type: integer}"
	byWebhook      = "spec.conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://example.com'}}}"
)

func TestWhatACandidateDoesToAStoredObject(t *testing.T) {
	v1 := func(storage bool, properties string) string { return inVersion("v1", true, storage, properties) }
	v2 := func(storage bool, properties string) string { return inVersion("v2", true, storage, properties) }
	for name, test := range map[string]struct {
		today, candidate, changes []string
		parameters, want, in      string
	}{
		"pruned":                     {today: []string{v1(true, aAndB)}, candidate: []string{v1(true, justA)}, want: "invalid; unknown-field spec.b"},
		"pruned, and only warned of": {today: []string{v1(true, aAndB)}, candidate: []string{v1(true, justA)}, parameters: `{"unknownFields":"warn"}`, want: "valid; warn unknown-field spec.b"},
		"pruned today too":           {today: []string{v1(true, justA)}, candidate: []string{v1(true, justA)}, want: "valid; warn unknown-field spec.b"},
		"storage moves":              {today: []string{v1(true, aAndB)}, candidate: []string{v1(false, aAndB), v2(true, justA)}, want: "invalid; unknown-field spec.b", in: "example.com/v2"},
		"storage moves to a version that is there": {
			today: []string{v1(true, aAndB), v2(false, justA)}, candidate: []string{v1(false, aAndB), v2(true, justA)}, want: "invalid; unknown-field spec.b", in: "example.com/v2",
		},
		"storage moves to the object's version": {
			today: []string{v1(false, justA), v2(true, aAndB)}, candidate: []string{v1(true, justA), v2(false, aAndB)}, want: "invalid; unknown-field spec.b",
		},
		"the old storage version is pruned": {
			today: []string{v1(false, aAndB), v2(true, aAndB)}, candidate: []string{v1(true, aAndB), v2(false, justA)}, want: "invalid; unknown-field spec.b", in: "example.com/v2",
		},
		"a new transition rule fails":  {today: []string{v1(true, aAndB)}, candidate: []string{v1(true, fixedAndSmallA)}, want: "invalid; cel-transition spec.a"},
		"a new transition rule holds":  {today: []string{v1(true, aAndB)}, candidate: []string{v1(true, strings.Replace(fixedAndSmallA, "< 2", "< 3", 1))}, want: "valid"},
		"an old transition rule fails": {today: []string{v1(true, fixedAndSmallA)}, candidate: []string{v1(true, fixedAndSmallA)}, want: "valid"},
		"storage is tighter":           {today: []string{v1(true, aAndB)}, candidate: []string{v1(false, aAndB), v2(true, smallA)}, want: "invalid; schema spec.a", in: "example.com/v2"},
		"storage is tighter today":     {today: []string{v1(false, aAndB), v2(true, smallA)}, candidate: []string{v1(false, aAndB), v2(true, smallA)}, want: "valid"},
		"one fault in two versions":    {today: []string{v1(true, aAndB)}, candidate: []string{v1(false, smallA), v2(true, smallA)}, want: "invalid; schema spec.a"},
		"one loss in two versions":     {today: []string{v1(true, aAndB)}, candidate: []string{v1(false, justA), v2(true, justA)}, want: "invalid; unknown-field spec.b"},
		"a webhook converts":           {today: []string{v1(true, aAndB)}, candidate: []string{v1(false, aAndB), v2(true, justA)}, changes: []string{byWebhook}, want: "valid"},
		"the version goes":             {today: []string{v1(true, aAndB)}, candidate: []string{v2(true, aAndB)}, want: "invalid; version apiVersion", in: "example.com/v2"},
		"and only it is tighter":       {today: []string{v1(true, aAndB)}, candidate: []string{inVersion("v1", false, false, smallA), v2(true, aAndB)}, want: "invalid; version apiVersion", in: "example.com/v2"},
		"and the next is tighter":      {today: []string{v1(true, aAndB)}, candidate: []string{v2(true, smallA)}, want: "invalid; version apiVersion; schema spec.a", in: "example.com/v2"},
		"and a webhook converts":       {today: []string{v1(true, aAndB)}, candidate: []string{v2(true, smallA)}, changes: []string{byWebhook}, want: "invalid; version apiVersion"},
	} {
		t.Run(name, func(t *testing.T) {
			judge := judgeWith(t, New(catalogOf(t, versioned(t, nil, test.today...)), catalogOf(t, versioned(t, test.changes, test.candidate...))))
			verdict := judge(planned(with(test.parameters, stored(thing(t, "spec: {a: 2, b: 3}")))))
			expect(t, verdict, test.want)
			for _, f := range verdict.Errors {
				if f.OtherVersion != test.in {
					t.Errorf("got %+v, want it in %q", f, test.in)
				}
			}
		})
	}
}

func TestTheOtherVersionsThatAStoredObjectIsIn(t *testing.T) {
	own := inVersion("v1", true, true, aAndB)
	old := func(properties string) string { return inVersion("v1beta1", true, false, properties) }
	const written, lying = "metadata.managedFields: [{manager: flux, apiVersion: example.com/v1beta1}]", "status.storedVersions: [v1beta1, v1]"
	for name, test := range map[string]struct{ today, candidate, crd, object, want, says string }{
		"nobody uses it":               {today: aAndB, candidate: justA, want: "valid"},
		"a client's is tighter":        {today: aAndB, candidate: smallA, object: written, want: "invalid; schema spec.a", says: "as v1beta1"},
		"a client's is tighter today":  {today: smallA, candidate: smallA, object: written, want: "valid"},
		"a client's is pruned":         {today: aAndB, candidate: justA, object: written, want: "invalid; unknown-field spec.b", says: "a client writes"},
		"a client's is pruned today":   {today: justA, candidate: justA, object: written, want: "valid"},
		"a stored one is pruned":       {today: aAndB, candidate: justA, crd: lying, want: "invalid; unknown-field spec.b", says: "storage version migration"},
		"a stored one is pruned today": {today: justA, candidate: justA, crd: lying, want: "valid"},
		"a stored one is tighter":      {today: aAndB, candidate: smallA, crd: lying, want: "valid"},
	} {
		t.Run(name, func(t *testing.T) {
			today, candidate := versioned(t, []string{test.crd}, own, old(test.today)), versioned(t, nil, own, old(test.candidate))
			judge := judgeWith(t, New(catalogOf(t, today), catalogOf(t, candidate)))
			expect(t, judge(planned(stored(thing(t, "spec: {a: 2, b: 3}", test.object)))), test.want, test.says)
		})
	}
}

func TestAnOldFaultInOneVersionHidesNoNewOneInAnother(t *testing.T) {
	crd := func(inBeta string) *Catalog {
		return catalogOf(t, versioned(t, nil, inVersion("v1", true, false, aAndB), inVersion("v2", true, true, smallA), inVersion("v1beta1", true, false, inBeta)))
	}
	object := thing(t, "spec: {a: 2}", "metadata.managedFields: [{apiVersion: example.com/v1beta1}]")
	expect(t, judgeWith(t, New(crd(aAndB), crd(smallA)))(planned(stored(object))), "invalid; schema spec.a", "as v1beta1")
}

func TestAVersionThatGoesMayKeepAStubOfItsSchema(t *testing.T) {
	today, candidate := versioned(t, nil, inVersion("v1", true, true, aAndB)), versioned(t, nil, inVersion("v1", false, false, justA), inVersion("v2", true, true, aAndB))
	judge, object := judgeWith(t, New(catalogOf(t, today), catalogOf(t, candidate))), thing(t, "spec: {a: 2, b: 3}")
	expect(t, judge(planned(manifest(create(object)))), "invalid; version apiVersion")
	expect(t, judge(planned(manifest(update(object, object)))), "invalid; version apiVersion old")
	expect(t, judge(planned(stored(object))), "invalid; version apiVersion; unknown-field spec.b", "in which this object is stored")
}

func TestPodsAreJudgedInTheVersionThatTakesOver(t *testing.T) {
	today, candidate := ruletest.JSON(t, crtest.JobSetCRD), ruletest.JSON(t, crtest.JobSetCRD, "spec.versions[0].name: v9")
	verdict := judgeWith(t, New(catalogOf(t, today), catalogOf(t, candidate)))(planned(stored(jobSet(t, "{hostname: A}"))))
	expect(t, verdict, inPod("invalid; version apiVersion; pod-spec @.hostname"))
}

func TestAdmissionByACandidateJudgesTheWriteAlone(t *testing.T) {
	today := versioned(t, nil, inVersion("v1", true, true, aAndB))
	judge := judgeWith(t, New(catalogOf(t, today), catalogOf(t, versioned(t, nil, inVersion("v1", true, false, aAndB), inVersion("v2", true, true, justA)))))
	object := thing(t, "spec: {a: 2, b: 3}")
	expect(t, judge(with(asCandidate, create(object))), "valid")
	expect(t, judge(with(asCandidate, stored(object))), "invalid; unknown-field spec.b", "v2, the storage version,")
}

func TestTheWritersOfAVersionThatGoes(t *testing.T) {
	v1 := inVersion("v1", true, true, justA)
	both, unserved, dropped := versioned(t, nil, v1, inVersion("v2", true, false, justA)), versioned(t, nil, v1, inVersion("v2", false, false, justA)), versioned(t, nil, v1)
	written := stored(thing(t, "metadata.managedFields: [{manager: a, apiVersion: example.com/v1}, {manager: b, apiVersion: example.com/v2}]"))
	const found = "invalid; version metadata.managedFields[1].apiVersion"
	after := func(today, candidate []byte) validators.Verdict {
		return judgeWith(t, New(catalogOf(t, today), catalogOf(t, candidate)))(planned(written))
	}
	expect(t, after(both, unserved), found, `"b" last wrote this object as v2`)
	expect(t, after(unserved, dropped), found, "storage version migration")
	expect(t, after(unserved, unserved), "valid")
	expect(t, judgeBy(t, dropped)(written), found)
	expect(t, judgeBy(t, unserved)(written), "valid")
}

func TestACandidateIsJudgedAsAnUpdate(t *testing.T) {
	v1, v2 := inVersion("v1", true, true, justA), inVersion("v2", true, false, justA)
	today, onlyV1 := versioned(t, []string{"status.storedVersions: [v2, v1]"}, v1, v2), versioned(t, nil, v1)
	judge := func(installed, candidate []byte) validators.Verdict {
		return judgeWith(t, New(catalogOf(t, installed), catalogOf(t, candidate)))(planned(update(installed, candidate)))
	}
	expect(t, judge(today, today), "valid")
	expect(t, judge(today, onlyV1), "invalid; version status.storedVersions[0]", "storage version migration")
	// A file has no status, but its storage version is a stored one.
	expect(t, judge(onlyV1, versioned(t, nil, inVersion("v2", true, true, justA))), "invalid; version status.storedVersions[0]")
	expect(t, judge(today, versioned(t, nil, v1, inVersion("v2", true, false, "a: {type: integer, maximum: 1, default: 2}"))),
		"invalid; definition spec.versions[1].schema.openAPIV3Schema.properties[spec].properties[a].default; "+
			"warn changed-default spec.versions[1].schema.openAPIV3Schema.properties[spec].properties[a].default", `"spec.a": the default in v2 becomes 2, and was none`)
	expect(t, judge(onlyV1, versioned(t, nil, inVersion("v1", true, true, "a: {}"))), "invalid; definition spec.versions[0].schema.openAPIV3Schema.properties[spec].properties[a].type")
	expect(t, judge(onlyV1, versioned(t, []string{"spec.names.kind: Other"}, v1)), "invalid; definition spec.names.kind")

	renamed := versioned(t, []string{"metadata.name: items.example.com", "spec.names.plural: items"}, v1)
	expect(t, judgeBy(t, onlyV1)(planned(create(renamed))), "invalid; definition spec.names.kind")
	expect(t, judgeBy(t, onlyV1)(planned(create(onlyV1))), "skipped")
}

func TestACandidateWithTooManyVersionsIsUnchecked(t *testing.T) {
	versions := []string{inVersion("v1", true, true, justA)}
	today := versioned(t, nil, versions...)
	for i := range maxVersions {
		versions = append(versions, inVersion(fmt.Sprint("v", i+2), true, false, justA))
	}
	judge := judgeBy(t, today)
	expect(t, judge(planned(update(today, versioned(t, nil, versions[:maxVersions]...)))), "valid")
	expect(t, judge(planned(update(today, versioned(t, nil, versions...)))), "unchecked", "limit of 100 versions")
}

func TestAStoredVersionThatIsNotServed(t *testing.T) {
	crd := versioned(t, []string{"status.storedVersions: [v2, v1]"}, inVersion("v1", true, true, justA), inVersion("v2", false, false, justA))
	expect(t, judgeBy(t, crd)(stored(crd)), "valid; warn stored-version status.storedVersions[0]", "storage version migration")
	expect(t, judgeWith(t, New(catalogOf(t, crd), catalogOf(t, crd)))(planned(update(crd, crd))), "valid; warn stored-version status.storedVersions[0] old")
}
