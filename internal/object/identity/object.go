// Package identity recognises a place in an object after its lists have been reordered
// and other parts edited. It decodes only what lies on the paths that it is given.
package identity

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// Options say what an object's text does not.
type Options struct {
	// ListKeys, if set, returns the fields that identify an item of the list at a path.
	// Where it returns none, the usual ones do.
	ListKeys func(list string) []string
	// Embedded, if set, returns the JSON of the document in a string, or nil.
	Embedded func(text string) []byte
}

// Object finds paths in one object.
type Object struct {
	options    Options
	root       jsonscan.Value
	containers map[jsonscan.Value]*container
}

// Of indexes valid JSON.
func Of(object []byte, options Options) *Object {
	return &Object{options: options, root: jsonscan.Index(object), containers: map[jsonscan.Value]*container{}}
}

// container is a map or list that some path leads into.
type container struct {
	members map[string]jsonscan.Value
	// nameLengths are those of the members' names, the longest first.
	nameLengths []int
	items       []jsonscan.Value
	listKeys    []string
	itemKeys    map[int]string
}

// step leads from a container to one of its values.
type step struct {
	fieldpath.Step
	from *container
	to   jsonscan.Value
}

// Place is a value of one object, or a field that is missing from it. Two spellings of
// a path have equal places.
type Place struct {
	value   jsonscan.Value
	missing string
}

// Place finds a path.
func (o *Object) Place(path string) Place {
	_, place := o.follow(path)
	return place
}

// HoldsValues says whether the path leads to a map or list that is not empty.
func (o *Object) HoldsValues(path string) bool {
	steps, place := o.follow(path)
	if place.missing != "" || place.value.IsText() {
		return false
	}
	opened := o.open(place.value, steps)
	return len(opened.members)+len(opened.items) > 0
}

func (o *Object) follow(path string) ([]step, Place) {
	var steps []step
	at := Place{o.root, path}
	for at.missing != "" {
		next, rest, found := o.open(at.value, steps).descend(at.missing)
		if !found {
			break
		}
		steps, at = append(steps, next), Place{next.to, rest}
	}
	return steps, at
}

func (o *Object) open(value jsonscan.Value, at []step) *container {
	if known, visited := o.containers[value]; visited {
		return known
	}
	opened := &container{}
	o.containers[value] = opened
	if value.IsText() && o.options.Embedded != nil {
		if document := o.options.Embedded(string(value.Text())); len(document) > 0 && document[0] == '{' {
			value = jsonscan.Index(document)
		}
	}
	if value.IsList() {
		opened.items, opened.itemKeys = slices.Collect(value.Items()), map[int]string{}
		opened.listKeys = o.declaredKeys(at)
	} else if value.IsObject() {
		opened.readMembers(value)
	}
	return opened
}

func (o *Object) declaredKeys(list []step) []string {
	if o.options.ListKeys == nil {
		return nil
	}
	path := make([]fieldpath.Step, len(list))
	for i, s := range list {
		path[i] = s.Step
	}
	return o.options.ListKeys(fieldpath.Join(path).String())
}

func (c *container) readMembers(object jsonscan.Value) {
	c.members = map[string]jsonscan.Value{}
	for name, member := range object.Members() {
		text := string(name.Text())
		c.members[text] = member
		if i, listed := slices.BinarySearchFunc(c.nameLengths, len(text), func(a, b int) int { return b - a }); !listed {
			c.nameLengths = slices.Insert(c.nameLengths, i, len(text))
		}
	}
}

// descend takes the first step of a path. A name may hold dots and brackets, so the
// longest that the container has wins: "a.b" before "a".
func (c *container) descend(path string) (next step, rest string, found bool) {
	if c.members == nil {
		first, rest := fieldpath.Cut(path)
		index, err := strconv.Atoi(first)
		if err != nil || index < 0 || index >= len(c.items) {
			return step{}, "", false
		}
		return step{fieldpath.Step{Index: index, IsIndex: true}, c, c.items[index]}, rest, true
	}
	body, bracketed := strings.CutPrefix(path, "[")
	for _, length := range c.nameLengths {
		if length > len(body) {
			continue
		}
		name, rest, closed := body[:length], body[length:], true
		if bracketed {
			rest, closed = strings.CutPrefix(rest, "]")
		}
		if !closed || (rest != "" && rest[0] != '.' && rest[0] != '[') {
			continue
		}
		if member, exists := c.members[name]; exists {
			return step{fieldpath.Step{Key: name}, c, member}, strings.TrimPrefix(rest, "."), true
		}
	}
	return step{}, "", false
}
