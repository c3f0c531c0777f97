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

	c.metadataErrors(validation.ValidateObjectMetaWithOpts(c.named(meta, old.Name), true, anyName, metadataPath))
	for i, finalizer := range meta.Finalizers {
		if !strings.Contains(finalizer, "/") && !slices.Contains(standardFinalizers, finalizer) {
			c.Invalid(metadataRule, metadataPath.Child("finalizers").Index(i),
				"needs a domain, as in example.com/cleanup, unless it is %s", oneOf(standardFinalizers))
		}
	}
}

// named judges name and generateName, and returns the metadata with a name.
func (c check) named(meta metav1.ObjectMeta, oldName string) *metav1.ObjectMeta {
	prefix := meta.GenerateName
	switch {
	case meta.Name == "" && prefix != "":
		meta.Name = prefix[:min(len(prefix), maxNamePrefix)] + "x"
		if !isSubdomain(meta.Name) {
			c.Invalid(metadataRule, metadataPath.Child("generateName"), "must be the start of %s", subdomainForm)
			return &meta
		}
	case meta.Name != "" && !isSubdomain(meta.Name) && !c.spares(meta.Name == oldName):
		c.Invalid(metadataRule, metadataPath.Child("name"), "must be %s", subdomainForm)
	}
	if len(content.IsPathSegmentPrefix(prefix)) > 0 {
		c.Invalid(metadataRule, metadataPath.Child("generateName"), "must be free of '/' and '%%'")
	}
	return &meta
}

func anyName(*field.Path, string) field.ErrorList { return nil }

func isSubdomain(name string) bool {
	return len(content.IsDNS1123Subdomain(name)) == 0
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
