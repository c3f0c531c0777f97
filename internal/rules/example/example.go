// Package example turns a rule's examples into reviews.
package example

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

// Review builds the review that an example of a validator's rule stands for.
func Review(d validators.Description, rule *validators.Rule, e validators.Example) (validators.Review, error) {
	review := validators.Review{Validator: d.Name, Operation: validators.Create}
	base := cmp.Or(e.Base, d.Sample)
	var err error
	if review.Object, err = Apply(base, e.Before, e.Change); err != nil {
		return review, err
	}
	if e.With != "" {
		if review.World, err = World(d.Needs, e.With); err != nil {
			return review, fmt.Errorf("related objects: %w", err)
		}
	}
	switch e.As {
	case validators.AsCreate:
	case validators.AsManifest:
		review.Manifest = true
	case validators.AsStored:
		review.Operation = validators.Stored
	case validators.AsStatusUpdate:
		review.SubResource = validators.StatusSubResource
		fallthrough
	case validators.AsUpdate:
		review.Operation = validators.Update
		if review.OldObject, err = Apply(base, e.Before); err != nil {
			return review, err
		}
	default:
		return review, fmt.Errorf("unknown submission %q", e.As)
	}
	review.Parameters, err = Apply("profile: "+string(cmp.Or(rule.Profile, validators.Upstream)), e.Parameters)
	return review, err
}

// Apply makes changes, written as for validators.Example, to a YAML object and
// returns it as JSON.
func Apply(base string, changes ...string) (json.RawMessage, error) {
	var tree any
	if err := utilyaml.Unmarshal([]byte(Dedent(base)), &tree); err != nil {
		return nil, fmt.Errorf("base object: %w", err)
	}
	for _, change := range changes {
		var err error
		if tree, err = Change(tree, change); err != nil {
			return nil, err
		}
	}
	return json.Marshal(tree)
}

// Change makes one change to decoded JSON, a path at a time in the order written.
func Change(tree any, change string) (any, error) {
	edits, err := Edits(change)
	if err != nil {
		return nil, err
	}
	return Make(tree, edits)
}

// Edit is one path of a change, with its new value.
type Edit struct {
	Path  string
	Value any
}

// Edits reads a change.
func Edits(change string) ([]Edit, error) {
	var document yamlv3.Node
	if err := yamlv3.Unmarshal([]byte(Dedent(change)), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	mapping := document.Content[0]
	if mapping.Kind != yamlv3.MappingNode {
		return nil, fmt.Errorf("%q is not a mapping from paths to values", change)
	}
	var edits []Edit
	for pair := range slices.Chunk(mapping.Content, 2) {
		edit := Edit{Path: pair[0].Value}
		// Through text again, so that scalars are read as kubectl reads them.
		text, err := yamlv3.Marshal(pair[1])
		if err == nil {
			err = utilyaml.Unmarshal(text, &edit.Value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", edit.Path, err)
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// Make makes edits to decoded JSON, which it changes.
func Make(tree any, edits []Edit) (any, error) {
	for _, edit := range edits {
		var err error
		if tree, err = fieldpath.Set(tree, edit.Path, runtime.DeepCopyJSONValue(edit.Value)); err != nil {
			return nil, fmt.Errorf("%s: %w", edit.Path, err)
		}
	}
	return tree, nil
}

// Dedent removes the tabs that indent YAML inside Go source.
func Dedent(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "\t")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
