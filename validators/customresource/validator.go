// Package customresource judges custom resources against their CRDs, as
// kube-apiserver does.
package customresource

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/fieldgate/fieldgate/validators"
)

//go:embed sample.yaml
var sample string

var (
	ruleSchema   = &validators.Rule{ID: "customresource/schema", Summary: "Every value meets the CRD's OpenAPI schema."}
	ruleCEL      = &validators.Rule{ID: "customresource/cel", Summary: "Every CEL rule of the CRD holds."}
	ruleListType = &validators.Rule{ID: "customresource/list-type", Summary: "Sets and keyed lists have no repeats."}
	ruleVersion  = &validators.Rule{ID: "customresource/version", Summary: "The CRD serves the object's version."}
)

type validator struct{ installed, candidates *Catalog }

// New returns the validator. Either catalog may be nil.
func New(installed, candidates *Catalog) validators.Validator {
	return validator{installed, candidates}
}

func (validator) Describe() validators.Description {
	return validators.Description{
		Name:       "customresource",
		Summary:    "Custom resources, against installed or candidate CRDs.",
		Parameters: []string{"crds"},
		Rules:      []*validators.Rule{ruleSchema, ruleCEL, ruleListType, ruleVersion},
		Sample:     sample,
	}
}

func (v validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	if v.installed.find(kind.GroupKind()) != nil || v.candidates.find(kind.GroupKind()) != nil {
		return validators.Claimed
	}
	return validators.NotClaimed
}

type compiled struct {
	structure *structural.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
}

func (v validator) Validate(ctx context.Context, c *validators.Check) error {
	var parameters struct {
		CRDs string `json:"crds"`
	}
	if err := c.DecodeParameters(&parameters); err != nil {
		return err
	}
	d := v.installed.find(c.Kind.GroupKind())
	switch parameters.CRDs {
	case "", "installed":
	case "candidate":
		if v.candidates == nil {
			return errors.New("crds is candidate, but no candidate CRDs were given")
		}
		if candidate := v.candidates.find(c.Kind.GroupKind()); candidate != nil {
			d = candidate
		}
	default:
		return fmt.Errorf("unknown value %q for crds; use installed or candidate", parameters.CRDs)
	}
	if d == nil {
		return validators.ErrSkip
	}
	i := slices.IndexFunc(d.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Name == c.Kind.Version && v.Served
	})
	if i < 0 {
		c.NotSupported(ruleVersion, field.NewPath("apiVersion"), "the CRD does not serve this version")
		return nil
	}
	version := d.Spec.Versions[i]
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return errors.New("the CRD has no schema")
	}
	once, _ := d.versions.LoadOrStore(i, sync.OnceValues(func() (s compiled, err error) {
		var props apiextensions.JSONSchemaProps
		if err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil); err != nil {
			return s, err
		}
		if s.structure, err = structural.NewStructural(&props); err != nil {
			return s, err
		}
		s.rules = cel.NewValidator(s.structure, true, celconfig.PerCallLimit)
		s.values, _, err = validation.NewSchemaValidator(&props)
		return s, err
	}))
	s, err := once.(func() (compiled, error))()
	if err != nil {
		return err
	}
	var object map[string]any
	if err := utiljson.Unmarshal(c.Object, &object); err != nil {
		return err
	}
	for _, path := range pruning.PruneWithOptions(object, s.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		c.UnknownField(field.NewPath(path), "unknown field")
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s.structure)
	defaulting.Default(object, s.structure)
	c.ReportErrors(ruleSchema, validation.ValidateCustomResource(nil, object, s.values)...)
	c.ReportErrors(ruleListType, listtype.ValidateListSetsAndMaps(nil, s.structure, object)...)
	errs, _ := s.rules.Validate(ctx, nil, s.structure, object, nil, celconfig.RuntimeCELCostBudget)
	c.ReportErrors(ruleCEL, errs...)
	return nil
}
