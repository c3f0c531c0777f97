package check

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"path/filepath"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

// oldObjects pairs objects with their earlier state. Only an index is held in memory.
type oldObjects struct {
	paths, oldPaths []string
	texts           spool.Spool
	index           map[oldKey]oldObject
	paired          atomic.Bool
}

type oldKey struct {
	kind schema.GroupKind
	name string
	// scope is the namespace or, for an object with no name, its file's path in its folder.
	scope    string
	anyScope bool
}

type oldObject struct {
	offset, size int64
	digest       [sha256.Size]byte
	// isAmbiguous says that a different object has the same key.
	isAmbiguous bool
}

func newOldObjects(options Options) *oldObjects {
	return &oldObjects{paths: options.Paths, oldPaths: options.Old, index: map[oldKey]oldObject{}}
}

func (o *oldObjects) close() { _ = o.texts.Close() }

// keyOf fails for an object whose name is yet to be generated, which is always new.
func keyOf(d *input.Document, paths []string) (key oldKey, has bool) {
	key = oldKey{kind: d.GroupKind(), name: d.Name, scope: d.Namespace}
	if d.Name != "" {
		return key, true
	}
	for _, folder := range paths {
		if path, err := filepath.Rel(folder, d.File); err == nil && path != "." && filepath.IsLocal(path) {
			key.scope = path
			break
		}
	}
	return key, d.GenerateName == ""
}

func (key oldKey) inAnyScope() oldKey { return oldKey{kind: key.kind, name: key.name, anyScope: true} }

func (o *oldObjects) add(d *input.Document) (bool, error) {
	key, has := keyOf(d, o.oldPaths)
	if !has {
		return true, nil
	}
	added := oldObject{offset: o.texts.Size(), size: int64(len(d.JSON)), digest: sha256.Sum256(d.JSON)}
	for _, key := range []oldKey{key, key.inAnyScope()} {
		earlier, repeats := o.index[key]
		added.isAmbiguous = repeats && (earlier.isAmbiguous || earlier.digest != added.digest)
		o.index[key] = added
	}
	_, err := o.texts.Write(d.JSON)
	return true, err
}

// find returns nil if there is no old object. Manifests often leave the namespace to
// kubectl, so a missing scope matches any, unless another object matches exactly.
func (o *oldObjects) find(d *input.Document) (json.RawMessage, error) {
	key, has := keyOf(d, o.paths)
	old, found := o.index[key]
	if !found && key.scope == "" {
		old, found = o.index[key.inAnyScope()]
	} else if !found {
		old, found = o.index[oldKey{kind: key.kind, name: key.name}]
	}
	if !has || !found {
		return nil, nil
	}
	o.paired.Store(true)
	switch {
	case old.isAmbiguous && d.Name == "":
		return nil, errors.New("several different objects in --old have this kind and no name; give two folders with the same file names, or remove all but one")
	case old.isAmbiguous:
		return nil, errors.New("several different objects in --old have this kind and name; set metadata.namespace, or remove all but one")
	}
	text := make([]byte, old.size)
	if _, err := o.texts.Reader().ReadAt(text, old.offset); err != nil {
		return nil, err
	}
	return text, nil
}
