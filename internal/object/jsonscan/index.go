package jsonscan

import (
	"bytes"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Value is one value of an indexed document. The zero Value is none. Values are equal
// only when they are the same place in the same document.
type Value struct {
	index *index
	at    int32
}

type index struct {
	text []byte
	// spans has the values and member names in the order of the text.
	spans   []span
	digests []Digest
}

// span is a value's offsets in the text, and the first span that is not inside it.
type span struct{ start, end, next int32 }

// Index reads valid JSON once, so that any part can be reached without decoding the rest.
func Index(text []byte) Value {
	const bytesPerSpan = 12
	spans := make([]span, 0, min(len(text)/bytesPerSpan, 4096))
	var open []int
	for i := 0; i < len(text); i++ {
		start := i
		switch text[i] {
		case ',', ':', ' ', '\t', '\r', '\n':
			continue
		case '}', ']':
			closed := &spans[open[len(open)-1]]
			closed.end, closed.next, open = int32(i+1), int32(len(spans)), open[:len(open)-1]
			continue
		case '{', '[':
			open = append(open, len(spans))
		case '"':
			i = endOfString(text, i+1)
		default:
			for i+1 < len(text) && continuesLiteral(text[i+1]) {
				i++
			}
		}
		if len(spans) == cap(spans) {
			// Append alone would copy a long list five times over.
			spans = slices.Grow(spans, len(spans))
		}
		spans = append(spans, span{int32(start), int32(i + 1), int32(len(spans) + 1)})
	}
	return Value{index: &index{text: text, spans: spans}}
}

func continuesLiteral(c byte) bool { return c > ' ' && c != ',' && c != ']' && c != '}' }

// Raw is the value as it is written.
func (v Value) Raw() []byte {
	at := v.index.spans[v.at]
	return v.index.text[at.start:at.end]
}

// IsObject says whether the value is an object.
func (v Value) IsObject() bool { return v.startsWith('{') }

// IsList says whether the value is a list.
func (v Value) IsList() bool { return v.startsWith('[') }

// IsText says whether the value is a string.
func (v Value) IsText() bool { return v.startsWith('"') }

// IsNull says whether the value is null.
func (v Value) IsNull() bool { return v.startsWith('n') }

func (v Value) startsWith(c byte) bool { return v.index != nil && v.Raw()[0] == c }

// Text is the content of a string, and any other value as it is written. It must not be changed.
func (v Value) Text() []byte {
	raw := v.Raw()
	switch {
	case !v.IsText():
		return raw
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	// The only error left in valid JSON is for bad UTF-8, which has been replaced.
	text, _ := jsontext.AppendUnquote(nil, raw)
	return text
}

// Items are those of a list.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsList() {
			return
		}
		spans := v.index.spans
		for at := v.at + 1; at < spans[v.at].next; at = spans[at].next {
			if !yield(Value{v.index, at}) {
				return
			}
		}
	}
}

// Members are the names and values of an object, as they are written.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(name, value Value) bool) {
		if !v.IsObject() {
			return
		}
		spans := v.index.spans
		for at := v.at + 1; at < spans[v.at].next; at = spans[at+1].next {
			if !yield(Value{v.index, at}, Value{v.index, at + 1}) {
				return
			}
		}
	}
}

// Member is the last member of that name.
func (v Value) Member(name string) (member Value, found bool) {
	for candidate, value := range v.Members() {
		if string(candidate.Text()) == name {
			member, found = value, true
		}
	}
	return member, found
}
