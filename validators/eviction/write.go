package eviction

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var writeRules = []*validators.Rule{ruleIgnoredChange}

var ruleIgnoredChange = &validators.Rule{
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

func (c check) at(rule *validators.Rule, path *field.Path) fields.Field {
	return fields.At(c.Check, rule, path)
}

// ratchets says whether a value goes unjudged because an update leaves it alone, as
// on the server. The other profiles judge it, and its findings are preexisting.
func (c check) ratchets(unchanged bool) bool {
	return unchanged && c.Operation == validators.Update && c.Profile == validators.Upstream
}

// stopsAt says whether a new finding of the rule leaves unjudged what the server then
// leaves unjudged. The other profiles go on, and so does a review that exempts or waives the rule.
func (c check) stopsAt(rule *validators.Rule) bool {
	return c.Profile == validators.Upstream && c.Enforces(rule)
}

// judgesSpec says whether the submitted spec is one that the server would hold.
func judgesSpec[T any](c check, spec, old T) bool {
	if !c.WritesStatus() {
		return true
	}
	unchanged := fields.Same(spec, old)
	if !unchanged && !isEmpty(spec) {
		c.Forbidden(ruleIgnoredChange, specPath, "is ignored in a write to the status subresource; leave it as it is")
	}
	return unchanged
}

// judgesStatus says whether the submitted status is one that the server would hold.
func judgesStatus[T any](c check, status, old T) bool {
	if c.JudgesStatus() {
		return true
	}
	unchanged := fields.Same(status, old)
	if !unchanged && !isEmpty(status) && (c.Manifest || c.Operation == validators.Update) {
		c.Forbidden(ruleIgnoredChange, statusPath, "is ignored in this write, and was not judged; set it through the status subresource")
	}
	return unchanged && !c.ratchets(unchanged)
}

func isEmpty[T any](value T) bool {
	return fields.Same(value, *new(T))
}

func orEmpty[T any](value *T) *T {
	if value == nil {
		return new(T)
	}
	return value
}
