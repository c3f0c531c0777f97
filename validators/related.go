package validators

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Need is a kind of object that a validator judges others by. The command loads
// such objects from files, or lists or watches them in a cluster.
type Need struct {
	// GroupVersionKind has the version to ask a cluster for. Files may hold any.
	schema.GroupVersionKind
	// Resource is the kind's name in URLs and roles, such as "configmaps".
	Resource string
	// Names, if any, are the only objects to load, and Namespace is where a cluster has them.
	Names     []string
	Namespace string
	// DefinesKinds says that each key is a KIND.GROUP that the validator then claims.
	DefinesKinds bool
	// Without ends the note "X was not loaded, so ...". Empty means that checks were left out.
	Without string
	// Export cuts an object down to what the validator reads, which must not be secret. Nil
	// keeps all but the metadata, of which the name, namespace and labels stay.
	Export func(object json.RawMessage) (json.RawMessage, error)

	read func(json.RawMessage) (Entry[any], error)
}

// Entry is what a validator makes of a related object, once, when it is loaded.
type Entry[T any] struct {
	// Key is what it is looked up by. Of two objects with one key, the later counts.
	Key string
	// Value is shared by concurrent reviews.
	Value T
	// Yields says that any other object with the key counts instead.
	Yields bool
	// Warnings go to the run's notes, or to the provider's log.
	Warnings []string
}

// Related looks up the objects of one need. List its Need in [Description.Needs].
type Related[T any] struct{ Need *Need }

// Relate declares a need, and how to read its objects. Read returns ErrSkip for an
// object that is not its concern. With any other error it should still give the key:
// the object's last good state then stays, and if it had none, the reviews that look
// it up are unchecked.
func Relate[T any](need Need, read func(object json.RawMessage) (Entry[T], error)) Related[T] {
	need.read = func(object json.RawMessage) (Entry[any], error) {
		entry, err := read(object)
		return Entry[any]{entry.Key, entry.Value, entry.Yields, entry.Warnings}, err
	}
	return Related[T]{&need}
}

// Read is for a [World], which keeps the value without knowing its type.
func (n *Need) Read(object json.RawMessage) (_ Entry[any], err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the validator panicked: %v", cause)
		}
	}()
	return n.read(object)
}

func (n *Need) wellFormed() error {
	switch {
	case n == nil || n.read == nil:
		return errors.New("a need must be made by Relate")
	case n.Kind == "" || n.Version == "" || n.Resource == "":
		return fmt.Errorf("the need for %q lacks its kind, version or resource", n.GroupVersionKind)
	case n.GroupKind() == schema.GroupKind{Kind: "Secret"} || n.Group == "" && n.Resource == "secrets":
		return errors.New("a validator cannot look up Secrets")
	}
	return nil
}

// Presence is the answer to a lookup.
type Presence int

// The answers to a lookup.
const (
	// NotLoaded says that the object may well exist. Leave out the checks that need
	// it, and report nothing: the run's notes say so once.
	NotLoaded Presence = iota
	// Absent says that the cluster has no such object.
	Absent
	Found
)

// World holds related objects. It is safe for concurrent use.
type World interface {
	// Find returns the value that the need read from the object with this key. An
	// error says that the object is there and cannot be used.
	Find(need *Need, key string) (any, Presence, error)
}

// In returns a set whose validators look objects up in today's world. Candidates are the
// objects that a planned change brings, for reviews that are Planned. Either may be nil.
func (s *Set) In(today, candidates World) *Set {
	in := *s
	in.worlds = worlds{today: today, candidates: candidates}
	return &in
}

type worlds struct{ today, candidates World }

// define says whether a related object defines the kind for the validator.
func (w worlds) define(kind schema.GroupKind, needs []*Need) bool {
	return slices.ContainsFunc(needs, func(need *Need) bool {
		return need.DefinesKinds && (find(w.today, need, kind.String()).presence == Found ||
			find(w.candidates, need, kind.String()).presence == Found)
	})
}

// Lookup returns an object as it is today or, in a Planned review, as it will be.
// However often a review asks, it sees one state of each object.
func (r Related[T]) Lookup(c *Check, key string) (T, Presence) {
	if c.Planned {
		if value, presence := r.Candidate(c, key); presence == Found {
			return value, Found
		}
	}
	return r.Today(c, key)
}

// Today is Lookup without the planned change.
func (r Related[T]) Today(c *Check, key string) (T, Presence) {
	return lookUp[T](c, c.pins.worlds.today, question{need: r.Need, key: key})
}

// Keys lists today's objects, in order. It finds none unless the World has the method
// Keys(*Need) []string.
func (r Related[T]) Keys(c *Check) []string {
	world, lists := c.pins.worlds.today.(interface{ Keys(*Need) []string })
	if !lists {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(world.Keys(r.Need))))
}

// Candidate is Lookup in the planned change alone. Absent says that the change leaves
// the object as it is, and NotLoaded that it has no object of this kind at all.
func (r Related[T]) Candidate(c *Check, key string) (T, Presence) {
	return lookUp[T](c, c.pins.worlds.candidates, question{need: r.Need, key: key, candidate: true})
}
