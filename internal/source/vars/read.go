package vars

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/sops"
)

const (
	maxFileBytes = 1 << 20
	nameRule     = "a variable's name has only letters, digits and _, and starts with no digit"
)

var (
	wholeName  = regexp.MustCompile(`^` + namePattern + `$`)
	assignment = regexp.MustCompile(`^(?:export\s+)?([^\s=:]+)\s*=\s*(.*)$`)
	// assignedValue is in double quotes, in single quotes or bare, before any comment.
	assignedValue = regexp.MustCompile(`^(?:"(.*?)"|'(.*?)'|([^"'].*?|))(?:\s+#.*)?$`)
	lineEnd       = regexp.MustCompile(`\r\n?|\n`)
)

// Read takes the variables of files, of which the later counts. No error quotes a value.
func Read(paths []string) (Values, error) {
	v := Values{}
	for _, path := range paths {
		text, err := input.ReadNamed(path, maxFileBytes)
		if err != nil {
			return nil, fmt.Errorf("%s %w", path, err)
		}
		read := v.readYAML
		if lines := contentLines(text); len(lines) > 0 && assignment.MatchString(lines[0].text) {
			read = v.readAssignments
		}
		if line, err := read(text); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
	return v, nil
}

type line struct {
	number int
	text   string
}

func contentLines(text []byte) []line {
	var lines []line
	for i, text := range lineEnd.Split(string(text), -1) {
		if text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); text != "" && text[0] != '#' {
			lines = append(lines, line{i + 1, text})
		}
	}
	return lines
}

func (v Values) readAssignments(text []byte) (int, error) {
	for _, l := range contentLines(text) {
		parts := assignment.FindStringSubmatch(l.text)
		if parts == nil {
			return l.number, errors.New("the line is not NAME=VALUE")
		}
		value := assignedValue.FindStringSubmatch(parts[2])
		if value == nil {
			return l.number, errors.New("the value's quote is not closed on its line")
		}
		if err := v.set(parts[1], value[1]+value[2]+value[3]); err != nil {
			return l.number, err
		}
	}
	return 0, nil
}

func (v Values) set(name, value string) error {
	switch hint := yamljson.LookAlike(name); {
	case hint != "":
		return errors.New("the name has " + hint)
	case !wholeName.MatchString(name):
		return errors.New(nameRule)
	case sops.IsEncrypted(value):
		return errors.New("the value is encrypted; give --vars <(sops decrypt FILE), or leave the file out and use --defer-vars")
	}
	// Flux drops line breaks, which would change the document's structure.
	v[name] = strings.ReplaceAll(value, "\n", "")
	return nil
}

// readYAML takes a plain mapping, and the objects that Flux takes variables from.
func (v Values) readYAML(text []byte) (int, error) {
	found := false
	for d := range input.Parse("", text) {
		if d.Fault != nil {
			return d.Line, d.Fault
		}
		for _, from := range sourcesIn(d) {
			if from.node == nil || yamljson.IsNull(from.node) {
				continue
			}
			found = true
			if at, err := v.readMapping(from); err != nil {
				return d.LineOfNode(at), err
			}
		}
	}
	if !found && len(contentLines(text)) > 0 {
		return 1, errors.New("found no ConfigMap, Secret or Flux Kustomization with variables")
	}
	return 0, nil
}

// mapping is a node that should hold variables.
type mapping struct {
	node     *yaml.Node
	isBase64 bool
}

func sourcesIn(d *input.Document) []mapping {
	at := func(keys ...string) *yaml.Node {
		node := d.Root()
		for _, key := range keys {
			members, _ := yamljson.MembersOf(node)
			node = members.Value(key)
		}
		return node
	}
	switch d.Kind {
	case "":
		return []mapping{{node: d.Root()}}
	case "ConfigMap":
		return []mapping{{node: at("data")}}
	case "Secret":
		return []mapping{{node: at("data"), isBase64: true}, {node: at("stringData")}}
	case "Kustomization":
		return []mapping{{node: at("spec", "postBuild", "substitute")}}
	}
	return nil
}

// readMapping takes each value as it is written, so that 1.30 stays 1.30.
func (v Values) readMapping(from mapping) (*yaml.Node, error) {
	if from.node.Kind != yaml.MappingNode {
		return from.node, errors.New("variables are lines of NAME=VALUE, a mapping of NAME: VALUE, or a ConfigMap or Secret")
	}
	members, err := yamljson.MembersOf(from.node)
	if refusal, is := errors.AsType[*yamljson.Error](err); is {
		return &yaml.Node{Line: refusal.Line}, errors.New(refusal.Reason)
	}
	for _, member := range members {
		node := yamljson.Dealias(member.Value)
		if node.Kind != yaml.ScalarNode {
			return member.Key, errors.New("a variable's value is text, not a list or a mapping")
		}
		value := node.Value
		if from.isBase64 && !sops.IsEncrypted(value) {
			decoded, err := base64.StdEncoding.DecodeString(value)
			if err != nil {
				return member.Key, errors.New("the value is not base64")
			}
			value = string(decoded)
		}
		if err := v.set(yamljson.Dealias(member.Key).Value, value); err != nil {
			return member.Key, err
		}
	}
	return nil, nil
}
