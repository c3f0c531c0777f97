// Package world holds the objects that others are judged by. Files, a listing of a
// cluster and watches all feed it.
package world

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/world/index"
	"github.com/fieldgate/fieldgate/validators"
)

// World has what the validators of one set need. It is safe for concurrent use.
type World struct {
	set   *validators.Set
	needs []*validators.Need
	// Objects from files count in place of the cluster's.
	files, cluster layer
	// The candidates that were delivered to a server count in place of those in its files.
	candidates, delivered atomic.Pointer[layer]
	// candidateFiles stay open for Candidates.
	candidateFiles []*input.Files
	notes          notes
}

// New returns a world in which nothing is loaded.
func New(set *validators.Set) *World {
	w := &World{}
	for _, d := range set.Describe() {
		for _, need := range d.Needs {
			if !slices.Contains(w.needs, need) {
				w.needs = append(w.needs, need)
			}
		}
	}
	w.files, w.cluster = w.newLayer(), w.newLayer()
	w.set = set.In(today{w}, planned{w})
	return w
}

// Set returns the validators, which look objects up in this world.
func (w *World) Set() *validators.Set { return w.set }

// Cluster returns the store for a cluster's objects of one need.
func (w *World) Cluster(need *validators.Need) *Store { return w.cluster[need] }

// HasCandidate says whether the planned change has an object with this key.
func (w *World) HasCandidate(need *validators.Need, key string) bool {
	_, presence, _ := planned{w}.Find(need, key)
	return presence == validators.Found
}

// layer has the objects from one source.
type layer map[*validators.Need]*Store

func (w *World) newLayer() layer {
	l := layer{}
	for _, need := range w.needs {
		l[need] = &Store{need: need}
	}
	return l
}

type today struct{ *World }

func (w today) Find(need *validators.Need, key string) (any, validators.Presence, error) {
	for _, source := range []layer{w.files, w.cluster} {
		if held, found := source[need].objects.Find(key); found {
			return held.value, validators.Found, held.err
		}
	}
	presence := validators.NotLoaded
	if w.cluster[need].complete.Load() != nil {
		presence = validators.Absent
	}
	w.notes.missed(need, key, presence)
	return nil, presence, nil
}

func (w today) Keys(need *validators.Need) []string {
	return append(w.files[need].objects.Keys(), w.cluster[need].objects.Keys()...)
}

type planned struct{ *World }

func (w planned) Find(need *validators.Need, key string) (any, validators.Presence, error) {
	presence := validators.NotLoaded
	for _, source := range []*layer{w.delivered.Load(), w.candidates.Load()} {
		if source == nil || (*source)[need].objects.Len() == 0 {
			continue
		}
		if held, found := (*source)[need].objects.Find(key); found {
			return held.value, validators.Found, held.err
		}
		presence = validators.Absent
	}
	return nil, presence, nil
}

// Deliver swaps all delivered candidates at once, unless one of them cannot be used.
func (w *World) Deliver(documents []*input.Document) error {
	delivered := w.newLayer()
	for _, d := range documents {
		if _, err := w.put(delivered, d); err != nil {
			return err
		}
	}
	w.delivered.Store(&delivered)
	return nil
}

// Export cuts an object down as the need for its kind does, if that has a way of its own.
func (w *World) Export(d *input.Document) (json.RawMessage, error) {
	for _, need := range w.needs {
		if need.GroupKind() == d.GroupKind() && need.Export != nil {
			return need.Export(d.JSON)
		}
	}
	return d.JSON, nil
}

// CountCandidates counts the candidates of a kind from files, and those that were delivered.
func (w *World) CountCandidates(kind schema.GroupKind) (inFiles, delivered int) {
	count := func(source *layer) (most int) {
		for _, need := range w.needs {
			if source != nil && need.GroupKind() == kind {
				most = max(most, (*source)[need].objects.Len())
			}
		}
		return most
	}
	return count(w.candidates.Load()), count(w.delivered.Load())
}

// Store has the objects of one need from one source, each as its validator read it.
type Store struct {
	need    *validators.Need
	objects index.Index[state]
	// complete is set once the store has all that the cluster has in a namespace, or in "".
	complete atomic.Pointer[string]
}

type state struct {
	value any
	// err says why an object that never had a good state cannot be used.
	err error
}

// Put reads an object. After an error its last good state stays. The error is
// validators.ErrSkip if the object is not the validator's concern.
func (s *Store) Put(namespace, name string, object json.RawMessage) (validators.Entry[any], error) {
	entry, err := s.need.Read(object)
	name = path.Join(namespace, cmp.Or(name, entry.Key))
	switch last, had := s.objects.Named(name); {
	case errors.Is(err, validators.ErrSkip):
		s.objects.Delete(name)
	case err == nil, entry.Key != "" && (!had || last.err != nil):
		s.objects.Put(index.Item[state]{Name: name, Key: entry.Key, Value: state{entry.Value, err}, Yields: entry.Yields})
	}
	return entry, err
}

// Delete removes an object, if it is there.
func (s *Store) Delete(namespace, name string) { s.objects.Delete(path.Join(namespace, name)) }

// Complete says that the store has all of a cluster's objects, so that any other is
// absent. The namespace is the one that was read, if not all were.
func (s *Store) Complete(namespace string) { s.complete.Store(&namespace) }
