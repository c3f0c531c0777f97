package input

import (
	"context"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/yamljson"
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
		d.locator = &locator{keys: map[*yaml.Node]map[string]yamljson.Member{}, embedded: map[*yaml.Node]*yaml.Node{}}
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
	if d.text.lines == nil {
		d.text.lines = yamljson.NewLines(d.text.text)
	}
	return string(d.text.lines.Text(line - d.text.line + 1))
}

// Mentions says whether the text in which the document stands has one of these words.
func (d *Document) Mentions(words ...string) bool {
	return d.text != nil && d.text.Mentions(words...)
}

// text is a chunk with an index of its lines.
type text struct {
	Chunk
	lines *yamljson.Lines
}

func (t *text) lineInFile(lineInChunk int) int { return t.line + lineInChunk - 1 }

// locator follows field paths through the nodes of one document.
type locator struct {
	tree     any
	keys     map[*yaml.Node]map[string]yamljson.Member
	embedded map[*yaml.Node]*yaml.Node
}

func (l *locator) lineOf(node *yaml.Node, field string) int {
	line, linesAbove := node.Line, 0
	for _, step := range fieldpath.Resolve(l.tree, field).Steps {
		if node = yamljson.Dealias(node); node.Kind == yaml.ScalarNode {
			linesAbove += node.Line
			if node = l.documentIn(node); node == nil {
				break
			}
		}
		if step.IsIndex && step.Index < len(node.Content) {
			node = node.Content[step.Index]
			line = linesAbove + node.Line
		} else if entry, found := l.keysOf(node)[step.Key]; found {
			node, line = entry.Value, linesAbove+entry.Key.Line
		} else {
			break
		}
	}
	return line
}

func (l *locator) keysOf(node *yaml.Node) map[string]yamljson.Member {
	if l.keys[node] == nil {
		l.keys[node] = map[string]yamljson.Member{}
		entries, _ := yamljson.MembersOf(node)
		for _, entry := range entries {
			l.keys[node][entry.Name] = entry
		}
	}
	return l.keys[node]
}

// documentIn parses a string that holds YAML, if its lines are lines of the file.
func (l *locator) documentIn(node *yaml.Node) *yaml.Node {
	if _, parsed := l.embedded[node]; !parsed && node.Style&yaml.LiteralStyle != 0 {
		l.embedded[node] = nil
		if roots, _ := yamljson.Parse(context.Background(), []byte(node.Value)); len(roots) > 0 {
			l.embedded[node] = roots[0]
		}
	}
	return l.embedded[node]
}
