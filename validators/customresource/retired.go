package customresource

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

// stopsServing says whether the CRD is a candidate that ends a version that is served today.
func (c choice) stopsServing(version string) bool {
	if c.replaces == nil {
		return false
	}
	today, todayErr := c.replaces.outline()
	planned, plannedErr := c.outline()
	return todayErr == nil && plannedErr == nil && today.serves(version) && !planned.serves(version)
}

// writers finds the clients that last wrote a stored object in a version that will be
// gone. The object itself is read in one version, whichever they use.
func (c *check) writers() error {
	if c.Operation != validators.Stored || c.crd.replaces == nil {
		return nil
	}
	var object struct {
		Metadata struct {
			ManagedFields []struct {
				Manager    string `json:"manager"`
				APIVersion string `json:"apiVersion"`
			} `json:"managedFields"`
		} `json:"metadata"`
	}
	if err := decodeWhatFits(c.Object, &object); err != nil {
		return err
	}
	for i, entry := range object.Metadata.ManagedFields {
		version := schema.FromAPIVersionAndKind(entry.APIVersion, c.Kind.Kind).Version
		// The object's own version has its finding at apiVersion.
		if version != c.Kind.Version && c.crd.stopsServing(version) {
			c.NotSupported(ruleVersion, metadata.Path.Child("managedFields").Index(i).Child("apiVersion"),
				"%q last wrote this object as %s, which the candidate CRD does not serve; move that client to a served version", entry.Manager, version)
		}
	}
	return nil
}

// storedVersions judges an installed CRD by its candidate. It looks at nothing else in
// the CRD, so one that passes is skipped.
func (v validator) storedVersions(c *validators.Check) error {
	var installed struct {
		Spec struct {
			Group string `json:"group"`
			Names struct {
				Kind string `json:"kind"`
			} `json:"names"`
		} `json:"spec"`
		Status struct {
			StoredVersions []string `json:"storedVersions"`
		} `json:"status"`
	}
	if err := decodeWhatFits(c.Object, &installed); err != nil {
		return err
	}
	crd, err := v.choose(c, schema.GroupKind{Group: installed.Spec.Group, Kind: installed.Spec.Names.Kind})
	if err != nil || !crd.candidate {
		return cmp.Or(err, validators.ErrSkip)
	}
	planned, err := crd.outline()
	if err != nil {
		return crd.unusable(err)
	}
	isLost := func(version string) bool { return planned.version(version) == nil || crd.stopsServing(version) }
	if !slices.ContainsFunc(installed.Status.StoredVersions, isLost) || !c.Applies(ruleVersion) {
		return validators.ErrSkip
	}
	for i, version := range installed.Status.StoredVersions {
		if isLost(version) {
			c.NotSupported(ruleVersion, field.NewPath("status", "storedVersions").Index(i),
				"objects may be stored as %s, which the candidate CRD does not serve; migrate them and remove it from this list first", version)
		}
	}
	return nil
}
