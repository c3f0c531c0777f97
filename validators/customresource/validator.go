// Package customresource judges custom resources against their CRDs, as
// kube-apiserver does and with its libraries.
package customresource

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
)

//go:embed sample.yaml
var sample string

type validator struct {
	installed, candidates *Catalog
	// The schemas of a planned change must not crowd out those that admission needs.
	installedSchemas, candidateSchemas *schemaCache
}

// New returns the validator. It judges by the installed CRDs, or by the candidates
// where a review's crds parameter asks for them. Either catalog may be nil; what it
// lacks is looked up in the set's world.
func New(installed, candidates *Catalog) validators.Validator {
	return validator{installed, candidates, cmp.Or(installed, NewCatalog()).compiled, cmp.Or(candidates, NewCatalog()).compiled}
}

func (validator) Describe() validators.Description {
	return validators.Description{
		Name:    "customresource",
		Summary: "Custom resources, against installed or candidate CRDs.",
		TypedParameters: validators.Parameters{{
			Name:    "crds",
			Type:    validators.TextParameter,
			Choices: []string{"installed", "candidate"},
			Summary: "Which CRDs to judge by. The default is installed; candidate uses the provider's candidate CRDs where it has them.",
		}, podTemplatesParameter},
		Needs: []*validators.Need{crds.Need},
		Rules: append([]*validators.Rule{
			ruleVersion, ruleDeprecatedVersion, ruleStatusSubresource,
			ruleMetadata, ruleNamespace, ruleFinalizerName,
			ruleSchema, ruleListType, ruleEmbeddedResource, ruleScale,
			ruleCEL, ruleTransition,
			ruleDefinition, ruleStoredVersion, ruleChangedDefault,
		}, podRules...),
		Sample:          sample,
		SampleTextField: "spec.storage",
	}
}

func (v validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	switch {
	case v.installed.find(kind.GroupKind()) != nil || v.candidates.find(kind.GroupKind()) != nil:
		return validators.Claimed
	case kind.GroupKind() == crds.Need.GroupKind():
		return validators.Claimed
	case v.installed == nil && v.candidates == nil:
		// A review that asks for candidates must learn that there are none.
		return validators.ClaimedOnRequest
	default:
		return validators.NotClaimed
	}
}

func (v validator) Validate(ctx context.Context, c *validators.Check) error {
	if c.Kind.GroupKind() == crds.Need.GroupKind() {
		return v.judgeCRD(ctx, c)
	}
	crd, err := v.choose(c, c.Kind.GroupKind())
	if err != nil {
		return err
	}
	spec, err := crd.outline()
	if err != nil {
		return crd.unusable(err)
	}
	judged := &check{Check: c, crd: crd, spec: spec, version: spec.version(c.Kind.Version)}
	if crd.candidate && (c.Planned || c.Operation == validators.Stored) {
		judged.upgrade = newUpgrade(ctx, c, choice{definition: crd.replaces, schemas: v.installedSchemas})
	}
	writers, err := judged.writers()
	if err != nil {
		return err
	}
	judged.retiredWriters(writers)
	hasSchema, err := judged.served()
	// A version that goes away validates no write, and its successor is judged instead.
	if err == nil && hasSchema && judged.successor() == "" {
		err = judged.judgeAs(ctx, c.Kind.Version)
	}
	if err == nil && judged.upgrade != nil {
		err = judged.judgeInOtherVersions(ctx, writers)
	}
	return err
}

type parameters struct {
	CRDs         string       `json:"crds"`
	PodTemplates []podSetting `json:"podTemplates"`
}

// choice is the CRD that a review is judged by.
type choice struct {
	*definition
	schemas   *schemaCache
	candidate bool
	// replaces is the installed CRD of a candidate's kind, if there is one.
	replaces *definition
	// mustBeAcceptable is for a candidate that gets no verdict of its own, as under Gatekeeper.
	mustBeAcceptable bool
}

// asksForCandidates also says whether the review does so by its parameter.
func asksForCandidates(c *validators.Check) (asks, byParameter bool, err error) {
	var parameters parameters
	err = c.DecodeParameters(&parameters)
	byParameter = parameters.CRDs == "candidate"
	return byParameter || parameters.CRDs == "" && c.Planned, byParameter, err
}

// states are the CRDs of one kind. Either may be nil.
type states struct {
	installed, candidate *definition
	// anyCandidate says that some kind has one.
	anyCandidate bool
}

func (v validator) statesOf(c *validators.Check, kind schema.GroupKind, withCandidate bool) states {
	known := validators.Pinned(c, func() states {
		return states{v.installed.find(kind), v.candidates.find(kind), !v.candidates.isEmpty()}
	})
	if known.installed == nil {
		known.installed, _ = crds.Today(c, kind.String())
	}
	if !withCandidate {
		return states{installed: known.installed}
	}
	candidate, presence := crds.Candidate(c, kind.String())
	return states{known.installed, cmp.Or(known.candidate, candidate), known.anyCandidate || presence != validators.NotLoaded}
}

func (v validator) choose(c *validators.Check, kind schema.GroupKind) (choice, error) {
	asks, byParameter, err := asksForCandidates(c)
	if err != nil {
		return choice{}, err
	}
	switch known := v.statesOf(c, kind, asks); {
	case byParameter && !known.anyCandidate:
		return choice{}, errors.New("crds: candidate is asked for, but no candidate CRD is loaded; run fieldgate candidates load, or pass --candidate-crds")
	case known.candidate != nil:
		return choice{definition: known.candidate, schemas: v.candidateSchemas, candidate: true, replaces: known.installed, mustBeAcceptable: !c.Planned}, nil
	case known.installed != nil:
		// A kind with no candidate keeps its installed CRD after the change.
		return choice{definition: known.installed, schemas: v.installedSchemas}, nil
	default:
		return choice{}, validators.ErrSkip
	}
}

func (c choice) schema(ctx context.Context, version string) (*compiledSchema, error) {
	key := schemaKey{crd: c.digest, version: version, candidate: c.mustBeAcceptable}
	if c.replaces != nil {
		key.replaces = c.replaces.digest
	}
	compiled, err := c.schemas.get(ctx, key, func() (*compiledSchema, error) {
		if c.mustBeAcceptable {
			return c.compileCandidate(version, c.replaces)
		}
		return c.compile(version)
	})
	if err != nil && ctx.Err() == nil {
		return nil, c.unusable(fmt.Errorf("version %s: %w", version, err))
	}
	return compiled, err
}

func (c choice) String() string {
	if c.candidate {
		return "the candidate CRD " + c.name
	}
	return "the CRD " + c.name
}

func (c choice) unusable(cause error) error {
	return fmt.Errorf("%s does not compile: %w", c, cause)
}
