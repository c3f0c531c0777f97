package check

import (
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

// oldObjects pairs objects with their earlier state. Only an index is held in memory.
type oldObjects struct {
	texts  spool.Spool
	index  map[kindAndName][]oldObject
	paired atomic.Bool
}

type kindAndName struct {
	kind schema.GroupKind
	name string
}

type oldObject struct {
	namespace    string
	offset, size int64
}

func newOldObjects() *oldObjects {
	return &oldObjects{index: map[kindAndName][]oldObject{}}
}

func (o *oldObjects) close() { _ = o.texts.Close() }

func (o *oldObjects) add(d *input.Document) (bool, error) {
	key := kindAndName{d.GroupKind(), d.Name}
	o.index[key] = append(o.index[key], oldObject{d.Namespace, o.texts.Size(), int64(len(d.JSON))})
	_, err := o.texts.Write(d.JSON)
	return true, err
}

// find returns nil if there is no old object. Manifests often leave the namespace
// to kubectl, so a missing one matches any, unless another object matches exactly.
func (o *oldObjects) find(d *input.Document) (json.RawMessage, error) {
	if d.Name == "" {
		return nil, nil
	}
	var exact, loose []oldObject
	for _, old := range o.index[kindAndName{d.GroupKind(), d.Name}] {
		if old.namespace == d.Namespace {
			exact = append(exact, old)
		} else if old.namespace == "" || d.Namespace == "" {
			loose = append(loose, old)
		}
	}
	if len(exact) == 0 {
		exact = loose
	}

	var found json.RawMessage
	for _, old := range exact {
		o.paired.Store(true)
		text := make([]byte, old.size)
		if _, err := o.texts.Reader().ReadAt(text, old.offset); err != nil {
			return nil, err
		}
		if found != nil && !slices.Equal(found, text) {
			return nil, errors.New("several different objects in --old have this kind and name; set metadata.namespace, or remove all but one")
		}
		found = text
	}
	return found, nil
}
