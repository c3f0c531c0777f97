package customresource

import (
	"context"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/version"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// upgrade is what the passes over one object share, when it is judged by a candidate in
// several versions. Without a webhook, the server converts an object by changing its
// apiVersion and pruning it.
type upgrade struct {
	ctx    context.Context
	review *validators.Check
	today  choice
	// spec is today's, and empty if no usable CRD is installed.
	spec *outline
	// kept is the object as each of today's versions prunes it.
	kept map[string]any

	// told has the faults of earlier passes, for as long as there is room.
	told map[faultKey]bool
	room int
}

// pass is one judgement of the object. It is zero for that in the object's own version.
type pass struct {
	version    string
	onlyPrunes bool
	// replacesOwn says that there was no pass in the object's own version.
	replacesOwn bool
	// isInUse says that the object is written in this version today, so the faults that it
	// has there already are not the candidate's doing. A silent pass by today's CRD finds them.
	isInUse, isSilent bool
	// role says in a message why the version matters.
	role string
}

func newUpgrade(ctx context.Context, c *validators.Check, today choice) *upgrade {
	const roomForFaults = 4 << 20
	u := &upgrade{ctx: ctx, review: c, today: today, spec: &outline{}, kept: map[string]any{}, told: map[faultKey]bool{}, room: roomForFaults}
	if today.definition != nil {
		if spec, err := today.outline(); err == nil {
			u.spec = spec
		}
	}
	return u
}

// successor is the version that takes over from one that a candidate does not serve.
// It is empty if the object cannot be judged in any.
func (c *check) successor() (name string) {
	if c.upgrade == nil || c.SubResource != "" || c.spec.hasWebhook() || c.spec.serves(c.Kind.Version) {
		return ""
	}
	if c.spec.serves(c.spec.storage()) {
		return c.spec.storage()
	}
	for _, v := range c.spec.Versions {
		if v.Served && (name == "" || version.CompareKubeAwareVersionStrings(v.Name, name) > 0) {
			name = v.Name
		}
	}
	return name
}

// otherPasses lists the versions that bear on the object after the change. Of two passes
// in one version, the first counts.
func (c *check) otherPasses(writers []writer) []pass {
	today, storage := c.upgrade.spec, c.spec.storage()
	passes := []pass{
		{version: c.successor(), replacesOwn: true},
		// No write is validated by a version that is not served.
		{version: storage, onlyPrunes: !c.spec.serves(storage), isInUse: storage == today.storage()},
	}
	if today.hasWebhook() || c.upgrade.today.definition == nil {
		return passes
	}
	for _, w := range writers {
		if version := w.version(c.Kind.Group); today.serves(version) && c.spec.serves(version) {
			passes = append(passes, pass{version: version, isInUse: true, role: ", in which a client writes this object,"})
		}
	}
	if c.Operation == validators.Stored {
		// The server also prunes an object as it reads it, by the version that it lies in.
		passes = append(passes, pass{version: today.storage(), onlyPrunes: true, role: ", in which this object is stored,"})
		for _, version := range c.upgrade.today.storedVersions {
			passes = append(passes, pass{version: version, onlyPrunes: true, role: ", in which this object may lie until a storage version migration,"})
		}
	}
	return passes
}

func (c *check) judgeInOtherVersions(ctx context.Context, writers []writer) error {
	if c.spec.hasWebhook() || c.SubResource != "" {
		return nil
	}
	// first is the pass by whose schema list items are known.
	first, done := c, map[string]bool{c.Kind.Version: c.schema != nil}
	for _, p := range c.otherPasses(writers) {
		if c.spec.version(p.version) == nil || done[p.version] {
			continue
		}
		done[p.version] = true
		if p.isInUse && !p.onlyPrunes {
			// If today's CRD cannot be used, every fault is the candidate's.
			_ = c.another(c.upgrade.today, c.upgrade.spec, pass{version: p.version, isSilent: true}).judgeAs(ctx, p.version)
		}
		other := c.another(c.crd, c.spec, p)
		if err := other.judgeAs(ctx, p.version); err != nil {
			return err
		}
		if first.schema == nil {
			first = other
		}
	}
	if first.schema != nil {
		c.MatchListsBy(first.listKeys)
	}
	return nil
}

func (c *check) another(crd choice, spec *outline, p pass) *check {
	return &check{Check: c.Check, crd: crd, spec: spec, upgrade: c.upgrade, pass: p}
}

func (c *check) apiVersion(version string) string {
	return schema.GroupVersion{Group: c.Kind.Group, Version: version}.String()
}

type faultKey struct {
	rule              *validators.Rule
	kind              field.ErrorType
	at, entry, clause string
	// excusedIn is the version of a silent pass.
	excusedIn string
}

// isUntold says whether to report a fault: one that several versions have is told once.
func (c *check) isUntold(f fault) bool {
	u := c.upgrade
	if u == nil || u.room <= 0 {
		return !c.pass.isSilent
	}
	const bytesPerKey = 128
	key := faultKey{rule: f.rule, kind: f.kind, at: f.at.path().String(), entry: f.entry, clause: f.clause}
	excused := key
	excused.excusedIn, u.room = c.pass.version, u.room-len(key.at)-bytesPerKey
	switch {
	case c.pass.isSilent:
		u.told[excused] = true
		return false
	case c.pass.version != "" && (u.told[key] || u.told[excused]):
		return false
	}
	u.told[key] = true
	return true
}

// pruned reports a field that this pass's version does not have.
func (r *reader) pruned(at trail, in *suggest.Place) {
	switch {
	case r.pass.isSilent:
	case r.upgrade != nil && r.upgrade.keepsToday(r.versionToCompare(), at):
		r.lost(at)
	case r.pass.version == "" || r.pass.replacesOwn:
		r.unknown(at.path(), at[len(at)-1].key, in)
	}
}

func (c *check) lost(at trail) {
	if !c.isUntold(fault{at: at}) {
		return
	}
	view, role := c.Check, c.pass.role
	if c.version.Name != c.Kind.Version {
		view = c.InVersion(c.apiVersion(c.pass.version))
	}
	if c.version.Storage && len(c.spec.Versions) > 1 {
		role = ", the storage version,"
	}
	view.LostField(at.path(), "%s%s has no such field in the candidate CRD: the API server prunes it, which is data loss; "+
		"move the value first, or add the field to the schema", c.version.Name, role)
}

// versionToCompare is the version of today's CRD that a field must have been in, to be
// lost in this pass. What is stored today is what today's storage version keeps.
func (c *check) versionToCompare() string {
	switch today := c.upgrade.spec; {
	case today.hasWebhook() || c.spec.hasWebhook():
		return c.Kind.Version
	case c.version.Storage:
		return today.storage()
	case c.pass.replacesOwn && c.version.Name != today.storage():
		return c.Kind.Version
	default:
		return c.version.Name
	}
}

// schemaToday is nil if the version is new, or does not compile.
func (u *upgrade) schemaToday(version string) *node {
	if u.spec.version(version) == nil {
		return nil
	}
	compiled, err := u.today.schema(u.ctx, version)
	if err != nil {
		return nil
	}
	return compiled.root
}

// keepsToday says whether a field of the object outlasts pruning by one of today's
// versions. In doubt it does.
func (u *upgrade) keepsToday(version string, at trail) bool {
	value, known := u.kept[version]
	if !known {
		value, _ = jsonscan.Tree(u.review.Object, u.review.StopIfLate) // It was decoded before.
		if schema := u.schemaToday(version); schema != nil && !u.spec.PreserveUnknownFields {
			pruning.Prune(value, schema.Structural, true)
		}
		u.kept[version] = value
	}
	for _, s := range at {
		if items, isList := value.([]any); isList {
			value = items[s.index]
		} else if members, _ := value.(map[string]any); members[s.key] != nil {
			value = members[s.key]
		} else {
			return false
		}
	}
	return true
}
