package fieldpath

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Pairing finds the places of an object in its older version.
type Pairing struct {
	object, old any
	listKeys    func(list string) []string
	// items holds, for each list visited, the old index of each item or -1.
	items        map[string][]int
	counterparts map[string]Counterpart

	documents, oldDocuments documents
}

// usualKeys identify the items of Kubernetes lists, in order of preference.
var usualKeys = []string{"name", "key", "type", "id", "mountPath", "tag"}

// Pair decodes two versions of an object. listKeys, which may be nil, returns the
// fields that identify an item of the list at a path.
func Pair(object, old []byte, listKeys func(list string) []string) (*Pairing, error) {
	p := &Pairing{listKeys: listKeys, items: map[string][]int{}, counterparts: map[string]Counterpart{}, documents: documents{}, oldDocuments: documents{}}
	if err := utiljson.Unmarshal(object, &p.object); err != nil {
		return nil, err
	}
	return p, utiljson.Unmarshal(old, &p.old)
}

// OldPlace names a path of the old object in a way that does not depend on its spelling.
func (p *Pairing) OldPlace(path string) string {
	at := p.oldDocuments.resolve(p.old, path)
	return place(at.Steps, at.Missing)
}

// Counterpart is what the old object has where the object has some path.
type Counterpart struct {
	// Place is the OldPlace, or empty if there is none.
	Place string
	// Unchanged says that the value is the same, or is missing in both.
	Unchanged bool

	entries, oldEntries map[string]int
}

// Entry is as much of a key, value or item as a finding keeps.
func Entry(text string) string {
	return fmt.Sprintf("%.80s", text)
}

// HadEntry says whether an Entry of the map or list is there no more often than it was.
func (c Counterpart) HadEntry(entry string) bool {
	return c.entries[entry] > 0 && c.entries[entry] <= c.oldEntries[entry]
}

func entriesOf(container any) map[string]int {
	entries := map[string]int{}
	count := func(entry any) {
		if text, isText := entry.(string); isText && text != "" {
			entries[Entry(text)]++
		}
	}
	members, _ := container.(map[string]any)
	for key, value := range members {
		count(key)
		count(value)
	}
	items, _ := container.([]any)
	for _, item := range items {
		count(item)
	}
	return entries
}

// Counterpart finds a path of the object in the old one.
func (p *Pairing) Counterpart(path string) Counterpart {
	// Many findings can share the path of one large map.
	known, visited := p.counterparts[path]
	if !visited {
		known = p.findCounterpart(path)
		p.counterparts[path] = known
	}
	return known
}

func (p *Pairing) findCounterpart(path string) Counterpart {
	at := p.documents.resolve(p.object, path)
	oldSteps := slices.Clone(at.Steps)
	node, oldNode := p.object, p.old
	for i, step := range at.Steps {
		if step.IsIndex {
			list, _ := node.([]any)
			oldList, _ := oldNode.([]any)
			index := p.oldIndexes(at.Steps[:i], list, oldList)[step.Index]
			if index < 0 {
				return Counterpart{}
			}
			oldSteps[i].Index = index
			node, oldNode = list[step.Index], oldList[index]
			continue
		}
		members, _ := p.documents.embedded(at.Steps[:i], node).(map[string]any)
		oldMembers, _ := p.oldDocuments.embedded(oldSteps[:i], oldNode).(map[string]any)
		var existed bool
		if oldNode, existed = oldMembers[step.Key]; !existed {
			return Counterpart{}
		}
		node = members[step.Key]
	}
	// A missing field has no value to compare; its place shows if it was missing before.
	old := Counterpart{Place: place(oldSteps, at.Missing), Unchanged: at.Missing != "" || reflect.DeepEqual(node, oldNode)}
	if !old.Unchanged {
		old.entries, old.oldEntries = entriesOf(node), entriesOf(oldNode)
	}
	return old
}

func place(steps []Step, missing string) string {
	return Join(steps).String() + "\x00" + missing
}

// oldIndexes pairs items that are equal, then those with the same keys, and last
// those at the same index of which one has no key, such as a name that a server fills in.
func (p *Pairing) oldIndexes(steps []Step, list, oldList []any) []int {
	path := Join(steps).String()
	if known, visited := p.items[path]; visited {
		return known
	}
	var keys []string
	if p.listKeys != nil {
		keys = p.listKeys(path)
	}

	paired := slices.Repeat([]int{-1}, len(list))
	taken := make([]bool, len(oldList))
	pairBy := func(identify func(item any) string) {
		waiting := map[string][]int{}
		for i, item := range oldList {
			if id := identify(item); !taken[i] && id != "" {
				waiting[id] = append(waiting[id], i)
			}
		}
		for i, item := range list {
			if id := identify(item); paired[i] < 0 && len(waiting[id]) > 0 {
				paired[i], waiting[id] = waiting[id][0], waiting[id][1:]
				taken[paired[i]] = true
			}
		}
	}
	pairBy(canonical)
	pairBy(func(item any) string { return keyOf(item, keys) })
	for i := range min(len(list), len(oldList)) {
		if paired[i] < 0 && !taken[i] && (keyOf(list[i], keys) == "" || keyOf(oldList[i], keys) == "") {
			paired[i] = i
		}
	}
	p.items[path] = paired
	return paired
}

func keyOf(item any, keys []string) string {
	members, _ := item.(map[string]any)
	if len(keys) > 0 {
		values := make([]any, len(keys))
		for i, key := range keys {
			values[i] = members[key]
		}
		return canonical(values)
	}
	for _, key := range usualKeys {
		if value, has := members[key]; has {
			return key + canonical(value)
		}
	}
	return ""
}

func canonical(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return ""
	}
	return string(text)
}
