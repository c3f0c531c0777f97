package gardener

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	secret           = schema.GroupVersionKind{Version: "v1", Kind: "Secret"}
	configMap        = schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}
	workloadIdentity = schema.GroupVersionKind{Group: "security.gardener.cloud", Version: "v1alpha1", Kind: "WorkloadIdentity"}
)

// Extensions wants each to have a type of its own.
func Extensions(c *validators.Check, rule *validators.Rule, at *field.Path, extensions []v1beta1.Extension) {
	seen := Seen{}
	for i, extension := range extensions {
		typeAt := at.Index(i).Child("type")
		if extension.Type == "" {
			c.Required(rule, typeAt, "must name the extension, such as shoot-dns-service")
		} else {
			DNSLabel(c, rule, typeAt, extension.Type)
		}
		if seen.Repeats(extension.Type) {
			c.Duplicate(rule, typeAt, "%q is already listed; configure each extension once", extension.Type)
		}
	}
}

// Resources wants uniquely named references to Secrets, ConfigMaps and WorkloadIdentities.
func Resources(c *validators.Check, rule *validators.Rule, at *field.Path, resources []v1beta1.NamedResourceReference) {
	seen := Seen{}
	for i, resource := range resources {
		nameAt, refAt := at.Index(i).Child("name"), at.Index(i).Child("resourceRef")
		if resource.Name == "" {
			c.Required(rule, nameAt, "must be set, so that extensions can refer to the resource")
		} else if seen.Repeats(resource.Name) {
			c.Duplicate(rule, nameAt, "%q is already taken; give each resource its own name", resource.Name)
		}
		ref := resource.ResourceRef
		complete(c, rule, refAt, ref)
		version, err := schema.ParseGroupVersion(ref.APIVersion)
		if err != nil {
			c.Invalid(rule, refAt, "its apiVersion must be VERSION or GROUP/VERSION")
		} else if kind := version.WithKind(ref.Kind); kind != secret && kind != configMap && kind != workloadIdentity {
			c.NotSupported(rule, refAt, "must refer to a v1 Secret, a v1 ConfigMap or a %s WorkloadIdentity", workloadIdentity.GroupVersion())
		}
	}
}

// Credentials wants a Secret or WorkloadIdentity, with its namespace.
func Credentials(c *validators.Check, rule *validators.Rule, at *field.Path, ref *corev1.ObjectReference) {
	if ref == nil {
		c.Required(rule, at, "must name the Secret or WorkloadIdentity that holds the credentials")
		return
	}
	LocalCredentials(c, rule, at, autoscalingv1.CrossVersionObjectReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Name: ref.Name})
	if ref.Namespace == "" {
		c.Required(rule, at.Child("namespace"), "must be the namespace of the credentials")
	}
	DNSSubdomain(c, rule, at.Child("namespace"), ref.Namespace)
}

// LocalCredentials wants a Secret or WorkloadIdentity in the object's own namespace.
func LocalCredentials(c *validators.Check, rule *validators.Rule, at *field.Path, ref autoscalingv1.CrossVersionObjectReference) {
	complete(c, rule, at, ref)
	DNSSubdomain(c, rule, at.Child("name"), ref.Name)
	if kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind); kind != secret && kind != workloadIdentity {
		c.NotSupported(rule, at, "must refer to a v1 Secret or a %s WorkloadIdentity", workloadIdentity.GroupVersion())
	}
}

func complete(c *validators.Check, rule *validators.Rule, at *field.Path, ref autoscalingv1.CrossVersionObjectReference) {
	if ref.APIVersion == "" {
		c.Required(rule, at.Child("apiVersion"), "must be set, such as v1")
	}
	if ref.Kind == "" {
		c.Required(rule, at.Child("kind"), "must be set, such as Secret")
	}
	if ref.Name == "" {
		c.Required(rule, at.Child("name"), "must be the name of the object referred to")
	}
}
