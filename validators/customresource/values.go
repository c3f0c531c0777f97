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
func (c *check) values(found func(fault)) {
	var visit func(n *node, value any, at trail)
	visit = func(n *node, value any, at trail) {
		c.StopIfLate()
		if k := n.ownKeywords(); !k.plainlyAccept(value) {
			c.weighFaults(k.faults(value), value, at, found)
		}
		c.eachChild(n, value, at, visit)
	}
	if !c.WritesStatus() || c.Profile == validators.Strict {
		visit(c.schema, c.object.fields, newTrail())
		return
	}
	schema, step := c.schema.member("status")
	if status, isSet := c.object.fields["status"]; isSet && schema != nil {
		visit(schema, status, append(newTrail(), step))
	}
}

// weighFaults completes the faults of one value, whose trails start at that value.
func (c *check) weighFaults(faults []fault, value any, at trail, found func(fault)) {
	if len(faults) == 0 {
		return
	}
	top := 0
	if c.WritesStatus() && at.isInStatus() {
		top = 1
	}
	ratcheted, rounded := c.ratchets(at, top), c.rounded && anyWithin(value, isHugeInteger)
	for _, f := range faults {
		f.at, f.ratcheted, f.uncertain = append(at, f.at...), ratcheted, f.uncertain && rounded
		found(f)
	}
}
