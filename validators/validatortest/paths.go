package validatortest

import (
	"regexp"
	"slices"
	"strconv"

	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

var listIndex = regexp.MustCompile(`\[[0-9]+\]`)

// isRealPath says whether a path exists in the object, or names missing fields that
// the object could have. A list item cannot be missing.
func (s *subject) isRealPath(review validators.Review, path string) bool {
	object := s.decode(review.Object)
	at := fieldpath.Resolve(object, path)
	if at.Missing == "" {
		return true
	}
	steps := at.Steps
	for rest := at.Missing; rest != ""; {
		bracketed := rest[0] == '['
		var name string
		name, rest = fieldpath.Cut(rest)
		if _, err := strconv.Atoi(name); (bracketed && err == nil) || (!bracketed && name == "") {
			return false
		}
		steps = append(steps, fieldpath.Step{Key: name})
	}
	filled, fits := s.withValueAt(object, steps)
	if !fits {
		return false
	}
	kind, _ := object.(map[string]any)["kind"].(string)
	place := kind + " " + listIndex.ReplaceAllString(path, "[]")
	if _, tried := s.probed[place]; !tried {
		s.probed[place] = s.knowsField(review, filled, path)
	}
	return s.probed[place]
}

// knowsField asks the validator itself, by showing it the object with the field filled in.
func (s *subject) knowsField(review validators.Review, filled any, path string) bool {
	parameters := s.parametersOf(review)
	parameters["unknownFields"], parameters["exempt"] = "error", []string{}
	review.Parameters = s.encode(parameters)
	before := s.review(review)
	review.Object = s.encode(filled)
	after := s.review(review)
	if s.PartialTypes {
		// No field is unknown to it, but one that it does not read changes nothing.
		return !slices.EqualFunc(findingsOf(before), findingsOf(after), func(a, b validators.Finding) bool {
			return a.Rule == b.Rule && a.Field == b.Field && a.Message == b.Message
		})
	}
	return !has(after, func(f validators.Finding) bool {
		return f.Rule == s.Name+"/unknown-field" && fieldpath.Within(path, f.Field)
	})
}

// withValueAt fills in a field, and the objects that lead to it, with a value that fits hardly any type.
func (s *subject) withValueAt(node any, steps []fieldpath.Step) (_ any, fits bool) {
	if len(steps) == 0 {
		return [][]bool{{true}}, true
	}
	step, rest := steps[0], steps[1:]
	switch node := node.(type) {
	case nil:
		return s.withValueAt(map[string]any{}, steps)
	case map[string]any:
		node[step.Key], fits = s.withValueAt(node[step.Key], rest)
	case []any:
		if step.IsIndex {
			node[step.Index], fits = s.withValueAt(node[step.Index], rest)
		}
	case string:
		// Only a document embedded in a string has fields.
		var document map[string]any
		if yaml.Unmarshal([]byte(node), &document) == nil && document != nil {
			filled, fits := s.withValueAt(document, steps)
			return string(s.encode(filled)), fits
		}
	}
	return node, fits
}
