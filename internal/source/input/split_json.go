package input

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

var (
	jsonStart = regexp.MustCompile(`^\s*(\{\s*("|\}|$)|\[)`)
	// Repeated keys are reported when the document is parsed, with both their lines.
	tolerantJSON = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	errFound     = errors.New("found")
)

func startsJSON(line []byte) bool {
	return bytes.ContainsAny(line, "{[") && jsonStart.Match(line)
}

// splitJSON emits each of a sequence of JSON values.
func (s *splitter) splitJSON(rest span) error {
	values := s.newJSONScanner(rest)
	for {
		value, items, err := values.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
			err = s.emitJSON(value, items)
		case values.StackDepth() > yamljson.MaxDepth:
			// Starting again on each line that was just read would take the square of their number.
			value.end = rest.end
			return s.emit(value, Chunk{})
		default:
			// What is not JSON is read as YAML, whose parser says what is wrong with it.
			value.end = rest.end
			if rest, err = s.nextJSONLine(value); err == nil {
				value.end = rest.start
				err = s.emit(value, Chunk{})
				values = s.newJSONScanner(rest)
			}
		}
		if err != nil {
			return err
		}
	}
}

// nextJSONLine returns the part of a span from the first later line that opens an object.
func (s *splitter) nextJSONLine(within span) (span, error) {
	rest := span{start: within.end, end: within.end}
	err := s.eachLine(within, func(line span, head []byte) error {
		if line.start == within.start || head[0] != '{' || !startsJSON(head) {
			return nil
		}
		rest.start, rest.line = line.start, line.line
		return errFound
	})
	if errors.Is(err, errFound) {
		return rest, nil
	}
	return rest, err
}

func (s *splitter) emitJSON(value, items span) error {
	if value.size() <= longListBytes {
		return s.emit(value, Chunk{isJSON: true})
	}
	of, isList := s.listAround(value, items, true)
	if !isList {
		return s.emit(value, Chunk{isJSON: true})
	}
	scanner := s.newJSONScanner(items)
	if _, err := scanner.ReadToken(); err != nil {
		return err
	}
	for scanner.PeekKind() != ']' {
		item, err := scanner.skip()
		if err == nil {
			err = s.emit(item, Chunk{isJSON: true, itemOf: &of})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// jsonScanner finds the spans of JSON values.
type jsonScanner struct {
	*jsontext.Decoder
	within span
	lines  *lineCounter
}

func (s *splitter) newJSONScanner(within span) *jsonScanner {
	lines := &lineCounter{Reader: s.section(within)}
	return &jsonScanner{jsontext.NewDecoder(lines, tolerantJSON...), within, lines}
}

// here is the empty span at the start of the next value.
func (j *jsonScanner) here() span {
	j.PeekKind()
	unread := j.UnreadBuffer()
	value := bytes.TrimLeft(unread, blanks+",:")
	start := j.offset() + int64(len(unread)-len(value))
	return span{start, start, j.within.line + j.lines.count - bytes.Count(value, []byte("\n"))}
}

func (j *jsonScanner) offset() int64 { return j.within.start + j.InputOffset() }

func (j *jsonScanner) skip() (span, error) {
	value := j.here()
	err := j.SkipValue()
	value.end = j.offset()
	return value, err
}

// next finds a top-level value and its items: those of a list object, or its own.
func (j *jsonScanner) next() (value, items span, err error) {
	if kind := j.PeekKind(); kind != '{' {
		if value, err = j.skip(); kind == '[' {
			items = value
		}
		return value, items, err
	}
	value = j.here()
	_, err = j.ReadToken()
	for err == nil && j.StackDepth() > 0 {
		var name jsontext.Token
		switch name, err = j.ReadToken(); {
		case err != nil || name.Kind() == '}':
		case name.String() == "items" && j.PeekKind() == '[':
			items, err = j.skip()
		default:
			err = j.SkipValue()
		}
	}
	value.end = j.offset()
	return value, items, err
}

type lineCounter struct {
	io.Reader
	count int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += bytes.Count(p[:n], []byte("\n"))
	return n, err
}
