package customresource

import (
	"github.com/fieldgate/fieldgate/validators"
)

var ruleSchema = &validators.Rule{
	ID:      "customresource/schema",
	Summary: "Every value meets the CRD's OpenAPI schema.",
	Why: "Defaults are applied first. The API server lets an update keep a faulty value that it does not change; " +
		"that is a warning, and an error only under the strict profile.",
	Refuses: []validators.Example{
		{Change: "spec.storage: null", Field: "spec.storage"},
		{Change: "spec.storage: Tape", Field: "spec.storage"},
		{Change: "spec.retentionHours: 8760", Field: "spec.retentionHours"},
		{Change: "spec.consumers[0].group: Billing", Field: "spec.consumers[0].group"},
		{As: validators.AsStored, Change: "status.phase: Done", Field: "status.phase"},
	},
	Accepts: []validators.Example{
		{Change: "spec.retentionHours: 720"},
		{Change: "status.phase: Done"},
	},
}

// values holds the object to the schema. A status update answers only for the
// status, except under the strict profile.
func (c *check) values() {
	if !c.isStatusUpdate() || c.Profile == validators.Strict {
		c.value(c.schema, c.object.fields, newTrail())
		return
	}
	schema, step := c.schema.member("status")
	if status, isSet := c.object.fields["status"]; isSet && schema != nil {
		c.value(schema, status, append(newTrail(), step))
	}
}

func (c *check) value(n *node, value any, at trail) {
	if k := n.ownKeywords(); !k.plainlyAccept(value) {
		for _, f := range k.faults(value, at) {
			f.ratcheted = c.old != nil && c.unchanged(ratchetedAt(at, c.topDepth(at)))
			f.uncertain = f.uncertain && c.rounded.within(at)
			c.add(f)
		}
	}
	n.eachChild(value, at, c.value)
}

// topDepth is the length of the trail to the value that the server validates.
func (c *check) topDepth(at trail) int {
	if c.isStatusUpdate() && len(at) > 0 && at[0].key == "status" {
		return 1
	}
	return 0
}

// ratchetedAt is the place that must be unchanged for a fault to be forgiven. For a
// kind or apiVersion at the top of what the server validates, that is the top itself.
func ratchetedAt(at trail, top int) trail {
	if len(at) > top && (at[top].key == "kind" || at[top].key == "apiVersion") {
		return at[:top]
	}
	return at
}
