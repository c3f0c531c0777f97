// Package customresource judges custom resources against their CRDs, as
// kube-apiserver does and with its libraries.
package customresource

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
)

//go:embed sample.yaml
var sample string

type validator struct{ installed, candidates *Catalog }

// New returns the validator. It judges by the installed CRDs, or by the candidates
// where a review's crds parameter asks for them. Either catalog may be nil.
func New(installed, candidates *Catalog) validators.Validator {
	return validator{installed, candidates}
}

func (validator) Describe() validators.Description {
	return validators.Description{
		Name:       "customresource",
		Summary:    "Custom resources, against installed or candidate CRDs.",
		Parameters: []string{"crds"},
		Rules: []*validators.Rule{
			ruleVersion, ruleDeprecatedVersion, ruleStatusSubresource,
			ruleMetadata, ruleNamespace, ruleFinalizerName,
			ruleSchema, ruleListType, ruleEmbeddedResource, ruleScale,
			ruleCEL, ruleTransition,
		},
		Sample:          sample,
		SampleTextField: "spec.storage",
	}
}

func (v validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	switch {
	case v.installed.find(kind.GroupKind()) != nil || v.candidates.find(kind.GroupKind()) != nil:
		return validators.Claimed
	case v.installed == nil && v.candidates == nil:
		// A review that asks for candidates must learn that there are none.
		return validators.ClaimedOnRequest
	default:
		return validators.NotClaimed
	}
}

func (v validator) Validate(ctx context.Context, c *validators.Check) error {
	crd, err := v.choose(c)
	if err != nil {
		return err
	}
	spec, err := crd.outline()
	if err != nil {
		return crd.unusable(err)
	}
	judged := &check{Check: c, crd: crd, spec: spec, version: spec.version(c.Kind.Version)}
	if goOn, err := judged.served(); !goOn {
		return err
	}
	compiled, err := crd.schema(ctx, c.Kind.Version)
	if err != nil {
		return err
	}
	judged.schema = compiled.root
	return judged.judge(ctx)
}

// choice is the CRD that a review is judged by.
type choice struct {
	*definition
	catalog   *Catalog
	candidate bool
	// replaces is the installed CRD of a candidate's kind, if there is one.
	replaces *definition
}

func (v validator) choose(c *validators.Check) (choice, error) {
	var parameters struct {
		CRDs string `json:"crds"`
	}
	if err := c.DecodeParameters(&parameters); err != nil {
		return choice{}, err
	}
	type definitions struct{ installed, candidate *definition }
	known := validators.Pinned(c, func() definitions {
		return definitions{v.installed.find(c.Kind.GroupKind()), v.candidates.find(c.Kind.GroupKind())}
	})
	switch parameters.CRDs {
	case "", "installed":
	case "candidate":
		if v.candidates == nil {
			return choice{}, errors.New("the review asks for crds: candidate, but no candidate CRDs were given; pass --candidate-crds")
		}
		// A kind with no candidate keeps its installed CRD after the change.
		if known.candidate != nil {
			return choice{definition: known.candidate, catalog: v.candidates, candidate: true, replaces: known.installed}, nil
		}
	default:
		return choice{}, fmt.Errorf("unknown value %q for crds; use installed or candidate", parameters.CRDs)
	}
	if known.installed == nil {
		return choice{}, validators.ErrSkip
	}
	return choice{definition: known.installed, catalog: v.installed}, nil
}

func (c choice) schema(ctx context.Context, version string) (*compiledSchema, error) {
	key := schemaKey{crd: c.digest, version: version, candidate: c.candidate}
	if c.replaces != nil {
		key.replaces = c.replaces.digest
	}
	compiled, err := c.catalog.compiled.get(ctx, key, func() (*compiledSchema, error) {
		if c.candidate {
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
