package yamljson

import (
	"bytes"
	"sort"
)

// Lines finds the lines of a text, counted from 1.
type Lines struct {
	text   []byte
	starts []int
}

// NewLines ends a line at a line feed, a carriage return, or both.
func NewLines(text []byte) *Lines {
	starts := []int{0}
	for i := range len(text) - 1 {
		if endsLine(text, i) {
			starts = append(starts, i+1)
		}
	}
	return &Lines{text, starts}
}

// endsLine is not for the last byte of a text.
func endsLine(text []byte, i int) bool {
	return text[i] == '\n' || text[i] == '\r' && text[i+1] != '\n'
}

// Count is the number of the last line.
func (l *Lines) Count() int { return len(l.starts) }

// At is the line that holds a byte.
func (l *Lines) At(offset int) int { return sort.SearchInts(l.starts, offset+1) }

// Text is a line without its end, and empty if there is no such line.
func (l *Lines) Text(line int) []byte {
	if line < 1 || line > len(l.starts) {
		return nil
	}
	text := l.text
	if line < len(l.starts) {
		text = text[:l.starts[line]]
	}
	return bytes.TrimRight(text[l.starts[line-1]:], "\r\n")
}
