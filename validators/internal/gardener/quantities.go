package gardener

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

var objectCounts = []corev1.ResourceName{
	corev1.ResourceConfigMaps, corev1.ResourcePersistentVolumeClaims, corev1.ResourcePods, corev1.ResourceQuotas,
	corev1.ResourceReplicationControllers, corev1.ResourceSecrets, corev1.ResourceServices,
	corev1.ResourceServicesLoadBalancers, corev1.ResourceServicesNodePorts,
}

// Quantity wants an amount that is not negative, and whole if the named resource
// comes in pieces. The name may be empty.
func Quantity(c *validators.Check, rule *validators.Rule, at *field.Path, name corev1.ResourceName, amount resource.Quantity) {
	if amount.Sign() < 0 {
		c.Invalid(rule, at, "must be 0 or more")
	}
	if comesInPieces(name) && amount.MilliValue()%1000 != 0 {
		c.Invalid(rule, at, "must be a whole number")
	}
}

// comesInPieces is true of object counts, and of extended resources such as nvidia.com/gpu.
func comesInPieces(name corev1.ResourceName) bool {
	text := string(name)
	if !strings.Contains(text, "/") {
		return slices.Contains(objectCounts, name)
	}
	return !strings.Contains(text, corev1.ResourceDefaultNamespacePrefix) &&
		!strings.HasPrefix(text, corev1.DefaultResourceRequestsPrefix) &&
		len(content.IsLabelKey(corev1.DefaultResourceRequestsPrefix+text)) == 0
}

// Resolution wants CPU in whole millicores and memory in whole bytes.
func Resolution(c *validators.Check, rule *validators.Rule, at *field.Path, name corev1.ResourceName, amount resource.Quantity) {
	switch name {
	case corev1.ResourceCPU:
		if _, exact := amount.AsScale(resource.Milli); !exact {
			c.Invalid(rule, at, "must be a multiple of 1m")
		}
	case corev1.ResourceMemory:
		if _, exact := amount.AsScale(0); !exact {
			c.Invalid(rule, at, "must be whole bytes; m means a thousandth, M or Mi a million")
		}
	}
}

// VPAMaxAllowed checks the vertical pod autoscaler's ceilings; at is the path of the map.
func VPAMaxAllowed(c *validators.Check, rule *validators.Rule, at *field.Path, ceilings corev1.ResourceList) {
	for name, amount := range ceilings {
		entry := fieldpath.Member(at, string(name))
		OneOf(c, rule, entry, name, corev1.ResourceCPU, corev1.ResourceMemory)
		Quantity(c, rule, entry, name, amount)
		Resolution(c, rule, entry, name, amount)
	}
}
