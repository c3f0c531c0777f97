package customresource

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

func (c *check) reportFaults() error {
	c.faults = slices.DeleteFunc(c.faults, c.isBesideTheWrite)
	if len(c.faults) == 0 {
		return nil
	}
	var submitted any
	if err := utiljson.Unmarshal(c.Object, &submitted); err != nil {
		return err
	}
	for i, f := range c.faults {
		if at := nearestPlace(submitted, f.at); at != f.at {
			c.faults[i].at, c.faults[i].message = at, fmt.Sprintf("at %s, once defaults and stored values are filled in: %s", f.at, f.message)
		}
	}

	// Wrong types go last: reporting one hides what follows at its path, even when
	// it is itself only a warning.
	for _, f := range c.faults {
		if f.rule != wrongType {
			view, message := c.weigh(f)
			view.ReportErrors(f.rule, &field.Error{Type: f.kind, Field: f.at, Detail: message})
		}
	}
	for _, f := range c.faults {
		if f.rule == wrongType {
			view, message := c.weigh(f)
			view.WrongType(field.NewPath(f.at), "%s", message)
		}
	}
	return nil
}

// isBesideTheWrite says whether a ratcheted fault is in the part of the object that
// this update cannot change. Only the strict profile cares about those.
func (c *check) isBesideTheWrite(f fault) bool {
	if !f.ratcheted || c.Profile == validators.Strict && !c.Manifest || c.version.Subresources.Status == nil {
		return false
	}
	return f.at != "" && fieldpath.Within(f.at, "status") != c.isStatusUpdate()
}

var listIndex = regexp.MustCompile(`\[[0-9]+\]`)

// nearestPlace cuts a path short where it leads into a list or a scalar that the
// submitted object does not have so. Missing members of an object are real places.
func nearestPlace(submitted any, path string) string {
	found := fieldpath.Resolve(submitted, path)
	existing := len(path) - len(found.Missing)
	switch found.Value.(type) {
	case nil, map[string]any:
		index := listIndex.FindStringIndex(found.Missing)
		if index == nil {
			return path
		}
		return path[:existing+index[0]]
	default:
		if found.Missing == "" {
			return path
		}
		return strings.TrimSuffix(path[:existing], ".")
	}
}

// weigh tells whether a fault is an error or a warning, and why a warning.
func (c *check) weigh(f fault) (*validators.Check, string) {
	// Before ratcheting, servers held every update to the whole schema.
	unforgiving := c.Profile == validators.Strict && (f.rule == ruleSchema || f.rule == wrongType)
	switch {
	case f.uncertain:
		return c.AsWarnings(), "not certain, as Gatekeeper rounds integers beyond 2^53: " + f.message
	case f.ratcheted && !unforgiving:
		// The template knows a ratcheted finding by these words.
		return c.AsWarnings(), "tolerated in this update: " + f.message
	case f.inherited:
		return c.AsPreexisting(), f.message
	default:
		return c.Check, f.message
	}
}
