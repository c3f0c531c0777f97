package gardener

import (
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

// Name judges an object's name and generateName. In a write of the status, only what every API server asks holds.
func Name(c *validators.Check, rule *validators.Rule, write validators.Metadata, name, prefix fields.Form) {
	if c.WritesStatus() {
		metadata.Name(c, rule, write, fields.PathSegment)
		metadata.AnyPrefix(c, rule, write)
		return
	}
	metadata.Name(c, rule, write, name)
	metadata.Prefix(c, rule, write, prefix)
}
