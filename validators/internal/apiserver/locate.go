package apiserver

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// Locator finds the places of Kubernetes' errors in what was submitted. Kubernetes writes
// paths of its internal types, misspells some, and leaves out the indexes of others.
type Locator struct {
	// Root is the path of Value in the object, and nil for a whole object.
	Root *field.Path
	// Type is the Go type of the submitted version, such as that of corev1.PodSpec.
	Type reflect.Type
	// Value is what was submitted, as decoded JSON.
	Value any
	// Merged, if set, is what was judged instead, in which lists may have further items.
	Merged any

	// entries has the keys and texts of each map and list that an error was about.
	entries map[string]map[string]bool
}

// Fault places an error whose path starts at Value: pass Kubernetes a nil path. Of a path
// that leads nowhere it keeps what is real, and starts the message with the rest.
func (l *Locator) Fault(err *field.Error) Fault {
	badText := BadText(err)
	at := place{path: l.Root, t: l.Type, value: l.Value, merged: l.Merged}
	rest := strings.TrimPrefix(strings.TrimPrefix(err.Field, "<nil>"), ".")
	for rest != "" {
		next, after, found := at.follow(rest, badText)
		if !found {
			break
		}
		at, rest = next, after
	}

	fault := Fault{Class: ClassOf(err), Type: err.Type, Field: at.path, Written: at.value != nil, Message: message(err)}
	if rest != "" {
		fault.Message = rest + ": " + fault.Message
	}
	if badText != "" && !at.secret && l.entriesAt(at)[badText] {
		fault.Entry = badText
	}
	return fault
}

func textOf(value any) string {
	if text := reflect.Indirect(reflect.ValueOf(value)); text.Kind() == reflect.String {
		return text.String()
	}
	return ""
}

func (l *Locator) entriesAt(at place) map[string]bool {
	if at.t == nil || at.t.Kind() != reflect.Map && at.t.Kind() != reflect.Slice {
		return nil
	}
	path := at.path.String()
	if entries, known := l.entries[path]; known {
		return entries
	}
	entries := map[string]bool{}
	values, _ := at.value.([]any)
	members, _ := at.value.(map[string]any)
	for key, value := range members {
		entries[key], values = true, append(values, value)
	}
	for _, value := range values {
		entries[textOf(value)] = true
	}
	if l.entries == nil {
		l.entries = map[string]map[string]bool{}
	}
	l.entries[path] = entries
	return entries
}

// place is a field that the submitted object has or could have.
type place struct {
	path *field.Path
	// t is nil inside a value that has no fixed fields.
	t             reflect.Type
	value, merged any
	// secret says that the values here must not be quoted.
	secret bool
}

var secretFields = []string{"env", "data", "stringData", "binaryData"}

// follow takes the first step of a path, and returns the rest.
func (p place) follow(path, badText string) (_ place, rest string, found bool) {
	switch {
	case p.t == nil || decode.IsLeaf(p.t):
		p.t = nil
		if _, isList := p.value.([]any); isList {
			return p.followIndex(path, badText)
		}
		return p.followKey(path)
	case p.t.Kind() == reflect.Slice:
		return p.followIndex(path, badText)
	case p.t.Kind() == reflect.Map:
		return p.followKey(path)
	default:
		return p.followField(path, badText)
	}
}

func (p place) followField(path, badText string) (_ place, rest string, found bool) {
	name, rest := fieldpath.Cut(path)
	own, found := p.field(name)
	if other, renamed := otherNames[p.t.Name()+"."+name]; renamed && (!found || !own.has(rest)) {
		if target, reached := p.followAll(other, badText); reached && (!found || target.has(rest) || target.isText()) {
			if target.isText() {
				rest = ""
			}
			return target, rest, true
		}
	}
	return own, rest, found
}

// field ignores letter case.
func (p place) field(name string) (_ place, found bool) {
	fields := decode.FieldsOf(p.t)
	i := slices.IndexFunc(fields.Names, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		return p, false
	}
	name = fields.Names[i]
	return p.member(p.path.Child(name), name, fields.Types[name]), true
}

