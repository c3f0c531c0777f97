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

	text   *text
	root   *yaml.Node
	fields *fieldpath.Resolver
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
	if d.fields == nil {
		var tree any
		// A number out of range is the only error, and leaves the rest of the tree whole.
		_ = json.Unmarshal(d.JSON, &tree)
		d.fields = fieldpath.NewResolver(tree)
	}
	node, line, linesAbove := d.root, d.root.Line, 0
	for _, step := range d.fields.Resolve(field).Steps {
		if node = yamljson.Dealias(node); node.Kind == yaml.ScalarNode {
			linesAbove += node.Line
			if node = d.text.documentIn(node); node == nil {
				break
			}
		}
		if step.IsIndex && step.Index < len(node.Content) {
			node = node.Content[step.Index]
			line = linesAbove + node.Line
		} else if entry, found := d.text.keysOf(node)[step.Key]; found {
			node, line = entry.Value, linesAbove+entry.Key.Line
		} else {
			break
		}
	}
	return d.text.lineInFile(line)
}

// text is a chunk, with what has been looked up in it.
type text struct {
	Chunk
	lines    *yamljson.Lines
	keys     map[*yaml.Node]map[string]yamljson.Member
	embedded map[*yaml.Node]*yaml.Node
}

func newText(chunk Chunk) *text {
	return &text{Chunk: chunk, keys: map[*yaml.Node]map[string]yamljson.Member{}, embedded: map[*yaml.Node]*yaml.Node{}}
}

func (t *text) lineInFile(lineInChunk int) int { return t.line + lineInChunk - 1 }

func (t *text) lineAt(lineInChunk int) []byte {
	if t.lines == nil {
		t.lines = yamljson.NewLines(t.text)
	}
	return t.lines.Text(lineInChunk)
}

func (t *text) keysOf(node *yaml.Node) map[string]yamljson.Member {
	if t.keys[node] == nil {
		t.keys[node] = map[string]yamljson.Member{}
		entries, _ := yamljson.MembersOf(node)
		for _, entry := range entries {
			t.keys[node][entry.Name] = entry
		}
	}
	return t.keys[node]
}

// valueOf is the text of a mapping's member, as it is written.
func (t *text) valueOf(node *yaml.Node, name string) string {
	if member, found := t.keysOf(node)[name]; found {
		return yamljson.Dealias(member.Value).Value
	}
	return ""
}

// documentIn parses a string that holds YAML, if its lines are lines of the file.
func (t *text) documentIn(node *yaml.Node) *yaml.Node {
	if _, parsed := t.embedded[node]; !parsed && node.Style&yaml.LiteralStyle != 0 {
		t.embedded[node] = nil
		if roots, _ := yamljson.Parse(context.Background(), []byte(node.Value)); len(roots) > 0 {
			t.embedded[node] = roots[0]
		}
	}
	return t.embedded[node]
}
