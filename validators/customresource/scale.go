package customresource

import (
	"fmt"
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var ruleScale = &validators.Rule{
	ID:      "customresource/scale",
	Summary: "The fields behind the scale subresource hold replica counts from 0 to 2147483647, and a selector as text.",
	Refuses: []validators.Example{
		{Change: "spec.replicas: -1", Field: "spec.replicas"},
		{As: validators.AsStatusUpdate, Change: "status.replicas: 2147483648", Field: "status.replicas"},
		{As: validators.AsStored, Change: "status.selector: 7", Field: "status.selector"},
	},
	Accepts: []validators.Example{
		{Change: "spec.replicas: 0"},
		{As: validators.AsStatusUpdate, Change: "status: {replicas: 3, selector: queue=orders}"},
	},
}

func (c *check) scale(found func(fault)) {
	scale := c.version.Subresources.Scale
	if scale == nil {
		return
	}
	counts := []string{scale.StatusReplicasPath}
	if !c.WritesStatus() {
		counts = append(counts, scale.SpecReplicasPath)
	}
	for _, path := range counts {
		if count, _, err := unstructured.NestedInt64(c.object.fields, namesIn(path)...); err != nil || count < 0 || count > math.MaxInt32 {
			found(c.unscalable(path, fmt.Sprintf("an integer from 0 to %d", math.MaxInt32)))
		}
	}
	if path := scale.LabelSelectorPath; path != nil {
		if _, _, err := unstructured.NestedString(c.object.fields, namesIn(*path)...); err != nil {
			found(c.unscalable(*path, "a label selector in a string"))
		}
	}
}

func (c *check) unscalable(path, wanted string) fault {
	// Where something on the way is not an object, that is the value at fault.
	names := namesIn(path)
	for i := 1; i < len(names); i++ {
		parent, _, _ := unstructured.NestedFieldNoCopy(c.object.fields, names[:i]...)
		if _, isObject := parent.(map[string]any); !isObject {
			names, wanted = names[:i], "an object"
		}
	}
	return fault{rule: ruleScale, kind: field.ErrorTypeInvalid, at: trailOf(strings.Join(names, ".")), message: "must be " + wanted + " for the scale subresource"}
}

func namesIn(path string) []string {
	return strings.Split(strings.TrimPrefix(path, "."), ".")
}
