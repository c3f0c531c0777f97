package validators

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Write is an object as its server holds it when it validates it.
type Write[T any] struct {
	Object *T
	// Old is what the server held before, and nil on create. A stored object is its
	// own old self: no rule for new objects holds for it, and nothing in it has changed.
	Old *T
	Metadata
}

// Metadata is the prepared metadata of a write. It is zero for a type that has none.
type Metadata struct {
	// Meta and OldMeta point into the objects. OldMeta is nil on create.
	Meta, OldMeta *metav1.ObjectMeta
	// NameGenerated says that the name is a stand-in made from generateName.
	NameGenerated bool
	// NamespaceAssumed says that the namespace is a guess, as only the request would name it.
	NamespaceAssumed bool
	// OldIsManifest says that the old object of an update has no uid, so no server has completed it.
	OldIsManifest bool
}

// Prepare decodes the object and its old self, as [Check.Decode] does. If T embeds
// metav1.ObjectMeta, it fills that in as [Check.PrepareMetadata] does.
func Prepare[T any](c *Check) (Write[T], error) {
	w := Write[T]{Object: new(T)}
	if err := c.Decode(w.Object); err != nil {
		return w, err
	}
	switch c.Operation {
	case Create:
	case Stored:
		w.Old = w.Object
	case Update:
		w.Old = new(T)
		if err := c.DecodeOld(w.Old); err != nil {
			return w, err
		}
	}
	if meta := metadataOf(w.Object); meta != nil {
		declared, _ := c.member.Kinds.find(c.Kind)
		w.Metadata = c.PrepareMetadata(declared, meta, metadataOf(w.Old))
	}
	return w, nil
}

func metadataOf[T any](object *T) *metav1.ObjectMeta {
	accessor, has := any(object).(metav1.ObjectMetaAccessor)
	if !has || object == nil {
		return nil
	}
	meta, _ := accessor.GetObjectMeta().(*metav1.ObjectMeta)
	return meta
}

// Stand-ins for what a server makes up.
const (
	generatedSuffix = "x7k2q"
	// longestPrefix leaves room for the suffix in a DNS label.
	longestPrefix      = 63 - len(generatedSuffix)
	anyUID             = "00000000-0000-4000-8000-000000000000"
	anyResourceVersion = "1"
)

// PrepareMetadata does to metadata what every API server does between decoding and
// validating it. It is for validators that have no Go type; old is read only in an update.
func (c *Check) PrepareMetadata(kind Kind, meta, old *metav1.ObjectMeta) Metadata {
	prepared := Metadata{Meta: meta, NameGenerated: meta.Name == "" && meta.GenerateName != ""}
	switch c.Operation {
	case Create:
		meta.Generation, meta.DeletionTimestamp, meta.DeletionGracePeriodSeconds = 1, nil, nil
	case Stored:
		prepared.OldMeta = meta
	case Update:
		prepared.OldMeta, prepared.OldIsManifest = old, old.UID == ""
		if c.Manifest || !kind.NeedsResourceVersion || old.ResourceVersion == "" {
			meta.ResourceVersion = cmp.Or(meta.ResourceVersion, old.ResourceVersion, anyResourceVersion)
		}
		// To a server, a uid that the old object lacks is a changed one. In files it is only left out.
		if c.Manifest || c.Profile != Upstream {
			old.UID = cmp.Or(old.UID, meta.UID)
		}
		completeOld(old, meta)
		inheritFromOld(meta, old)
	}
	prepared.NamespaceAssumed = meta.Namespace == "" && !kind.ClusterScoped
	kind.settle(meta)
	if c.Operation == Update {
		kind.settle(old)
	}
	return prepared
}

// completeOld gives an old object from a file what its server would have filled in.
func completeOld(old, meta *metav1.ObjectMeta) {
	old.UID = cmp.Or(old.UID, anyUID)
	old.Namespace = cmp.Or(old.Namespace, meta.Namespace)
	old.Generation = max(old.Generation, 1)
	if old.Name == "" && old.GenerateName != "" {
		old.Name = meta.Name
	}
	if old.CreationTimestamp.IsZero() {
		old.CreationTimestamp = meta.CreationTimestamp
	}
}

// inheritFromOld keeps what an update cannot set, or may leave out.
func inheritFromOld(meta, old *metav1.ObjectMeta) {
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = old.Name
	}
	meta.Namespace = cmp.Or(meta.Namespace, old.Namespace)
	meta.UID = cmp.Or(meta.UID, old.UID)
	meta.Generation, meta.CreationTimestamp = old.Generation, old.CreationTimestamp
	meta.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, meta.DeletionTimestamp)
	meta.DeletionGracePeriodSeconds = cmp.Or(meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
}

// settle generates a name, and sets the namespace as the request's URL would.
func (k Kind) settle(meta *metav1.ObjectMeta) {
	// The server rewrites managedFields, whatever a client sends.
	meta.ManagedFields = nil
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), longestPrefix)] + generatedSuffix
	}
	if k.ClusterScoped {
		meta.Namespace = ""
	} else {
		meta.Namespace = cmp.Or(meta.Namespace, k.DefaultNamespace, metav1.NamespaceDefault)
	}
}

// WritesStatus says whether the review is of a write to the status subresource.
func (c *Check) WritesStatus() bool {
	return c.SubResource == StatusSubResource
}

// JudgesStatus is false for the writes in which a server ignores the status.
func (c *Check) JudgesStatus() bool {
	return c.WritesStatus() || c.Operation == Stored
}
