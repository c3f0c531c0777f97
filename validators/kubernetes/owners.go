package kubernetes

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// dropRepeatedOwners does what the server's handlers do before any strategy sees the object.
func (r *review) dropRepeatedOwners(meta *metav1.ObjectMeta) {
	if len(meta.OwnerReferences) < 2 {
		return
	}
	var kept []metav1.OwnerReference
	seen := map[string]bool{}
	for _, owner := range meta.OwnerReferences {
		if whole := owner.String(); !seen[whole] {
			seen[whole], kept = true, append(kept, owner)
		}
	}
	if len(kept) < len(meta.OwnerReferences) {
		r.Duplicate(ruleWarning, field.NewPath("metadata", "ownerReferences"), "has an owner twice; the server drops the second")
		meta.OwnerReferences = kept
	}
}
