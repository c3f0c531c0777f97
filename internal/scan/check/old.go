package check

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/repository"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

// oldObjects pairs objects with their earlier state: first the one in a file of the same
// path, then any that is left over. Only an index is held in memory.
type oldObjects struct {
	paths, oldPaths []string
	inputs          *repository.Repository

	texts    spool.Spool
	all      []*oldObject
	byPath   oldIndex
	hasPath  map[string]bool
	leftOver func() oldIndex
	paired   atomic.Bool
}

type oldKey struct {
	kind schema.GroupKind
	name string
	// scope is the namespace or, for an object with no name, its file's path in its folder.
	scope    string
	anyScope bool
	path     string
}

type oldObject struct {
	key          oldKey
	offset, size int64
	digest       [sha256.Size]byte
}

// oldIndex holds nil for a key that different objects have.
type oldIndex map[oldKey]*oldObject

func (index oldIndex) put(path string, added *oldObject) {
	exact := added.key
	exact.path = path
	for _, key := range []oldKey{exact, {kind: exact.kind, name: exact.name, path: path, anyScope: true}} {
		if earlier, repeats := index[key]; !repeats {
			index[key] = added
		} else if earlier != nil && earlier.digest != added.digest {
			index[key] = nil
		}
	}
}

// find lets a missing scope match any, unless another object matches exactly, as
// manifests often leave the namespace to kubectl.
func (index oldIndex) find(path string, key oldKey) (old *oldObject, found bool) {
	key.path = path
	if old, found = index[key]; !found {
		old, found = index[oldKey{kind: key.kind, name: key.name, path: path, anyScope: key.scope == ""}]
	}
	return old, found
}

func newOldObjects(options Options) *oldObjects {
	o := &oldObjects{paths: options.Paths, oldPaths: options.Old, byPath: oldIndex{}, hasPath: map[string]bool{}}
	o.leftOver = sync.OnceValue(o.findLeftOver)
	return o
}

func (o *oldObjects) close() { _ = o.texts.Close() }

// pathsOf returns the paths that a file goes by: within the folder that was given, and
// with that folder's name. A file that was named has only its name.
func pathsOf(name string, folders []string) (paths []string, inFolder bool) {
	for _, folder := range folders {
		if path, err := filepath.Rel(folder, name); err == nil && path != "." && filepath.IsLocal(path) {
			return []string{path, filepath.Join(filepath.Base(folder), path)}, true
		}
	}
	return []string{filepath.Clean(name)}, false
}

// keyOf fails for an object whose name is yet to be generated, which is always new.
func keyOf(d *input.Document, folders []string) (key oldKey, paths []string, has bool) {
	key = oldKey{kind: d.GroupKind(), name: d.Name, scope: d.Namespace}
	name := d.File
	if d.Overlay != "" {
		name = repository.FileOfOverlay(d.Overlay)
	}
	paths, inFolder := pathsOf(name, folders)
	if d.Name == "" && inFolder {
		key.scope = paths[0]
	}
	return key, paths, d.Name != "" || d.GenerateName == ""
}

func (o *oldObjects) add(d *input.Document) (bool, error) {
	key, paths, has := keyOf(d, o.oldPaths)
	if !has {
		return true, nil
	}
	added := &oldObject{key, o.texts.Size(), int64(len(d.JSON)), sha256.Sum256(d.JSON)}
	o.all = append(o.all, added)
	for _, path := range paths {
		o.byPath.put(path, added)
		o.hasPath[path] = true
	}
	_, err := o.texts.Write(d.JSON)
	return true, err
}

func (o *oldObjects) findByPath(key oldKey, paths []string) (old *oldObject, found bool) {
	for _, path := range paths {
		old, isThere := o.byPath.find(path, key)
		if old != nil {
			return old, true
		}
		found = found || isThere
	}
	return nil, found
}

// findLeftOver leaves out the objects that are still in their files, so that a new
// cluster's object does not count as an update of another cluster's.
func (o *oldObjects) findLeftOver() oldIndex {
	stayed := map[*oldObject]bool{}
	hasOldFile := func(name string) bool {
		paths, _ := pathsOf(name, o.paths)
		return slices.ContainsFunc(paths, func(path string) bool { return o.hasPath[path] })
	}
	for d := range o.inputs.DocumentsIn(hasOldFile) {
		if key, paths, has := keyOf(d, o.paths); has && d.JSON != nil {
			old, _ := o.findByPath(key, paths)
			stayed[old] = true
		}
	}
	index := oldIndex{}
	for _, old := range o.all {
		if !stayed[old] {
			index.put("", old)
		}
	}
	return index
}

// find returns nil if there is no old object.
func (o *oldObjects) find(d *input.Document) (json.RawMessage, error) {
	key, paths, has := keyOf(d, o.paths)
	if !has || len(o.all) == 0 {
		return nil, nil
	}
	old, found := o.findByPath(key, paths)
	if !found {
		old, found = o.leftOver().find("", key)
	}
	if !found {
		return nil, nil
	}
	o.paired.Store(true)
	switch {
	case old == nil && d.Name == "":
		return nil, errors.New("several different objects in --old have this kind and no name; give two folders with the same file names, or remove all but one")
	case old == nil:
		return nil, errors.New("several different objects in --old have this kind and name; set metadata.namespace, give two folders with the same file names, or remove all but one")
	}
	text := make([]byte, old.size)
	if _, err := o.texts.Reader().ReadAt(text, old.offset); err != nil {
		return nil, err
	}
	return text, nil
}
