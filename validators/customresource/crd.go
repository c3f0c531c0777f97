package customresource

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// exampleCRD is the installed CRD in the examples of the rules on CRDs themselves.
const exampleCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: topics.messaging.example.com}
spec:
  group: messaging.example.com
  names: {kind: Topic, plural: topics}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            partitions: {type: integer, default: 1}
    - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
status:
  storedVersions: [v1beta1, v1]
`

func candidateExample(change, at string) []validators.Example {
	return []validators.Example{{Base: exampleCRD, As: validators.AsUpdate, Parameters: "crds: candidate", Change: change, Field: at}}
}

var ruleDefinition = &validators.Rule{
	ID:      "customresource/definition",
	Summary: "The API server would accept the candidate CRD, as an update of the installed one.",
	Refuses: candidateExample("spec.scope: Cluster", "spec.scope"),
	Accepts: candidateExample("spec.names.shortNames: [tp]", ""),
}

var ruleStoredVersion = &validators.Rule{
	ID:      "customresource/stored-version",
	Summary: "A CRD serves every version in its status.storedVersions.",
	Why:     "Objects in such a version can still be read, but the API server refuses the later CRD that drops it.",
	Warning: true,
	Refuses: candidateExample("spec.versions[1].served: false", "status.storedVersions[0]"),
	Accepts: candidateExample("spec.versions[1].deprecated: true", ""),
}

const migrate = "run a storage version migration, which rewrites every object, and then remove the version from this list"

var storedVersionsPath = field.NewPath("status", "storedVersions")

// judgeCRD judges a candidate, and the stored versions of an installed CRD. The rest of
// that is the concern of the validator of built-in kinds.
func (v validator) judgeCRD(ctx context.Context, c *validators.Check) error {
	asks, _, err := asksForCandidates(c)
	switch {
	case err != nil:
		return err
	case c.Operation == validators.Stored:
		return v.judgeInstalled(c, asks)
	case !asks || c.SubResource != "" || v.isInstalled(c, c.Object) && !v.isInstalled(c, c.OldObject):
		return validators.ErrSkip
	}
	v.kindIsFree(c)
	return judgeCandidate(ctx, c)
}

// kindIsFree finds a candidate that the server would store and never serve.
func (v validator) kindIsFree(c *validators.Check) {
	d, err := readDefinition(c.Object)
	if err != nil || c.Operation != validators.Create {
		return
	}
	if holder := v.statesOf(c, d.kind, false).installed; holder != nil && holder.name != d.name {
		c.Duplicate(ruleDefinition, field.NewPath("spec", "names", "kind"), "is the kind of the installed CRD %s; keep that CRD's name, or choose another kind", holder.name)
	}
}

func (v validator) isInstalled(c *validators.Check, crd []byte) bool {
	d, err := readDefinition(crd)
	if err != nil {
		return false
	}
	installed := v.statesOf(c, d.kind, false).installed
	return installed != nil && installed.digest == d.digest
}

// judgeInstalled skips a CRD that passes, as it looks at so little of it.
func (v validator) judgeInstalled(c *validators.Check, withCandidate bool) error {
	var crd struct {
		Spec struct {
			Group string `json:"group"`
			outline
		} `json:"spec"`
		Status struct {
			StoredVersions []string `json:"storedVersions"`
		} `json:"status"`
	}
	if err := decodeWhatFits(c.Object, &crd); err != nil {
		return err
	}
	if v.statesOf(c, schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}, withCandidate).candidate != nil {
		// The candidate's verdict says it.
		return validators.ErrSkip
	}
	outcome := validators.ErrSkip
	for i, name := range crd.Status.StoredVersions {
		if version := crd.Spec.version(name); version != nil && !version.Served && !version.Storage && c.Applies(ruleStoredVersion) {
			reportUnservedStored(c, i, name)
			outcome = nil
		}
	}
	return outcome
}

func reportUnservedStored(c *validators.Check, index int, version string) {
	c.NotSupported(ruleStoredVersion, storedVersionsPath.Index(index),
		"objects may be stored as %s, which is not served; before a later CRD drops it, %s", version, migrate)
}

// maxVersions is needed because the versions of two CRDs are compared in pairs.
const maxVersions = 100

func judgeCandidate(ctx context.Context, c *validators.Check) error {
	if c.Kind.GroupVersion().String() != crdAPIVersion {
		c.Unwaivable().NotSupported(ruleDefinition, field.NewPath("apiVersion"), "must be %s", crdAPIVersion)
		return nil
	}
	var candidate, installed apiextensionsv1.CustomResourceDefinition
	if err := c.Decode(&candidate); err != nil {
		return err
	}
	if c.Operation == validators.Update {
		if err := c.DecodeOld(&installed); err != nil {
			return err
		}
	}
	if max(len(candidate.Spec.Versions), len(installed.Spec.Versions)) > maxVersions {
		return fmt.Errorf("the CRD has more than the limit of %d versions", maxVersions)
	}
	// An export has no webhook settings, and its server has accepted them.
	isExport := candidate.UID != "" && candidate.Spec.Conversion != nil && candidate.Spec.Conversion.Webhook == nil
	candidate.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	planned, err := asServerHolds(&candidate)
	if err != nil {
		return err
	}
	var refusals field.ErrorList
	if installed.APIVersion == crdAPIVersion {
		current, err := asServerHolds(&installed)
		if err != nil {
			return err
		}
		current.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}}
		refusals = crdvalidation.ValidateCustomResourceDefinitionUpdate(ctx, planned, current)
		storedVersions(c, planned, current)
		changedDefaults(c, &candidate, &installed)
	} else {
		refusals = crdvalidation.ValidateCustomResourceDefinition(ctx, planned)
	}
	reportRefusals(c, refusals, isExport)
	return nil
}

func reportRefusals(c *validators.Check, refusals field.ErrorList, isExport bool) {
	if len(refusals) == 0 {
		return
	}
	submitted, _ := jsonscan.Tree(c.Object, c.StopIfLate) // A number that fails is left out.
	locator := apiserver.Locator{Type: reflect.TypeFor[apiextensionsv1.CustomResourceDefinition](), Value: submitted}
	for _, refusal := range refusals {
		// The status is the server's own making.
		if !fieldpath.Within(refusal.Field, "status") && (!isExport || !fieldpath.Within(refusal.Field, "spec.conversion")) {
			locator.Fault(refusal).Report(c, ruleDefinition)
		}
	}
}

// asServerHolds fills in defaults, the storage version among the stored ones included.
func asServerHolds(crd *apiextensionsv1.CustomResourceDefinition) (*apiextensions.CustomResourceDefinition, error) {
	crd.ObjectMeta = metav1.ObjectMeta{Name: crd.Name, Labels: crd.Labels, Annotations: crd.Annotations, ResourceVersion: "1"}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	internal := &apiextensions.CustomResourceDefinition{}
	return internal, apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd.DeepCopy(), internal, nil)
}

func storedVersions(c *validators.Check, planned, current *apiextensions.CustomResourceDefinition) {
	for i, name := range current.Status.StoredVersions {
		at := slices.IndexFunc(planned.Spec.Versions, func(v apiextensions.CustomResourceDefinitionVersion) bool { return v.Name == name })
		switch {
		case at < 0:
			c.NotSupported(ruleVersion, storedVersionsPath.Index(i),
				"objects may be stored as %s, so the API server refuses a CRD that drops it; with another version as storage, first %s", name, migrate)
		case planned.Spec.Versions[at].Served || planned.Spec.Versions[at].Storage:
		case apiextensions.HasServedCRDVersion(current, name):
			reportUnservedStored(c, i, name)
		default:
			reportUnservedStored(c.AsPreexisting(), i, name)
		}
	}
}
