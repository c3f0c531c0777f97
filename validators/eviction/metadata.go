package eviction

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var metadataRule = &validators.Rule{
	ID:      "eviction/metadata",
	Summary: "The name is a DNS subdomain, and the rest of the metadata is what Kubernetes accepts.",
	Refuses: []validators.Example{
		{Change: "metadata.name: Basket_0", Field: "metadata.name"},
		{Change: "metadata.labels: {team: shop floor}", Field: "metadata.labels"},
		{Change: "metadata.finalizers: [cleanup]", Field: "metadata.finalizers[0]"},
		{As: validators.AsUpdate, Change: "metadata.namespace: store", Field: "metadata.namespace"},
	},
	Accepts: []validators.Example{
		{As: validators.AsManifest, Change: "metadata: {generateName: basket-}"},
		{Change: "metadata.finalizers: [example.com/cleanup]"},
	},
}

var (
	metadataPath       = field.NewPath("metadata")
	generateNamePath   = metadataPath.Child("generateName")
	standardFinalizers = []string{"kubernetes", metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents}
)

const (
	subdomainForm = "a DNS subdomain: at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end of each label"
	// The server cuts generateName to this length, and appends random letters.
	maxNamePrefix = 58
)

func (c check) metadata(meta, old metav1.ObjectMeta) {
	// The server rewrites managed fields, and takes the namespace from the URL.
	meta.ManagedFields = nil
	meta.Namespace = cmp.Or(meta.Namespace, old.Namespace, metav1.NamespaceDefault)
	meta.OwnerReferences = withoutRepeats(meta.OwnerReferences)
	switch c.Operation {
	case validators.Create:
		meta.Generation = 1
	case validators.Update:
		if c.writesStatus() {
			dropChanges(&meta, old)
		}
		fillFromEachOther(&meta, &old)
		c.metadataErrors(validation.ValidateObjectMetaAccessorUpdate(&meta, &old, metadataPath))
	case validators.Stored:
	}

	errs := c.nameAndContents(meta, old.Name)
	// On create, the server gets to this only when all else is right.
	if len(content.IsPathSegmentPrefix(meta.GenerateName)) > 0 && (len(errs) == 0 || c.Operation != validators.Create) {
		c.Invalid(metadataRule, generateNamePath, "must be free of '/' and '%%'")
	}
	c.metadataErrors(errs)
}

func (c check) nameAndContents(meta metav1.ObjectMeta, oldName string) field.ErrorList {
	generated := meta.Name == "" && meta.GenerateName != ""
	if generated {
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), maxNamePrefix)] + "x"
	}
	anyName := func(*field.Path, string) field.ErrorList { return nil }
	errs := validation.ValidateObjectMetaWithOpts(&meta, true, anyName, metadataPath)
	switch {
	case isSubdomain(meta.Name) || c.spares(meta.Name == oldName):
	case generated:
		errs = append(errs, field.Invalid(generateNamePath, nil, "must be the start of "+subdomainForm))
	default:
		errs = append(errs, field.Invalid(metadataPath.Child("name"), nil, "must be "+subdomainForm))
	}

	for i, finalizer := range meta.Finalizers {
		if !strings.Contains(finalizer, "/") && !slices.Contains(standardFinalizers, finalizer) {
			errs = append(errs, field.Invalid(metadataPath.Child("finalizers").Index(i), finalizer,
				"needs a domain, as in example.com/cleanup, unless it is "+oneOf(standardFinalizers)))
		}
	}
	return errs
}

func isSubdomain(name string) bool {
	return len(content.IsDNS1123Subdomain(name)) == 0
}

// withoutRepeats hides exact copies of an owner, which the server drops. A harmless
// owner takes the place of each, so that the others keep their indexes.
func withoutRepeats(owners []metav1.OwnerReference) []metav1.OwnerReference {
	owners = slices.Clone(owners)
	seen := make(map[string]bool, len(owners))
	for i := range owners {
		identity := owners[i].String()
		if seen[identity] {
			owners[i] = metav1.OwnerReference{APIVersion: "v1", Kind: "Repeat", Name: "repeat", UID: "repeat"}
		}
		seen[identity] = true
	}
	return owners
}

// dropChanges removes what a status write cannot change, so that it is not judged.
func dropChanges(meta *metav1.ObjectMeta, old metav1.ObjectMeta) {
	dropIfChanged(&meta.Labels, old.Labels)
	dropIfChanged(&meta.Annotations, old.Annotations)
	dropIfChanged(&meta.Finalizers, old.Finalizers)
	dropIfChanged(&meta.OwnerReferences, old.OwnerReferences)
	dropIfChanged(&meta.DeletionTimestamp, old.DeletionTimestamp)
}

func dropIfChanged[T any](value *T, old T) {
	if !same(*value, old) {
		*value = *new(T)
	}
}

// fillFromEachOther supplies the fields that a server owns. Either version may be
// a file that lacks them.
func fillFromEachOther(meta, old *metav1.ObjectMeta) {
	old.Namespace = cmp.Or(old.Namespace, meta.Namespace)
	meta.UID = cmp.Or(meta.UID, old.UID)
	old.UID = cmp.Or(old.UID, meta.UID)
	meta.ResourceVersion = cmp.Or(meta.ResourceVersion, "1")
	if meta.Generation != old.Generation {
		meta.Generation, old.Generation = 1, 1
	}
	meta.CreationTimestamp = old.CreationTimestamp
	meta.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, meta.DeletionTimestamp)
	meta.DeletionGracePeriodSeconds = cmp.Or(meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
}

// metadataErrors names the key, label value or finalizer at fault, since the path
// is that of the whole map or list. An annotation's value is never at fault.
func (c check) metadataErrors(errs field.ErrorList) {
	for _, err := range errs {
		if text, isText := err.BadValue.(string); isText && err.Type == field.ErrorTypeInvalid {
			err.Detail = fmt.Sprintf("%.80q: %s", text, err.Detail)
		}
	}
	c.ReportErrors(metadataRule, errs...)
}
