package input

import (
	"bytes"
	"regexp"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

var anchorStart = regexp.MustCompile(`[:,\[-] +&[\w-]+(\s|$)`)

// splitYAML emits a document whole, or by item if it is a long list in block style.
func (s *splitter) splitYAML(document span) error {
	if document.size() <= longListBytes {
		return s.emit(document, Chunk{})
	}
	items, indent, anchored, err := s.findYAMLItems(document)
	if err != nil {
		return err
	}
	of, isList := s.listAround(document, items, false)
	// One item may refer to an anchor in another.
	if !isList || anchored && document.size() <= yamljson.MaxBytes {
		return s.emit(document, Chunk{})
	}
	item := items
	err = s.eachLine(items, func(line span, head []byte) error {
		if line.start == items.start || !startsItem(head, indent) {
			return nil
		}
		finished := span{item.start, line.start, item.line}
		item.start, item.line = line.start, line.line
		return s.emit(finished, Chunk{itemOf: &of})
	})
	if err != nil {
		return err
	}
	return s.emit(item, Chunk{itemOf: &of})
}

// findYAMLItems finds the block sequence under the top-level key "items".
func (s *splitter) findYAMLItems(document span) (items span, indent int, anchored bool, err error) {
	var afterKey, inside bool
	err = s.eachLine(document, func(line span, head []byte) error {
		if !hasContent(head) {
			return nil
		}
		anchored = anchored || bytes.IndexByte(head, '&') >= 0 && anchorStart.Match(head)
		if afterKey && items.size() == 0 && startsItem(head, indentOf(head)) {
			items, indent, inside = span{line.start, document.end, line.line}, indentOf(head), true
		}
		if inside && indentOf(head) == 0 && !startsItem(head, indent) {
			items.end, inside = line.start, false
		}
		rest, isKey := bytes.CutPrefix(head, []byte("items:"))
		afterKey = isKey && !hasContent(rest)
		return nil
	})
	return items, indent, anchored, err
}

func indentOf(line []byte) int {
	return len(line) - len(bytes.TrimLeft(line, " "))
}

func startsItem(line []byte, indent int) bool {
	return indentOf(line) == indent && isMarker(line[indent:], "-")
}
