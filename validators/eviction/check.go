package eviction

import (
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var ignoredChangeRule = &validators.Rule{
	ID:      "eviction/ignored-change",
	Summary: "A write sets only the part of the object that the server takes from it.",
	Why: "The server takes status only from the status subresource, and spec only from other writes. " +
		"It drops the rest without a word, so that part is not judged either.",
	Warning: true,
	Refuses: []validators.Example{
		{As: validators.AsManifest, Field: "status"},
		{As: validators.AsUpdate, Change: "status.observedGeneration: 2", Field: "status"},
		{As: validators.AsStatusUpdate, Change: "spec.target.pod.name: basket-1", Field: "spec"},
	},
	Accepts: []validators.Example{
		{As: validators.AsManifest, Change: "status: null"},
		{As: validators.AsStatusUpdate, Change: "status.observedGeneration: 2"},
	},
}

var (
	specPath   = field.NewPath("spec")
	statusPath = field.NewPath("status")
)

type check struct {
	*validators.Check
	clock clock
}

// decodeWithOld returns the object and its old version, which is empty on create.
// A stored object is its own old version: it must be a state that may stay as it
// is, and the rules that compare a changed time with the clock find no change.
func decodeWithOld[T any](c check) (object, old *T, err error) {
	object, old = new(T), new(T)
	if err := c.Decode(object); err != nil {
		return nil, nil, err
	}
	switch c.Operation {
	case validators.Stored:
		old = object
	case validators.Update:
		err = c.DecodeOld(old)
	case validators.Create:
	}
	return object, old, err
}

// spares says whether a value goes unjudged because an update leaves it alone, as
// on the server. The other profiles judge it, and its findings are preexisting.
func (c check) spares(unchanged bool) bool {
	return unchanged && c.Operation == validators.Update && c.Profile == validators.Upstream
}

func (c check) writesStatus() bool {
	return c.SubResource == validators.StatusSubResource
}

// judgesSpec says whether the submitted spec is one that the server would hold.
func judgesSpec[T any](c check, spec, old T) bool {
	if !c.writesStatus() {
		return true
	}
	unchanged := same(spec, old)
	if !unchanged && !isEmpty(spec) {
		c.Forbidden(ignoredChangeRule, specPath, "is ignored in a write to the status subresource; leave it as it is")
	}
	return unchanged
}

// judgesStatus says whether the submitted status is one that the server would hold.
func judgesStatus[T any](c check, status, old T) bool {
	if c.Operation == validators.Stored || c.writesStatus() {
		return true
	}
	unchanged := same(status, old)
	if !unchanged && !isEmpty(status) && (c.Manifest || c.Operation == validators.Update) {
		c.Forbidden(ignoredChangeRule, statusPath, "is ignored in this write, and was not judged; set it through the status subresource")
	}
	return unchanged && !c.spares(unchanged)
}

// same compares times as instants, and takes a missing list for an empty one.
func same[T any](a, b T) bool {
	return equality.Semantic.DeepEqual(a, b)
}

func isEmpty[T any](value T) bool {
	var empty T
	return same(value, empty)
}
