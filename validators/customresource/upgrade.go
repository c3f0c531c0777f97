package customresource

import (
	"context"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/version"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// upgrade is what the passes over one object share, when it is judged by a candidate in
// several versions. Without a webhook, the server converts an object by changing its
// apiVersion and pruning it.
type upgrade struct {
	ctx    context.Context
	object []byte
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
	// isSilent is for today's CRD, whose faults are not the candidate's doing.
	isSilent bool
}

func newUpgrade(ctx context.Context, c *validators.Check, today choice) *upgrade {
	const roomForFaults = 4 << 20
	u := &upgrade{ctx: ctx, object: c.Object, today: today, spec: &outline{}, kept: map[string]any{}, told: map[faultKey]bool{}, room: roomForFaults}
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
	if c.upgrade == nil || c.spec.hasWebhook() || c.spec.serves(c.Kind.Version) {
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

func (c *check) judgeInOtherVersions(ctx context.Context) error {
	if c.spec.hasWebhook() || c.SubResource != "" {
		return nil
	}
	successor, storage, storageToday := c.successor(), c.spec.storage(), c.upgrade.spec.storage()
	passes := []pass{
		{version: successor, replacesOwn: c.schema == nil},
		// No write is validated by a version that is not served.
		{version: storage, onlyPrunes: !c.spec.serves(storage)},
	}
	if c.Operation == validators.Stored && !c.upgrade.spec.hasWebhook() {
		// The server also prunes an object as it reads it, by the version that it lies in.
		passes = append(passes, pass{version: storageToday, onlyPrunes: true})
	}
	done := []string{c.Kind.Version}
	for _, p := range passes {
		if c.spec.version(p.version) == nil || slices.Contains(done, p.version) {
			continue
		}
		done = append(done, p.version)
		if p.version == storageToday && p.version != successor && !p.onlyPrunes {
			// If today's CRD cannot be used, every fault is the candidate's.
			_ = c.another(c.upgrade.today, c.upgrade.spec, pass{version: p.version, isSilent: true}).judgeAs(ctx, p.version)
		}
		if err := c.another(c.crd, c.spec, p).judgeAs(ctx, p.version); err != nil {
			return err
		}
	}
	if c.schema != nil {
		c.MatchListsBy(c.listKeys)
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
}

// isUntold says whether to report a fault: one that several versions have is told once.
func (c *check) isUntold(f fault) bool {
	u := c.upgrade
	if u == nil || u.room <= 0 {
		return !c.pass.isSilent
	}
	const bytesPerKey = 128
	key := faultKey{f.rule, f.kind, f.at.path().String(), f.entry, f.clause}
	wasTold := u.told[key]
	u.told[key], u.room = true, u.room-len(key.at)-bytesPerKey
	return c.pass.version == "" || !wasTold && !c.pass.isSilent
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
	view, role := c.Check, ""
	if c.pass.version != "" {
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
	today := c.upgrade.spec
	if (c.version.Storage || c.version.Name == today.storage()) && !today.hasWebhook() && !c.spec.hasWebhook() {
		return today.storage()
	}
	return c.Kind.Version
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
		_ = utiljson.Unmarshal(u.object, &value) // It was decoded before.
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
