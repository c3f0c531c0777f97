package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// Document is a Kubernetes object, other YAML, or a fault. The documents of one
// chunk are for one goroutine.
type Document struct {
	File string
	// Line is where the document starts or its fault is, and 0 for a whole file.
	Line int

	APIVersion, Kind, Namespace, Name, GenerateName, UID string

	// JSON is the object. It is nil for a fault, and for what is not a Kubernetes object.
	JSON json.RawMessage
	// Fault says why the document could not be read.
	Fault error

	text    *text
	root    *yaml.Node
	locator *locator
}

// GroupKind is the object's kind, whatever its version.
func (d *Document) GroupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(d.APIVersion, d.Kind).GroupKind()
}

// Place is the file and line, as editors read them.
func (d *Document) Place() string {
	if d.Line == 0 {
		return d.File
	}
	return fmt.Sprintf("%s:%d", d.File, d.Line)
}

// LineOf returns the line of a field, or of the nearest one above it that exists.
func (d *Document) LineOf(field string) int {
	if d.locator == nil {
		d.locator = &locator{keys: map[*yaml.Node]map[string]member{}, embedded: map[*yaml.Node]*yaml.Node{}}
		// A number out of range is the only error, and leaves the rest of the tree whole.
		_ = json.Unmarshal(d.JSON, &d.locator.tree)
	}
	return d.text.lineInFile(d.locator.lineOf(d.root, field))
}

// Source returns a line of the document, numbered as in its file.
func (d *Document) Source(line int) string {
	if d.text == nil {
		return ""
	}
	if d.text.starts == nil {
		d.text.starts = lineStarts(d.text.text)
	}
	return string(lineAt(d.text.text, d.text.starts, line-d.text.line+1))
}

// Mentions says whether the text in which the document stands has one of these words.
func (d *Document) Mentions(words ...string) bool {
	return d.text != nil && d.text.Mentions(words...)
}

// text is a chunk with an index of its lines.
type text struct {
	Chunk
	starts []int
}

func (t *text) lineInFile(lineInChunk int) int { return t.line + lineInChunk - 1 }

func lineStarts(text []byte) []int {
	starts := []int{0}
	for i, c := range text[:max(len(text)-1, 0)] {
		if c == '\n' || c == '\r' && text[i+1] != '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func lineAt(text []byte, starts []int, line int) []byte {
	if line < 1 || line > len(starts) {
		return nil
	}
	if line < len(starts) {
		text = text[:starts[line]]
	}
	return bytes.TrimRight(text[starts[line-1]:], blanks)
}

// locator follows field paths through the nodes of one document.
type locator struct {
	tree     any
	keys     map[*yaml.Node]map[string]member
	embedded map[*yaml.Node]*yaml.Node
}

func (l *locator) lineOf(node *yaml.Node, field string) int {
	line, linesAbove := node.Line, 0
	for _, step := range fieldpath.Resolve(l.tree, field).Steps {
		if node = dealias(node); node.Kind == yaml.ScalarNode {
			linesAbove += node.Line
			if node = l.documentIn(node); node == nil {
				break
			}
		}
		if step.IsIndex && step.Index < len(node.Content) {
			node = node.Content[step.Index]
			line = linesAbove + node.Line
		} else if entry, found := l.keysOf(node)[step.Key]; found {
			node, line = entry.value, linesAbove+entry.key.Line
		} else {
			break
		}
	}
	return line
}

func (l *locator) keysOf(node *yaml.Node) map[string]member {
	if l.keys[node] == nil {
		l.keys[node] = map[string]member{}
		entries, _ := newConverter(0).members(node, 0)
		for _, entry := range entries {
			l.keys[node][entry.name] = entry
		}
	}
	return l.keys[node]
}

// documentIn parses a string that holds YAML, if its lines are lines of the file.
func (l *locator) documentIn(node *yaml.Node) *yaml.Node {
	if _, parsed := l.embedded[node]; !parsed && node.Style&yaml.LiteralStyle != 0 {
		l.embedded[node] = nil
		if roots, _ := decodeYAML(strings.NewReader(node.Value)); len(roots) > 0 {
			l.embedded[node] = roots[0]
		}
	}
	return l.embedded[node]
}
