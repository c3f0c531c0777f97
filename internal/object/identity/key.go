package identity

import (
	"encoding/binary"
	"regexp"
	"strings"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// usualKeys identify the items of Kubernetes lists, in order of preference.
var usualKeys = []string{"name", "key", "type", "id", "mountPath", "tag"}

// itemKey is empty for an item that has no key.
func (c *container) itemKey(index int) string {
	key, known := c.itemKeys[index]
	if !known {
		key = keyOf(c.items[index], c.listKeys)
		c.itemKeys[index] = key
	}
	return key
}

func keyOf(item jsonscan.Value, declared []string) string {
	var key []byte
	for _, name := range declared {
		key = appendKey(append(key, ','), item, name)
	}
	for i := 0; i < len(usualKeys) && len(key) == 0; i++ {
		key = appendKey(key, item, usualKeys[i])
	}
	return string(key)
}

// appendKey leaves out maps and lists: they name nothing, and may hold secrets.
func appendKey(key []byte, item jsonscan.Value, name string) []byte {
	value, has := item.Member(name)
	if !has || value.IsObject() || value.IsList() || value.IsNull() {
		return key
	}
	digest := value.Digest()
	return append(append(key, name...), digest[:]...)
}

var listIndex = regexp.MustCompile(`\[[0-9]+\]`)

// AppendKeyedPath appends a form of the path that has each item's key, if any, for its
// index. It is made of names and keys alone, and is not for people to read.
func (o *Object) AppendKeyedPath(out []byte, path string) []byte {
	steps, place := o.follow(path)
	for _, s := range steps {
		if s.IsIndex {
			key := s.from.itemKey(s.Index)
			out = append(binary.AppendUvarint(append(out, '.'), uint64(len(key))), key...)
		} else {
			out = appendName(out, s.Key)
		}
	}
	if strings.Contains(place.missing, "[") {
		place.missing = listIndex.ReplaceAllLiteralString(place.missing, "[\x00")
	}
	if place.missing != "" {
		out = appendName(out, place.missing)
	}
	return out
}

// appendName writes a field the same way whether or not it exists.
func appendName(out []byte, name string) []byte {
	if inner, bracketed := strings.CutPrefix(name, "["); bracketed {
		name = inner
	}
	out = append(out, '.')
	for i := range len(name) {
		switch name[i] {
		case ']':
		case '[':
			out = append(out, '.')
		default:
			out = append(out, name[i])
		}
	}
	return out
}

// Rank orders paths that have the same keyed form by what their items hold, so that the
// order of the lists plays no part. It must not be shown.
func (o *Object) Rank(path string) string {
	var rank []byte
	steps, _ := o.follow(path)
	for _, s := range steps {
		if s.IsIndex {
			digest := s.to.Digest()
			rank = append(rank, digest[:]...)
		}
	}
	return string(rank)
}
