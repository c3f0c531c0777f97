package customresource

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"

	"github.com/fieldgate/fieldgate/validators"
)

// pruneAsStored is for an update of the metadata alone. Its other fields are those that the server
// reads, which the version that the object lies in has pruned, and that bears on what is ratcheted.
func (c *check) pruneAsStored(ctx context.Context) {
	if c.upgrade == nil || c.old == nil || c.spec.hasWebhook() || c.spec.PreserveUnknownFields {
		return
	}
	stored := c.upgrade.spec.storage()
	if stored == c.version.Name || c.spec.version(stored) == nil || len(c.upgrade.today.storedVersions) > 1 || !c.changesOnlyMetadata() {
		return
	}
	// The candidate's own verdict tells of a version that does not compile.
	if compiled, err := c.crd.schema(ctx, stored); err == nil {
		for _, fields := range []map[string]any{c.object.fields, c.old.fields} {
			pruning.Prune(fields, compiled.root.Structural, true)
			defaulting.Default(fields, c.schema.Structural)
		}
	}
}

func (c *check) changesOnlyMetadata() bool {
	fields := maps.Clone(c.object.fields)
	fields["metadata"] = c.old.fields["metadata"]
	return reflect.DeepEqual(fields, c.old.fields)
}

// bringsTransitionRule says whether a stored object will be held to a rule with oldSelf that today's CRD lacks.
func (c *check) bringsTransitionRule(rule *celRule, at trail) bool {
	if c.upgrade == nil || c.Operation != validators.Stored {
		return false
	}
	if r, err := rule.runnable(); err != nil || !r.usesOld {
		return false
	}
	today := cmp.Or(c.upgrade.schemaToday(c.version.Name), c.upgrade.schemaToday(c.Kind.Version)).at(at)
	return today == nil || !slices.ContainsFunc(today.rules, func(old *celRule) bool { return old.Rule == rule.Rule })
}
