package jsonscan

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
)

// Digest is the same for equal values, however they are spelt and their members ordered.
// It can be a hash of a secret, so it must not be shown.
type Digest [16]byte

// Digest reads each part of a document once, however often it is called.
func (v Value) Digest() Digest {
	if v.index.digests == nil {
		v.index.digests = make([]Digest, len(v.index.spans))
	}
	digest := &v.index.digests[v.at]
	if *digest != (Digest{}) {
		return *digest
	}
	var room [64]byte
	content := v.appendContent(room[:0])
	if len(content) < len(digest) {
		// Most values are short enough to stand for themselves.
		digest[0] = byte(copy(digest[1:], content))
	} else {
		sum := sha256.Sum256(content)
		copy(digest[:], sum[:])
	}
	return *digest
}

func (v Value) appendContent(content []byte) []byte {
	switch raw := v.Raw(); {
	case v.IsText():
		return append(append(content, '"'), v.Text()...)
	case v.IsList():
		content = append(content, '[')
		for item := range v.Items() {
			digest := item.Digest()
			content = append(content, digest[:]...)
		}
		return content
	case v.IsObject():
		return v.appendMembers(append(content, '{'))
	case raw[0] <= '9' && bytes.ContainsAny(raw, ".eE"):
		number, _ := strconv.ParseFloat(string(raw), 64)
		return strconv.AppendFloat(content, number, 'g', -1, 64)
	default:
		return append(content, raw...)
	}
}

func (v Value) appendMembers(content []byte) []byte {
	type member struct {
		name  []byte
		value Value
	}
	var room [8]member
	members := room[:0]
	for name, value := range v.Members() {
		members = append(members, member{name.Text(), value})
	}
	slices.SortFunc(members, func(a, b member) int { return bytes.Compare(a.name, b.name) })
	for _, m := range members {
		digest := m.value.Digest()
		content = append(append(binary.AppendUvarint(content, uint64(len(m.name))), m.name...), digest[:]...)
	}
	return content
}
