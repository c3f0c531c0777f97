package yamljson

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Member is an entry of a mapping.
type Member struct {
	Name       string
	Key, Value *yaml.Node
}

// Members are the entries of a mapping, with merge keys resolved.
type Members []Member

// MembersOf lists the entries of a parsed mapping, and none of anything else. With
// an error it still returns those that it could read, so that the object can be named.
func MembersOf(node *yaml.Node) (Members, error) {
	return (&converter{ctx: context.Background()}).members(node, 0)
}

// Value is a member's value, or nil.
func (m Members) Value(name string) *yaml.Node {
	for _, entry := range m {
		if entry.Name == name {
			return Dealias(entry.Value)
		}
	}
	return nil
}

// Text is a member's value if that is a string.
func (m Members) Text(name string) string {
	if node := m.Value(name); node != nil && node.Kind == yaml.ScalarNode {
		if value, err := readScalar(node); err == nil && value.isText {
			return value.text
		}
	}
	return ""
}

// Dealias returns the node that an alias stands for, and any other node as it is.
func Dealias(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (c *converter) members(node *yaml.Node, depth int) (Members, error) {
	if node = Dealias(node); node == nil || node.Kind != yaml.MappingNode {
		return nil, nil
	}
	set := memberSet{Members: make(Members, 0, len(node.Content)/2)}
	var first error
	for i := 0; i+1 < len(node.Content); i += 2 {
		if err := c.enter(node, depth); err != nil {
			return nil, err
		}
		first = cmp.Or(first, c.addMember(&set, node.Content[i], node.Content[i+1], depth))
	}
	return set.Members, first
}

func isMergeKey(key *yaml.Node) bool { return key.Kind == yaml.ScalarNode && key.Tag == "!!merge" }

func (c *converter) addMember(set *memberSet, key, value *yaml.Node, depth int) error {
	if isMergeKey(key) {
		return c.merge(set, value, depth)
	}
	name, err := readKey(Dealias(key))
	if err != nil {
		return err
	}
	earlier := set.put(Member{name, key, value}, true)
	if earlier.Key == nil || c.lastKeyWins {
		return nil
	}
	duplicate := &Error{Cause: DuplicateKey, Line: key.Line, FirstLine: earlier.Key.Line, Reason: "duplicate key"}
	// A key without a value may be a piece of a value that a comma cut off.
	if key.Kind == yaml.ScalarNode && !IsNull(value) {
		duplicate.Reason += fmt.Sprintf(" %.100q", name)
	}
	if c.repeat != nil && isSameScalar(Dealias(earlier.Value), Dealias(value)) {
		*c.repeat = cmp.Or(*c.repeat, duplicate)
		return nil
	}
	return duplicate
}

func isSameScalar(a, b *yaml.Node) bool {
	if a.Kind != yaml.ScalarNode || b.Kind != yaml.ScalarNode {
		return false
	}
	first, errFirst := readScalar(a)
	second, errSecond := readScalar(b)
	return errFirst == nil && errSecond == nil && first == second
}

// merge follows kubectl, for which "<<" also overrides the keys that precede it.
func (c *converter) merge(set *memberSet, from *yaml.Node, depth int) error {
	sources := []*yaml.Node{from}
	if from.Kind == yaml.SequenceNode {
		sources = from.Content
	}
	for _, source := range slices.Backward(sources) {
		if Dealias(source).Kind != yaml.MappingNode {
			return &Error{Line: source.Line, Reason: "the merge key << needs a mapping or a list of mappings"}
		}
		merged, err := c.members(source, depth+1)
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
	Members
	// written says of each member whether the mapping itself has set it.
	written []bool
	// index is made only for mappings that are too long to search.
	index map[string]int
}

// put sets a member. If the mapping itself writes it a second time, put returns what it replaces.
func (s *memberSet) put(entry Member, written bool) (earlier Member) {
	i := s.find(entry.Name)
	if i < 0 {
		i = len(s.Members)
		s.Members, s.written = append(s.Members, entry), append(s.written, false)
		if s.index != nil {
			s.index[entry.Name] = i
		}
	}
	if written && s.written[i] {
		earlier = s.Members[i]
	}
	s.Members[i], s.written[i] = entry, written || s.written[i]
	return earlier
}

func (s *memberSet) find(name string) int {
	const longestSearch = 16
	if len(s.Members) <= longestSearch {
		return slices.IndexFunc(s.Members, func(entry Member) bool { return entry.Name == name })
	}
	if s.index == nil {
		s.index = make(map[string]int, cap(s.Members))
		for i, entry := range s.Members {
			s.index[entry.Name] = i
		}
	}
	if i, found := s.index[name]; found {
		return i
	}
	return -1
}
