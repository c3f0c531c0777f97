package suggest

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Schema is a Go struct, or a CRD's schema of an object with properties. It must be comparable.
type Schema interface {
	// FieldNames are sorted. A search asks for them often.
	FieldNames() []string
	// Inside returns the schema of a field, or of the items of a list or map. It is nil
	// for a field that holds no fields.
	Inside(name string) (inner Schema, hasItems bool)
}

// Place is a part of an object that has fields.
type Place struct {
	Schema Schema
	Path   *field.Path
	// Parent is the nearest Place above, or nil.
	Parent *Place
}

// Remedy ends a message about a field that the place does not have.
func (p *Place) Remedy(name string) string {
	if _, misspelt := Nearest(name, p.Schema.FieldNames()); !misspelt {
		if homes := p.Homes(name); homes != "" {
			return "it belongs " + homes
		}
	}
	return Remedy(name, p.Schema.FieldNames())
}

const (
	// Further away, a field of the same name is likely to mean something else.
	maxDistance = 4
	maxHomes    = 3
	// maxSearched bounds the work for each finding in a large schema.
	maxSearched = 500
)

// Homes says where a field of this name can be, such as "in spec.template.spec". It gives
// the nearest places below, above and beside this one, and is empty if there are none.
func (p *Place) Homes(name string) string {
	reached, searched := []candidate{{Place: *p}}, 0
	for range maxDistance {
		var next []candidate
		for _, from := range reached {
			if next = from.appendNeighbours(next); searched+len(next) > maxSearched {
				break
			}
		}
		var homes []string
		for _, c := range next {
			if _, has := slices.BinarySearch(c.Schema.FieldNames(), name); has && len(homes) < maxHomes {
				homes = append(homes, c.String())
			}
		}
		if len(homes) > 0 {
			return strings.Join(homes, " or ")
		}
		if reached, searched = next, searched+len(next); searched > maxSearched {
			break
		}
	}
	return ""
}

// candidate is a place that the search has reached. One reached from above has no parent.
type candidate struct {
	Place
	// from is the schema below, if the search has come up from there.
	from Schema
}

func (c candidate) String() string {
	if c.Path == nil {
		return "at the top of the object"
	}
	return "in " + c.Path.String()
}

func (c candidate) appendNeighbours(next []candidate) []candidate {
	if c.Parent != nil {
		next = append(next, candidate{Place: *c.Parent, from: c.Schema})
	}
	for _, name := range c.Schema.FieldNames() {
		// Servers write these, so what an author wrote was not meant for them.
		if name == "status" || name == "managedFields" {
			continue
		}
		inner, hasItems := c.Schema.Inside(name)
		if inner == nil || inner == c.from {
			continue
		}
		path := c.Path.Child(name)
		if hasItems {
			path = path.Key("*")
		}
		next = append(next, candidate{Place: Place{Schema: inner, Path: path}})
	}
	return next
}
