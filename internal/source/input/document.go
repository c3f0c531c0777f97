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
	// Repeat is the first key that is set twice to the same value.
	Repeat *yamljson.Error

	// Template is the Helm template that the document was rendered from.
	Template string
	// Overlay is the folder of the kustomization that built the object, and Origin knows from what.
	Overlay string
	Origin  Origin
	// AsEncrypted is the document before its encrypted values were replaced, if any were.
	AsEncrypted *Document
	// Unfilled is the document before its variables were filled in, if it has any.
	Unfilled *Document
	// Incomplete says that the document stands for a whole file, which a tool has yet to complete.
	Incomplete Incomplete

	text   *text
	root   *yaml.Node
	fields *fieldpath.Resolver
}

// Origin finds the fields of a built object in the files that it was built from.
type Origin interface {
	Locate(built *Document, field string) Position
}

// Incomplete is a sort of file that cannot be judged as it stands.
type Incomplete string

// The sorts of incomplete files.
const (
	Patch          Incomplete = "patch"
	GeneratorInput Incomplete = "generatorInput"
	HelmTemplate   Incomplete = "helmTemplate"
	Encrypted      Incomplete = "encrypted"
)

// Reason says why such a file is skipped, and how to check it.
func (i Incomplete) Reason() string {
	return map[Incomplete]string{
		Patch:          "a kustomization's patch (--kustomize checks what it makes)",
		GeneratorInput: "a kustomize generator's input (--kustomize checks what it makes)",
		HelmTemplate:   "a Helm chart's template (check it with: helm template CHART | fieldgate check -)",
		Encrypted:      "encrypted down to its kind (check it with: sops decrypt FILE | fieldgate check -)",
	}[i]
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

// Position is a line of a file.
type Position struct {
	File string
	Line int
	// Source is the text of the line, if it may be shown.
	Source string
}

// Locate finds a field, or the nearest one above it that exists.
func (d *Document) Locate(field string) Position {
	if d.Origin != nil {
		return d.Origin.Locate(d, field)
	}
	return d.At(d.LineOf(field))
}

// At is a line of the document, numbered as in its file.
func (d *Document) At(line int) Position { return Position{d.File, line, d.SafeLine(line)} }

// Root is the document as it was parsed, with the lines of its chunk. It is nil after a syntax error.
func (d *Document) Root() *yaml.Node { return d.root }

// LineOfNode returns the line in the file of a node below Root.
func (d *Document) LineOfNode(node *yaml.Node) int { return d.text.lineInFile(node.Line) }

// Resolve follows a field's path through the object.
func (d *Document) Resolve(field string) fieldpath.Location {
	if d.fields == nil {
		var tree any
		// A number out of range is the only error, and leaves the rest of the tree whole.
		_ = json.Unmarshal(d.JSON, &tree)
		d.fields = fieldpath.NewResolver(tree)
	}
	return d.fields.Resolve(field)
}

// SetJSON replaces the object, and keeps its place.
func (d *Document) SetJSON(object json.RawMessage) {
	d.JSON, d.fields = object, nil
	text := func(field string) string {
		at := d.Resolve(field)
		if value, isText := at.Value.(string); isText && at.Missing == "" {
			return value
		}
		return ""
	}
	d.APIVersion, d.Kind = text("apiVersion"), text("kind")
	d.Namespace, d.Name = text("metadata.namespace"), text("metadata.name")
	d.GenerateName, d.UID = text("metadata.generateName"), text("metadata.uid")
}

// LineOf returns the line of a field in the document's own text, or of the nearest one above it.
func (d *Document) LineOf(field string) int {
	node, line, linesAbove := d.root, d.root.Line, 0
	for _, step := range d.Resolve(field).Steps {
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

// moveIntoFile turns the lines of a refusal, which may be nil, into those of the file.
func (t *text) moveIntoFile(refusal *yamljson.Error) {
	if refusal == nil {
		return
	}
	refusal.Line = t.lineInFile(refusal.Line)
	if refusal.FirstLine > 0 {
		refusal.FirstLine = t.lineInFile(refusal.FirstLine)
	}
}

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
