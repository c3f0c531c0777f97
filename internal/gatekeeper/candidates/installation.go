package candidates

import (
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AreFollowedBy says whether a Deployment's pods read the candidates in its namespace.
func AreFollowedBy(deployment *appsv1.Deployment) bool {
	return slices.ContainsFunc(deployment.Spec.Template.Spec.Containers, func(container corev1.Container) bool {
		return slices.Contains(container.Args, "--"+Flag+"="+deployment.Namespace)
	})
}

// Names lists the names of CRDs.
func Names(crds []json.RawMessage) []string {
	names := make([]string, len(crds))
	for i, crd := range crds {
		var head metav1.PartialObjectMetadata
		_ = json.Unmarshal(crd, &head) // One that has no name is listed without.
		names[i] = head.Name
	}
	return names
}