// followAll takes a path whose first name is one of the type's own.
func (p place) followAll(path, badText string) (_ place, found bool) {
	name, path := fieldpath.Cut(path)
	for p, found = p.field(name); found && path != ""; {
		p, path, found = p.follow(path, badText)
	}
	return p, found
}

// has says whether the place is written, and with it the key with which the path starts, if it is a map.
func (p place) has(path string) bool {
	if p.t != nil && p.t.Kind() == reflect.Map && path != "" {
		p, _, _ = p.followKey(path)
	}
	return p.value != nil
}

// isText says whether a single value is written here.
func (p place) isText() bool {
	_, isObject := p.value.(map[string]any)
	_, isList := p.value.([]any)
	return p.value != nil && !isObject && !isList
}

func (p place) followKey(path string) (_ place, rest string, found bool) {
	// Kubernetes validates a Pod's overhead as if it were limits.
	if strings.HasPrefix(path, "limits[") && p.t != nil {
		path = strings.TrimPrefix(path, "limits")
	}
	members, _ := p.value.(map[string]any)
	key, rest := fieldpath.Cut(path)
	if steps := fieldpath.Resolve(members, path).Steps; len(steps) > 0 {
		key = steps[0].Key
		if rest = path[len(key):]; path[0] == '[' {
			rest = path[len(key)+len("[]"):]
		}
		rest = strings.TrimPrefix(rest, ".")
	} else if _, err := strconv.Atoi(key); err == nil || key == "" || p.t == nil && members == nil {
		return p, path, false
	}
	if path[0] == '[' {
		return p.member(p.path.Key(key), key, p.itemType()), rest, true
	}
	return p.member(p.path.Child(key), key, p.itemType()), rest, true
}

func (p place) followIndex(path, badText string) (_ place, rest string, found bool) {
	items, _ := p.value.([]any)
	merged, _ := p.merged.([]any)
	name, rest := fieldpath.Cut(path)
	next := place{t: withoutPointer(p.itemType()), secret: p.secret}
	index, err := strconv.Atoi(name)
	switch {
	case err != nil:
		index, rest = itemWith(items, name, badText), path
	case index >= 0 && index < len(merged) && items == nil && fieldpath.Within(p.path.String(), "status"):
		// A manifest has no status, so the item is named as the cluster has it.
		next.path = p.path.Index(index)
		return next, rest, true
	case index >= 0 && index < len(merged):
		next.merged = merged[index]
		index = counterpart(items, index, next.merged)
	}
	if index < 0 || index >= len(items) {
		return p, path, false
	}
	next.path, next.value = p.path.Index(index), items[index]
	return next, rest, true
}

// itemWith finds the item that an error without an index is about, or returns -1.
func itemWith(items []any, name, badText string) int {
	if len(items) == 1 {
		return 0
	}
	return slices.IndexFunc(items, func(item any) bool { return badText != "" && textOf(memberOf(item, name)) == badText })
}

// mergeKeys identify the items of the lists that kubectl merges, the most telling first.
var mergeKeys = []string{"mountPath", "devicePath", "containerPort", "port", "ip", "topologyKey", "uid", "name", "type"}

// counterpart finds a merged item among the submitted ones, or returns -1.
func counterpart(items []any, index int, merged any) int {
	for _, key := range mergeKeys {
		id := memberOf(merged, key)
		if id == nil {
			continue
		}
		same := func(item any) bool { return reflect.DeepEqual(memberOf(item, key), id) }
		if index < len(items) && same(items[index]) {
			break
		}
		return slices.IndexFunc(items, same)
	}
	return index
}

func (p place) member(path *field.Path, key string, t reflect.Type) place {
	return place{
		path: path, t: withoutPointer(t), value: memberOf(p.value, key), merged: memberOf(p.merged, key),
		secret: p.secret || slices.Contains(secretFields, key),
	}
}

func (p place) itemType() reflect.Type {
	if p.t == nil {
		return nil
	}
	return p.t.Elem()
}

func memberOf(object any, key string) any {
	members, _ := object.(map[string]any)
	return members[key]
}

func withoutPointer(t reflect.Type) reflect.Type {
	if t != nil && t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
