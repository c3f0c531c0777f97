// Package gardener holds the checks that Gardener applies to both Shoots and Seeds.
package gardener

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	secret           = schema.GroupVersionKind{Version: "v1", Kind: "Secret"}
	configMap        = schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}
	workloadIdentity = schema.GroupVersionKind{Group: "security.gardener.cloud", Version: "v1alpha1", Kind: "WorkloadIdentity"}
)

// Extensions wants each to have a type of its own.
func Extensions(at fields.Field, extensions []v1beta1.Extension) {
	seen := fields.Seen{}
	for i, extension := range extensions {
		typeAt := at.Index(i).Child("type")
		if extension.Type == "" {
			typeAt.Required("must name the extension, such as shoot-dns-service")
		} else {
			fields.Is(typeAt, extension.Type, fields.DNSLabel)
		}
		if seen.Repeats(extension.Type) {
			typeAt.Duplicate("%q is already listed; configure each extension once", extension.Type)
		}
	}
}

// Resources wants uniquely named references to Secrets, ConfigMaps and WorkloadIdentities.
func Resources(at fields.Field, resources []v1beta1.NamedResourceReference) {
	seen := fields.Seen{}
	for i, resource := range resources {
		nameAt, refAt := at.Index(i).Child("name"), at.Index(i).Child("resourceRef")
		if resource.Name == "" {
			nameAt.Required("must be set, so that extensions can refer to the resource")
		} else if seen.Repeats(resource.Name) {
			nameAt.Duplicate("%q is already taken; give each resource its own name", resource.Name)
		}
		ref := resource.ResourceRef
		complete(refAt, ref)
		version, err := schema.ParseGroupVersion(ref.APIVersion)
		if err != nil {
			refAt.Invalid("its apiVersion must be VERSION or GROUP/VERSION")
		} else if kind := version.WithKind(ref.Kind); kind != secret && kind != configMap && kind != workloadIdentity {
			refAt.NotSupported("must refer to a v1 Secret, a v1 ConfigMap or a %s WorkloadIdentity", workloadIdentity.GroupVersion())
		}
	}
}

// Credentials wants a Secret or WorkloadIdentity, with its namespace.
func Credentials(at fields.Field, ref *corev1.ObjectReference) {
	if ref == nil {
		at.Required("must name the Secret or WorkloadIdentity that holds the credentials")
		return
	}
	LocalCredentials(at, autoscalingv1.CrossVersionObjectReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Name: ref.Name})
	if ref.Namespace == "" {
		at.Child("namespace").Required("must be the namespace of the credentials")
	}
	fields.Is(at.Child("namespace"), ref.Namespace, fields.Subdomain)
}

// LocalCredentials wants a Secret or WorkloadIdentity in the object's own namespace.
func LocalCredentials(at fields.Field, ref autoscalingv1.CrossVersionObjectReference) {
	complete(at, ref)
	fields.Is(at.Child("name"), ref.Name, fields.Subdomain)
	if kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind); kind != secret && kind != workloadIdentity {
		at.NotSupported("must refer to a v1 Secret or a %s WorkloadIdentity", workloadIdentity.GroupVersion())
	}
}

func complete(at fields.Field, ref autoscalingv1.CrossVersionObjectReference) {
	if ref.APIVersion == "" {
		at.Child("apiVersion").Required("must be set, such as v1")
	}
	if ref.Kind == "" {
		at.Child("kind").Required("must be set, such as Secret")
	}
	if ref.Name == "" {
		at.Child("name").Required("must be the name of the object referred to")
	}
}
