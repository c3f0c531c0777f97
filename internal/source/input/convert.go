package input

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// converter writes YAML nodes as JSON. Aliases can make a small text stand for a
// huge one, so all its work on a chunk is paid for from one budget.
type converter struct {
	budget int
}

func newConverter(textBytes int) *converter {
	return &converter{budget: min(1<<20+100*textBytes, 4*maxDocumentBytes)}
}

var errExpansion = errors.New("the document's aliases expand to far more than its own size, which is over the limit")

func (c *converter) exhausted() bool { return c.budget < 0 }

func (c *converter) spend(cost int, node *yaml.Node, depth int) error {
	c.budget -= cost
	switch {
	case c.exhausted():
		return errExpansion
	case depth > jsonscan.MaxDepth:
		// It may be a cycle of aliases, which the next branch would enter again.
		c.budget = -1
		return &lineError{node.Line, errTooDeep}
	}
	return nil
}

type member struct {
	name       string
	key, value *yaml.Node
}

// members are the entries of a mapping, with merge keys resolved.
type members []member

func (m members) value(name string) *yaml.Node {
	for _, entry := range m {
		if entry.name == name {
			return dealias(entry.value)
		}
	}
	return nil
}

func (m members) text(name string) string {
	if node := m.value(name); node != nil && node.Kind == yaml.ScalarNode {
		if value, err := readScalar(node); err == nil && value.isText {
			return value.text
		}
	}
	return ""
}

func (m members) withDefault(name, text string) members {
	if text == "" || m.value(name) != nil {
		return m
	}
	return append(m, member{name: name, value: &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}})
}

func dealias(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

type repeatedKeyError struct {
	name      string
	firstLine int
}

func (e *repeatedKeyError) Error() string {
	return fmt.Sprintf("duplicate key %q: it is already set on line %d", e.name, e.firstLine)
}

// members lists the entries of a mapping, and none of anything else. With an error
// it still returns those that it could read, so that the object can be named.
func (c *converter) members(node *yaml.Node, depth int) (members, error) {
	if node = dealias(node); node == nil || node.Kind != yaml.MappingNode {
		return nil, nil
	}
	if err := c.spend(1+4*len(node.Content), node, depth); err != nil {
		return nil, err
	}
	set := memberSet{members: make(members, 0, len(node.Content)/2)}
	var first error
	for i := 0; i+1 < len(node.Content); i += 2 {
		if err := c.addMember(&set, node.Content[i], node.Content[i+1], depth); first == nil {
			first = err
		}
	}
	return set.members, first
}

func (c *converter) addMember(set *memberSet, key, value *yaml.Node, depth int) error {
	if key.Kind == yaml.ScalarNode && key.Tag == "!!merge" {
		return c.merge(set, value, depth)
	}
	name, err := readKey(dealias(key))
	if err != nil {
		return &lineError{key.Line, err}
	}
	if earlier := set.put(member{name, key, value}, true); earlier != nil {
		return &lineError{key.Line, &repeatedKeyError{name, earlier.Line}}
	}
	return nil
}

// merge follows kubectl, for which "<<" also overrides the keys that precede it.
func (c *converter) merge(set *memberSet, from *yaml.Node, depth int) error {
	sources := []*yaml.Node{from}
	if from.Kind == yaml.SequenceNode {
		sources = from.Content
	}
	for _, source := range slices.Backward(sources) {
		if dealias(source).Kind != yaml.MappingNode {
			return &lineError{source.Line, errors.New("the merge key << needs a mapping or a list of mappings")}
		}
		merged, err := c.members(source, depth+1)
		if err == nil {
			err = c.spend(8*len(merged), source, depth)
		}
		if err != nil {
			return err
		}
		for _, entry := range merged {
			set.put(entry, false)
		}
	}
	return nil
}

// memberSet gathers members by name.
type memberSet struct {
	members
	// written holds the key with which the mapping itself set each member, if it did.
	written []*yaml.Node
	// index is made only for mappings that are too long to search.
	index map[string]int
}

// put sets a member. If the mapping itself writes it a second time, put returns the first key.
func (s *memberSet) put(entry member, written bool) (earlier *yaml.Node) {
	i := s.find(entry.name)
	if i < 0 {
		i = len(s.members)
		s.members, s.written = append(s.members, entry), append(s.written, nil)
		if s.index != nil {
			s.index[entry.name] = i
		}
	}
	s.members[i] = entry
	if written {
		earlier, s.written[i] = s.written[i], entry.key
	}
	return earlier
}

func (s *memberSet) find(name string) int {
	const longestSearch = 16
	if len(s.members) <= longestSearch {
		return slices.IndexFunc(s.members, func(entry member) bool { return entry.name == name })
	}
	if s.index == nil {
		s.index = make(map[string]int, cap(s.members))
		for i, entry := range s.members {
			s.index[entry.name] = i
		}
	}
	if i, found := s.index[name]; found {
		return i
	}
	return -1
}

func (c *converter) object(entries members) ([]byte, error) {
	return c.appendMembers(make([]byte, 0, 1024), entries, 1)
}

func (c *converter) appendMembers(out []byte, entries members, depth int) (_ []byte, err error) {
	out = append(out, '{')
	for i, entry := range entries {
		if i > 0 {
			out = append(out, ',')
		}
		c.budget -= len(entry.name)
		out = append(appendText(out, entry.name), ':')
		if out, err = c.appendValue(out, entry.value, depth); err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func (c *converter) appendValue(out []byte, node *yaml.Node, depth int) (_ []byte, err error) {
	node = dealias(node)
	if err := c.spend(4+len(node.Value), node, depth); err != nil {
		return nil, err
	}
	switch node.Kind {
	case yaml.MappingNode:
		entries, err := c.members(node, depth+1)
		if err != nil {
			return nil, err
		}
		return c.appendMembers(out, entries, depth+1)
	case yaml.SequenceNode:
		out = append(out, '[')
		for i, item := range node.Content {
			if i > 0 {
				out = append(out, ',')
			}
			if out, err = c.appendValue(out, item, depth+1); err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	}
	value, err := readScalar(node)
	if err != nil {
		return nil, &lineError{node.Line, err}
	}
	if value.isText {
		return appendText(out, value.text), nil
	}
	return append(out, value.text...), nil
}
