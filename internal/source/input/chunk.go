package input

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Chunk is the text of one document, or of one item of a long list.
type Chunk struct {
	file   string
	line   int
	text   []byte
	isJSON bool
	itemOf *itemType
	fault  error
}

// itemType is what the items of a typed list are when they do not say so themselves.
type itemType struct {
	apiVersion, kind string
	// loose items are those of a bare sequence, which need not be objects.
	loose bool
}

// Mentions says whether the text has one of these words. It spares parsing a chunk
// that cannot hold what is looked for.
func (c Chunk) Mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return bytes.Contains(c.text, []byte(word)) || c.itemOf != nil && c.itemOf.kind == word
	})
}

// Documents parses the chunk. A list gives its items, and an empty document nothing.
func (c Chunk) Documents() []*Document {
	if c.fault != nil {
		return []*Document{{File: c.file, Line: c.line, Fault: c.fault}}
	}
	reader := objectReader{text: &text{Chunk: c}, converter: newConverter(len(c.text))}
	roots, err := c.parse()
	if err != nil {
		reader.fail(&Document{}, err)
	}
	for _, root := range roots {
		switch {
		case c.itemOf == nil:
			reader.readRoot(root)
		case c.isJSON:
			reader.read(root, c.itemOf, 0)
		default:
			reader.readItems(root, c.itemOf, 0)
		}
	}
	return reader.documents
}

func (c Chunk) parse() ([]*yaml.Node, error) {
	if !c.isJSON {
		return parseYAML(c.text)
	}
	root, err := parseJSON(c.text)
	if err == nil {
		return []*yaml.Node{root}, nil
	}
	roots, yamlErr := parseYAML(c.text)
	if yamlErr == nil {
		return roots, nil
	}
	return nil, err
}

func (c Chunk) asEmptyList() (itemType, bool) {
	roots, err := c.parse()
	if err != nil || len(roots) != 1 {
		return itemType{}, false
	}
	if roots[0].Kind == yaml.SequenceNode {
		return itemType{loose: true}, true
	}
	members, err := newConverter(len(c.text)).members(roots[0], 0)
	of, isList := members.listType()
	return of, isList && err == nil
}

func (m members) listType() (itemType, bool) {
	kind, isList := strings.CutSuffix(m.text("kind"), "List")
	items := m.value("items")
	if !isList || items == nil || items.Kind != yaml.SequenceNode && !isNull(items) {
		return itemType{}, false
	}
	if kind == "" {
		return itemType{}, true
	}
	return itemType{apiVersion: m.text("apiVersion"), kind: kind}, true
}

// objectReader finds the objects in the parsed text of one chunk.
type objectReader struct {
	text *text
	*converter
	documents []*Document
}

func (r *objectReader) readRoot(root *yaml.Node) {
	switch {
	case isNull(root):
	case root.Kind == yaml.SequenceNode && slices.ContainsFunc(root.Content, r.isObject):
		r.readItems(root, &itemType{loose: true}, 0)
	default:
		r.read(root, nil, 0)
	}
}

func (r *objectReader) isObject(node *yaml.Node) bool {
	members, _ := r.members(node, 0)
	return members.text("apiVersion") != "" && members.text("kind") != ""
}

func (r *objectReader) readItems(items *yaml.Node, of *itemType, depth int) {
	for _, item := range items.Content {
		if r.exhausted() {
			return
		}
		r.read(item, of, depth+1)
	}
}

func (r *objectReader) read(node *yaml.Node, of *itemType, depth int) {
	if isNull(node) {
		return
	}
	d := &Document{File: r.text.file, Line: r.text.lineInFile(node.Line), text: r.text, root: node}
	members, err := r.members(node, depth)
	if listed, isList := members.listType(); isList && err == nil {
		r.readItems(members.value("items"), &listed, depth)
		return
	}
	if of != nil {
		members = members.withDefault("apiVersion", of.apiVersion).withDefault("kind", of.kind)
	}
	d.APIVersion, d.Kind = members.text("apiVersion"), members.text("kind")
	metadata, _ := r.members(members.value("metadata"), depth)
	d.Namespace, d.Name, d.UID = metadata.text("namespace"), metadata.text("name"), metadata.text("uid")
	d.GenerateName = metadata.text("generateName")

	switch {
	case d.APIVersion != "" && d.Kind != "":
		if err == nil {
			d.JSON, err = r.object(members)
		}
	case members.isMeantAsObject() || of != nil && !of.loose:
		if err == nil {
			// A template in place of the kind is better named as one.
			_, err = r.object(members)
		}
		err = cmp.Or(err, errors.New("a Kubernetes object needs an apiVersion and a kind, both as text"))
	case node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "apiVersion"):
		err = errors.New("the document reads as one piece of text; remove what stands before the object, such as a // comment")
	case !r.exhausted() && !errors.Is(err, errTemplate):
		// Other YAML may have what JSON cannot hold.
		d.APIVersion, d.Kind, d.Name, d.Namespace, err = "", "", "", "", nil
	}
	if err != nil {
		r.fail(d, err)
		return
	}
	r.documents = append(r.documents, d)
}

// isMeantAsObject tells an object that lacks its apiVersion or kind from the likes
// of Chart.yaml, which has an apiVersion and nothing else of one.
func (m members) isMeantAsObject() bool {
	has := func(name string) bool {
		return slices.ContainsFunc(m, func(entry member) bool { return strings.EqualFold(entry.name, name) })
	}
	return (has("apiVersion") || has("kind")) && (has("metadata") || has("spec"))
}

func (r *objectReader) fail(d *Document, err error) {
	d.File, d.text, d.JSON, d.Fault = r.text.file, r.text, nil, err
	if located, has := errors.AsType[*lineError](err); has {
		d.Line = r.text.lineInFile(located.line)
	}
	if repeated, is := errors.AsType[*repeatedKeyError](err); is {
		repeated.firstLine = r.text.lineInFile(repeated.firstLine)
	}
	r.documents = append(r.documents, d)
}
