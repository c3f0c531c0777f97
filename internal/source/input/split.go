package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

const (
	// A list of more than longListBytes is read an item at a time.
	longListBytes = 256 << 10
	// lineHeadBytes is how much of each line the splitter sees.
	lineHeadBytes = 4 << 10
	blanks        = " \t\r\n"
)

var (
	byteOrderMark = []byte("\ufeff")
	errStopped    = errors.New("no more chunks are wanted")
	helmSource    = regexp.MustCompile(`^# Source: (\w[^\s:]*/(?:templates|crds)/[^\r\n]*\S)\s*$`)
)

// Chunks cuts the files into documents, and long lists into their items.
func (f *Files) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		for _, file := range f.All {
			for chunk := range file.Chunks() {
				if !yield(chunk) {
					return
				}
			}
		}
	}
}

// Chunks is Files.Chunks for one file.
func (f *File) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		err := f.Read(func(text *io.SectionReader) error {
			return (&splitter{file: f.Name, text: text, yield: yield}).splitStream()
		})
		if err == nil || errors.Is(err, errStopped) {
			return
		}
		if !errors.Is(err, spool.ErrTemporary) {
			err = fmt.Errorf("cannot be read: %w", WithoutPath(err))
		}
		yield(Chunk{file: f.Name, fault: err})
	}
}

// span is a part of a file, and the line on which it starts.
type span struct {
	start, end int64
	line       int
}

func (s span) size() int64 { return s.end - s.start }

// splitter finds where the documents of one file begin and end. It holds none of
// the text, so that no file is too large for it.
type splitter struct {
	file  string
	text  *io.SectionReader
	yield func(Chunk) bool
	// template is what Helm's comment before the present document names.
	template string
}

// eachLine gives visit each line of a span and its first bytes, until it fails.
func (s *splitter) eachLine(within span, visit func(line span, head []byte) error) error {
	reader := bufio.NewReaderSize(s.section(within), int(min(within.size()+1, 16*lineHeadBytes)))
	var head []byte
	for line := (span{within.start, within.start, within.line}); line.start < within.end; line = (span{line.end, line.end, line.line + 1}) {
		part, err := reader.ReadSlice('\n')
		head = append(head[:0], part[:min(len(part), lineHeadBytes)]...)
		line.end += int64(len(part))
		for errors.Is(err, bufio.ErrBufferFull) {
			part, err = reader.ReadSlice('\n')
			line.end += int64(len(part))
		}
		if err != nil && (!errors.Is(err, io.EOF) || line.end < within.end) {
			return err
		}
		if err := visit(line, head); err != nil {
			return err
		}
	}
	return nil
}

func (s *splitter) section(within span) *io.SectionReader {
	return io.NewSectionReader(s.text, within.start, within.size())
}

func (s *splitter) read(within span) ([]byte, error) {
	text := make([]byte, within.size(), within.size()+1)
	_, err := io.ReadFull(s.section(within), text)
	return text, err
}

// splitStream cuts at the lines "---" and "...". Each document starts at its
// first line that is not blank or a comment.
func (s *splitter) splitStream() error {
	var document span
	var open, isJSON bool
	finish := func(end int64) error {
		if !open {
			return nil
		}
		open, document.end = false, end
		if isJSON {
			return s.splitJSON(document)
		}
		return s.splitYAML(document)
	}
	err := s.eachLine(span{0, s.text.Size(), 1}, func(line span, head []byte) error {
		// Files that were joined have a byte order mark each.
		content := bytes.TrimPrefix(head, byteOrderMark)
		if isMarker(content, "---") || isMarker(content, "...") {
			if err := finish(line.start); err != nil {
				return err
			}
			content, s.template = bytes.TrimLeft(content[len("---"):], blanks), ""
		}
		if !open && s.template == "" {
			if match := helmSource.FindSubmatch(content); match != nil {
				s.template = string(match[1])
			}
		}
		// Blanks may fill the head of a line that has content further on.
		unseen := line.size() > int64(len(head)) && len(bytes.TrimLeft(content, blanks)) == 0
		if !open && (unseen || hasContent(content) && content[0] != '%') {
			open, isJSON = true, startsJSON(content)
			document = span{start: line.start + int64(len(head)-len(content)), line: line.line}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return finish(s.text.Size())
}

// isMarker says whether text starts with the marker as a word of its own.
func isMarker(text []byte, marker string) bool {
	rest, found := bytes.CutPrefix(text, []byte(marker))
	return found && (len(rest) == 0 || bytes.ContainsAny(rest[:1], blanks) || len(marker) > 1 && rest[0] == '#')
}

func hasContent(line []byte) bool {
	line = bytes.TrimLeft(line, blanks)
	// A lone carriage return ends a comment too.
	for len(line) > 0 && line[0] == '#' {
		_, line, _ = bytes.Cut(line, []byte("\r"))
		line = bytes.TrimLeft(line, blanks)
	}
	return len(line) > 0
}

func (s *splitter) emit(within span, chunk Chunk) (err error) {
	chunk.file, chunk.line, chunk.template = s.file, within.line, s.template
	if within.size() > yamljson.MaxBytes {
		chunk.fault = yamljson.TooLarge(within.size())
	} else if chunk.text, err = s.read(within); err != nil {
		return err
	} else if !bytes.HasSuffix(chunk.text, []byte("\n")) {
		// kubectl ends every line, so a block scalar at the end of a file gets its line break.
		chunk.text = append(chunk.text, '\n')
	}
	if !s.yield(chunk) {
		return errStopped
	}
	return nil
}

// listAround reads a document with its items replaced by an empty list, and says
// whether it is a list of objects.
func (s *splitter) listAround(document, items span, isJSON bool) (itemType, bool) {
	if items.size() <= 0 || document.size()-items.size() > longListBytes {
		return itemType{}, false
	}
	before, errBefore := s.read(span{start: document.start, end: items.start})
	after, errAfter := s.read(span{start: items.end, end: document.end})
	if errBefore != nil || errAfter != nil {
		return itemType{}, false
	}
	return Chunk{text: bytes.Join([][]byte{before, after}, []byte(" []\n")), isJSON: isJSON}.asEmptyList()
}
