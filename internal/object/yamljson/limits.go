package yamljson

import (
	"go.yaml.in/yaml/v3"
)

const (
	// MaxBytes is well above the 3 MiB that an API server accepts.
	MaxBytes = 8 << 20
	// MaxValues is the most scalars, lists and mappings that a text may stand for.
	MaxValues = 500_000
	// MaxDepth is the deepest nesting of lists and mappings.
	MaxDepth = 256
)

// TooLarge is the refusal of a text of more than MaxBytes.
func TooLarge(size int64) error {
	return overLimit(1, "the document has %d bytes, more than the limit of %d MiB", size, MaxBytes>>20)
}

func tooDeep(line int) error {
	return overLimit(line, "the document is nested more deeply than the limit of %d levels", MaxDepth)
}

func tooManyValues(limit int) error {
	return overLimit(1, "the document has more than the limit of %d values", limit)
}

// refuseUnparsed comes before the parser, which makes 160 bytes of each node and
// has no limit of its own.
func refuseUnparsed(text []byte, maxValues int) error {
	switch {
	case len(text) > MaxBytes+len("\n"):
		return TooLarge(int64(len(text)))
	case len(text) > maxValues && EstimateValues(text) > maxValues:
		return tooManyValues(maxValues)
	}
	return nil
}

// weight is what a node stands for once its aliases are expanded.
type weight struct{ values, bytes int }

// scale weighs the documents of one text without expanding them.
type scale struct {
	total, limit weight
	// anchored holds the zero weight for a node that is still being weighed.
	anchored map[*yaml.Node]weight
	aliased  bool
}

func newScale(textBytes, maxValues int) scale {
	return scale{limit: weight{maxValues, min(1<<20+100*textBytes, 2*MaxBytes)}, anchored: map[*yaml.Node]weight{}}
}

func (s *scale) add(node *yaml.Node) error {
	before := s.total
	if node.Anchor != "" {
		s.anchored[node] = weight{}
	}
	own := weight{1, len(node.Value)}
	if node.Kind == yaml.AliasNode {
		if own, s.aliased = s.anchored[node.Alias], true; own.values == 0 {
			return tooDeep(node.Line)
		}
	}
	s.total = weight{before.values + own.values, before.bytes + own.bytes}
	for i, child := range node.Content {
		valuesBefore := s.total.values
		if err := s.add(child); err != nil {
			return err
		}
		switch {
		case node.Kind != yaml.MappingNode:
		case i%2 == 0:
			s.total.values-- // A key is no value.
		case isMergeKey(node.Content[i-1]):
			// Each merge in a chain copies the entries again.
			s.total.bytes += 8 * (s.total.values - valuesBefore)
		}
	}
	if node.Anchor != "" {
		s.anchored[node] = weight{s.total.values - before.values, s.total.bytes - before.bytes}
	}
	switch {
	case s.total.values <= s.limit.values && s.total.bytes <= s.limit.bytes:
		return nil
	case s.aliased || s.total.values <= s.limit.values:
		return overLimit(1, "the document's aliases expand to far more than its own size, which is over the limit")
	}
	return tooManyValues(s.limit.values)
}
