package customresource

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestWhichCRDJudges(t *testing.T) {
	loose, tight, none := catalogOf(t, atMost(t, 9)), catalogOf(t, atMost(t, 4)), NewCatalog()
	five := create(thing(t, "spec: 5"))
	five.Validator = "customresource"
	judge := func(installed, candidates *Catalog, parameters string) validators.Verdict {
		return judgeWith(t, New(installed, candidates))(with(parameters, five))
	}
	expect(t, judge(loose, tight, ""), "valid")
	expect(t, judge(loose, tight, asCandidate), "invalid; schema spec")
	expect(t, judge(tight, none, asCandidate), "unchecked", "no candidate CRD is loaded")
	expect(t, judge(tight, catalogOf(t, documents(t, queueCRDFile)...), asCandidate), "invalid; schema spec")
	expect(t, judge(nil, tight, asCandidate), "invalid; schema spec")
	expect(t, judge(nil, tight, `{"crds":"installed"}`), "skipped")
	expect(t, judge(none, none, ""), "skipped")
	expect(t, judge(nil, nil, ""), "skipped")
	expect(t, judge(loose, nil, asCandidate), "unchecked", "--candidate-crds")
	expect(t, judge(nil, nil, asCandidate), "unchecked", "--candidate-crds")
	expect(t, judge(loose, tight, `{"crds":"planned"}`), "unchecked", `"planned"`)
}

func TestACandidateThatStopsServingTheVersion(t *testing.T) {
	const v2 = "spec.versions[1]: {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}}"
	installed, three, five := catalogOf(t, atMost(t, 9)), thing(t, "spec: 3"), thing(t, "spec: 5")

	judge := judgeWith(t, New(installed, catalogOf(t, atMost(t, 4, v2, "spec.versions[0].served: false", "spec.versions[0].storage: false"))))
	expect(t, judge(with(asCandidate, stored(three))), "invalid; version apiVersion", "the candidate CRD things.example.com does not serve v1; use v2")
	expect(t, judge(with(asCandidate, update(three, five))), "invalid; version apiVersion old; schema spec")

	judge = judgeWith(t, New(installed, catalogOf(t, atMost(t, 4, v2, "spec.versions[0]: null"))))
	expect(t, judge(with(asCandidate, stored(three))), "invalid; version apiVersion")
	expect(t, judge(with(`{"crds":"candidate","exempt":["customresource/version"]}`, stored(three))), "unchecked", "no schema for v1")
}

func TestACandidateThatTheServerWouldRefuse(t *testing.T) {
	const costly = `{type: string, maxLength: 10000, x-kubernetes-validations: [{rule: "!self.contains(self)"}]}`
	object := with(asCandidate, create(thing(t)))
	judge := func(installed, candidate []byte) validators.Verdict {
		return judgeWith(t, New(catalogOf(t, installed), catalogOf(t, candidate)))(object)
	}
	expect(t, judge(atMost(t, 9), crdWith(t, costly)), "unchecked", "the API server would refuse it", "cost")
	expect(t, judge(atMost(t, 9), crdWith(t, "{type: integer, default: 5, maximum: 4}")), "unchecked", "default")
	expect(t, judge(atMost(t, 9), atMost(t, 9, "spec.scope: Cluster")), "unchecked", "spec.scope", "immutable")
	// The server keeps a costly schema that it already has.
	expect(t, judge(crdWith(t, costly), crdWith(t, costly, "spec.names.shortNames: [th]")), "valid")
	expect(t, judgeBy(t, crdWith(t, costly))(create(thing(t, "spec: a"))), "invalid; cel spec")
}

func TestTheServerWouldAcceptTheTestCRDs(t *testing.T) {
	for _, crd := range [][]byte{ruletest.JSON(t, crtest.GadgetCRD), documents(t, queueCRDFile)[0]} {
		if _, err := must(readDefinition(crd)).compileCandidate("v1", nil); err != nil {
			t.Error(err)
		}
	}
}
