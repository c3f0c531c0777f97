package gardener

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var objectCounts = []corev1.ResourceName{
	corev1.ResourceConfigMaps, corev1.ResourcePersistentVolumeClaims, corev1.ResourcePods, corev1.ResourceQuotas,
	corev1.ResourceReplicationControllers, corev1.ResourceSecrets, corev1.ResourceServices,
	corev1.ResourceServicesLoadBalancers, corev1.ResourceServicesNodePorts,
}

// Quantity wants an amount that is not negative, and whole if the named resource
// comes in pieces. The name may be empty.
func Quantity(at fields.Field, name corev1.ResourceName, amount resource.Quantity) {
	fields.NonNegativeQuantity(at, &amount)
	if comesInPieces(name) && amount.MilliValue()%1000 != 0 {
		at.Invalid("must be a whole number")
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
		fields.LabelKey.Fits(corev1.DefaultResourceRequestsPrefix+text)
}

// Resolution wants CPU in whole millicores and memory in whole bytes.
func Resolution(at fields.Field, name corev1.ResourceName, amount resource.Quantity) {
	switch name {
	case corev1.ResourceCPU:
		if _, exact := amount.AsScale(resource.Milli); !exact {
			at.Invalid("must be a multiple of 1m")
		}
	case corev1.ResourceMemory:
		if _, exact := amount.AsScale(0); !exact {
			at.Invalid("must be whole bytes; m means a thousandth, M or Mi a million")
		}
	}
}

// VPAMaxAllowed checks the vertical pod autoscaler's ceilings; at is the path of the map.
func VPAMaxAllowed(at fields.Field, ceilings corev1.ResourceList) {
	for _, name := range slices.Sorted(maps.Keys(ceilings)) {
		amount := ceilings[name]
		entry := at.Member(string(name))
		fields.OneOf(entry, &name, corev1.ResourceCPU, corev1.ResourceMemory)
		Quantity(entry, name, amount)
		Resolution(entry, name, amount)
	}
}
