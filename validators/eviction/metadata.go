package eviction

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var metadataRules = []*validators.Rule{ruleMetadata}

var ruleMetadata = &validators.Rule{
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

var standardFinalizers = []string{"kubernetes", metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents}

func (c check) metadata(write validators.Metadata) {
	at, meta := c.at(ruleMetadata, metadata.Path), write.Meta
	if c.WritesStatus() {
		dropChanges(meta, write.OldMeta)
	}
	if !c.ratchets(write.OldMeta != nil && meta.Name == write.OldMeta.Name) {
		metadata.Name(c.Check, ruleMetadata, write, fields.Subdomain)
		if meta.Name == "" {
			// This server also says what form the missing name lacks.
			fields.Is(at.Child("name"), meta.Name, fields.Subdomain)
		}
	}
	metadata.AnyPrefix(c.Check, ruleMetadata, write)
	metadata.Contents(c.Check, ruleMetadata, write)
	for i, finalizer := range meta.Finalizers {
		if !strings.Contains(finalizer, "/") && !slices.Contains(standardFinalizers, finalizer) {
			at.Child("finalizers").Index(i).Invalid("needs a domain, as in example.com/cleanup, unless it is %s", fields.List(standardFinalizers, "or"))
		}
	}
}

// dropChanges removes what a status write cannot change, so that it is not judged.
func dropChanges(meta, old *metav1.ObjectMeta) {
	dropIfChanged(&meta.Labels, old.Labels)
	dropIfChanged(&meta.Annotations, old.Annotations)
	dropIfChanged(&meta.Finalizers, old.Finalizers)
	dropIfChanged(&meta.OwnerReferences, old.OwnerReferences)
	meta.DeletionTimestamp = old.DeletionTimestamp
}

func dropIfChanged[T any](value *T, old T) {
	if !fields.Same(*value, old) {
		*value = *new(T)
	}
}
