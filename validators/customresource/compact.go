package customresource

import (
	"bytes"
	"compress/flate"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// compacted is a CRD's spec as JSON without spaces and descriptions, which are most
// of its size.
type compacted []byte

func (c *compacted) UnmarshalJSON(spec []byte) error {
	in := jsontext.NewDecoder(bytes.NewBuffer(spec), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var err error
	*c, err = appendCompacted(nil, in, false)
	return err
}

// appendCompacted copies one value. Within data, "description" is a key like any other.
func appendCompacted(out []byte, in *jsontext.Decoder, isData bool) ([]byte, error) {
	opening := in.PeekKind()
	if opening != '{' && opening != '[' {
		scalar, err := in.ReadValue()
		return append(out, scalar...), err
	}
	closing := jsontext.Kind(']')
	if opening == '{' {
		closing = '}'
	}
	out = append(out, byte(opening))
	start := len(out)
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != closing {
		before := len(out)
		if before > start {
			out = append(out, ',')
		}
		var name jsontext.Value
		if opening == '{' {
			if name, err = in.ReadValue(); err != nil {
				break
			}
			out = append(append(out, name...), ':')
		}
		holdsData := isData || string(name) == `"default"` || string(name) == `"enum"`
		if !isData && string(name) == `"description"` && in.PeekKind() == '"' {
			out, err = out[:before], in.SkipValue()
		} else {
			out, err = appendCompacted(out, in, holdsData)
		}
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	return append(out, byte(closing)), err
}

// packed is text that is compressed if it is large.
type packed struct {
	content []byte
	size    int
}

// smallestCompressed spares a command that reads a few small CRDs the compressor's start-up.
const smallestCompressed = 32 << 10

var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // Only an unknown level fails.
	return compressor
}}

func pack(text []byte) packed {
	if len(text) < smallestCompressed {
		return packed{content: bytes.Clone(text), size: len(text)}
	}
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	var out bytes.Buffer
	compressor.Reset(&out)
	// Writing to memory cannot fail.
	_, _ = compressor.Write(text)
	_ = compressor.Close()
	return packed{content: bytes.Clone(out.Bytes()), size: len(text)}
}

func (p packed) unpack() ([]byte, error) {
	if p.size < smallestCompressed {
		return p.content, nil
	}
	text := make([]byte, p.size)
	_, err := io.ReadFull(flate.NewReader(bytes.NewReader(p.content)), text)
	return text, err
}
