package input

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

// Chunk is the text of one document, or of one item of a long list.
type Chunk struct {
	file   string
	line   int
	text   []byte
	isJSON bool
	itemOf *itemType
	fault  error
	// template is what the comment "# Source:" before the document names.
	template string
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
		return []*Document{{File: c.file, Line: c.line, Template: c.template, Fault: c.fault}}
	}
	reader := objectReader{text: newText(c)}
	roots, err := c.parse()
	if err != nil {
		// What came before the fault may be only a part of an object.
		reader.fail(&Document{}, err)
		return reader.documents
	}
	for _, root := range roots {
		switch {
		case c.itemOf == nil:
			reader.readRoot(root)
		case c.isJSON:
			reader.read(root, c.itemOf)
		default:
			reader.readItems(root, c.itemOf)
		}
	}
	return reader.documents
}

func (c Chunk) parse() ([]*yaml.Node, error) {
	if !c.isJSON {
		return yamljson.Parse(context.Background(), c.text)
	}
	root, err := yamljson.ParseJSON(c.text)
	if err != nil {
		return nil, err
	}
	return []*yaml.Node{root}, nil
}

func (c Chunk) asEmptyList() (itemType, bool) {
	roots, err := c.parse()
	if err != nil || len(roots) != 1 {
		return itemType{}, false
	}
	if roots[0].Kind == yaml.SequenceNode {
		return itemType{loose: true}, true
	}
	members, err := yamljson.MembersOf(roots[0])
	of, isList := listType(members)
	return of, isList && err == nil
}

func listType(m yamljson.Members) (itemType, bool) {
	kind, isList := strings.CutSuffix(m.Text("kind"), "List")
	items := m.Value("items")
	if !isList || items == nil || items.Kind != yaml.SequenceNode && !yamljson.IsNull(items) {
		return itemType{}, false
	}
	if kind == "" {
		return itemType{}, true
	}
	return itemType{apiVersion: m.Text("apiVersion"), kind: kind}, true
}

// objectReader finds the objects in the parsed text of one chunk.
type objectReader struct {
	text      *text
	documents []*Document
}

func (r *objectReader) readRoot(root *yaml.Node) {
	switch {
	case yamljson.IsNull(root):
	case root.Kind == yaml.SequenceNode && slices.ContainsFunc(root.Content, isObject):
		r.readItems(root, &itemType{loose: true})
	default:
		r.read(root, nil)
	}
}

func isObject(node *yaml.Node) bool {
	members, _ := yamljson.MembersOf(node)
	return members.Text("apiVersion") != "" && members.Text("kind") != ""
}

func (r *objectReader) readItems(items *yaml.Node, of *itemType) {
	for _, item := range items.Content {
		r.read(item, of)
	}
}

func (r *objectReader) read(node *yaml.Node, of *itemType) {
	if yamljson.IsNull(node) {
		return
	}
	d := &Document{File: r.text.file, Line: r.text.lineInFile(node.Line), Template: r.text.template, text: r.text, root: node}
	members, err := yamljson.MembersOf(node)
	if listed, isList := listType(members); isList && err == nil {
		r.readItems(members.Value("items"), &listed)
		return
	}
	if of != nil {
		members = withDefault(withDefault(members, "apiVersion", of.apiVersion), "kind", of.kind)
	}
	d.APIVersion, d.Kind = members.Text("apiVersion"), members.Text("kind")
	metadata, _ := yamljson.MembersOf(members.Value("metadata"))
	d.Namespace, d.Name, d.UID = metadata.Text("namespace"), metadata.Text("name"), metadata.Text("uid")
	d.GenerateName = metadata.Text("generateName")

	switch pasted := pastedCharacter(node, members); {
	case pasted != nil:
		err = pasted
	case d.APIVersion != "" && d.Kind != "":
		if err == nil {
			d.JSON, d.Repeat, err = members.JSON()
			r.text.moveIntoFile(d.Repeat)
		}
	case isMeantAsObject(members) || of != nil && !of.loose:
		if err == nil {
			// A template in place of the kind is better named as one.
			_, _, err = members.JSON()
		}
		err = cmp.Or(err, errors.New("a Kubernetes object needs an apiVersion and a kind, both as text"))
	case node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "apiVersion"):
		err = errors.New("the document reads as one piece of text; remove what stands before the object, such as a // comment")
	case !hasCause(err, yamljson.OverLimit) && !hasCause(err, yamljson.Template):
		// Other YAML may have what JSON cannot hold.
		d.APIVersion, d.Kind, d.Name, d.Namespace, err = "", "", "", "", nil
	}
	if err != nil {
		r.fail(d, err)
		return
	}
	r.documents = append(r.documents, d)
}

// pastedCharacter finds a look-alike that leaves the syntax whole, but turns an object
// into text or its nested fields into top-level ones.
func pastedCharacter(node *yaml.Node, members yamljson.Members) error {
	if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "apiVersion") {
		return lookAlikeAt(node, node.Value)
	}
	if !slices.ContainsFunc(members, func(m yamljson.Member) bool { return strings.Contains(m.Name, "apiVersion") }) {
		return nil
	}
	for _, member := range members {
		_, size := utf8.DecodeRuneInString(member.Name)
		if err := lookAlikeAt(member.Key, member.Name[:size]); err != nil {
			return err
		}
	}
	return nil
}

func lookAlikeAt(node *yaml.Node, text string) error {
	if hint := yamljson.LookAlike(text); hint != "" {
		return &yamljson.Error{Line: node.Line, Reason: "the line has " + hint}
	}
	return nil
}

// isMeantAsObject tells an object that lacks its apiVersion or kind from the likes
// of Chart.yaml, which has an apiVersion and nothing else of one.
func isMeantAsObject(m yamljson.Members) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(m, func(entry yamljson.Member) bool { return strings.EqualFold(entry.Name, name) })
	}
	return (has("apiVersion") || has("kind")) && (has("metadata") || has("spec"))
}

func (r *objectReader) fail(d *Document, err error) {
	d.File, d.Template, d.text, d.JSON, d.Fault = r.text.file, r.text.template, r.text, nil, err
	if refusal, is := errors.AsType[*yamljson.Error](err); is {
		r.text.moveIntoFile(refusal)
		d.Line = refusal.Line
	}
	r.documents = append(r.documents, d)
}

func hasCause(err error, cause yamljson.Cause) bool {
	refusal, is := errors.AsType[*yamljson.Error](err)
	return is && refusal.Cause == cause
}

func withDefault(m yamljson.Members, name, text string) yamljson.Members {
	if text == "" || m.Value(name) != nil {
		return m
	}
	return append(m, yamljson.Member{Name: name, Value: &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}})
}
