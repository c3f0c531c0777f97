package customresource

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// compileCandidate also asks whether the API server would take the candidate in
// place of the installed CRD, which may be nil. If not, the planned change cannot
// happen, and verdicts about it would mislead.
func (d *definition) compileCandidate(version string, installed *definition) (*compiledSchema, error) {
	compiled, err := d.compile(version)
	if err != nil || (installed != nil && installed.digest == d.digest) {
		return compiled, err
	}
	candidate, err := d.withOnly(version)
	if err != nil {
		return nil, err
	}
	// The result is shared, so it must not depend on one review's context.
	ctx := context.Background()
	var refusals field.ErrorList
	if current := installed.established(version); current != nil && current.Name == candidate.Name {
		refusals = crdvalidation.ValidateCustomResourceDefinitionUpdate(ctx, candidate, current)
	} else {
		refusals = crdvalidation.ValidateCustomResourceDefinition(ctx, candidate)
	}
	if err := firstOf(refusals); err != nil {
		return nil, fmt.Errorf("the API server would refuse it: %w", err)
	}
	return compiled, nil
}

// established is withOnly for a CRD that is being served. It returns nil if there is none.
func (d *definition) established(version string) *apiextensions.CustomResourceDefinition {
	if d == nil {
		return nil
	}
	crd, err := d.withOnly(version)
	if err != nil {
		return nil
	}
	crd.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}}
	return crd
}

// withOnly returns the CRD as the server would see it if it had just this version.
func (d *definition) withOnly(version string) (*apiextensions.CustomResourceDefinition, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := d.decodeSpec(&crd.Spec); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == version })
	if i < 0 {
		return nil, fmt.Errorf("it has no version %q", version)
	}
	crd.Spec.Versions = crd.Spec.Versions[i : i+1]
	crd.Spec.Versions[0].Storage = true
	// Deployment tools fill in the webhook's address and certificate later.
	crd.Spec.Conversion = nil
	crd.Name = d.name
	if d.approval != "" {
		crd.Annotations = map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: d.approval}
	}
	return asServerHolds(&crd)
}
