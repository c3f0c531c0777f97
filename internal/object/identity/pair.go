package identity

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// Pairing finds the places of an object in its older version.
type Pairing struct {
	ctx         context.Context
	object, old *Object
	// items holds, for each list visited, the old index of each item or -1.
	items   map[*container][]int
	entries map[jsonscan.Value]map[string]int
}

// Pair compares two versions of an object. Once the context ends, it finds no counterparts.
func Pair(ctx context.Context, object, old *Object) *Pairing {
	return &Pairing{ctx: ctx, object: object, old: old, items: map[*container][]int{}, entries: map[jsonscan.Value]map[string]int{}}
}

// Counterpart returns the old object's place for a path, if the fault there is as it was:
// the value is the same or missing in both, or the entry is in that map or list no more
// often than before.
func (p *Pairing) Counterpart(path, entry string) (old Place, unchanged bool) {
	steps, place := p.object.follow(path)
	old = Place{p.old.root, place.missing}
	for i, s := range steps {
		if p.ctx.Err() != nil {
			return Place{}, false
		}
		from := p.old.open(old.value, steps[:i])
		if !s.IsIndex {
			old.value = from.members[s.Key]
		} else if index := p.oldIndexes(s.from, from)[s.Index]; index >= 0 {
			old.value = from.items[index]
		} else {
			return Place{}, false
		}
		if old.value == (jsonscan.Value{}) {
			return Place{}, false
		}
	}
	// A missing field has no value to compare; its place shows if it was missing before.
	if place.missing != "" || place.value.Digest() == old.value.Digest() {
		return old, true
	}
	if entry == "" {
		return old, false
	}
	count := p.entriesOf(place.value)[entry]
	return old, count > 0 && count <= p.entriesOf(old.value)[entry]
}

// Entry is as much of a key, value or item as a finding keeps.
func Entry(text string) string {
	const longest = 80
	end := 0
	for range longest {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end]
}

func (p *Pairing) entriesOf(value jsonscan.Value) map[string]int {
	// Many findings can share the path of one large map.
	if known, visited := p.entries[value]; visited {
		return known
	}
	entries := map[string]int{}
	count := func(entry jsonscan.Value) {
		if entry.IsText() {
			entries[Entry(string(entry.Text()))]++
		}
	}
	for name, member := range value.Members() {
		count(name)
		count(member)
	}
	for item := range value.Items() {
		count(item)
	}
	p.entries[value] = entries
	return entries
}

// oldIndexes pairs items that are equal, then those with the same keys, and last
// those at the same index of which one has no key, such as a name that a server fills in.
func (p *Pairing) oldIndexes(list, old *container) []int {
	if known, visited := p.items[list]; visited {
		return known
	}
	paired, taken := slices.Repeat([]int{-1}, len(list.items)), make([]bool, len(old.items))
	key := func(item jsonscan.Value) string { return keyOf(item, list.listKeys) }
	pairBy(p.ctx, jsonscan.Value.Digest, list.items, old.items, paired, taken)
	pairBy(p.ctx, key, list.items, old.items, paired, taken)
	for i := range min(len(paired), len(taken)) {
		if paired[i] < 0 && !taken[i] && p.ctx.Err() == nil && (key(list.items[i]) == "" || key(old.items[i]) == "") {
			paired[i] = i
		}
	}
	p.items[list] = paired
	return paired
}

// pairBy pairs the items left that have the same identity, in order. A zero identity is none.
func pairBy[ID comparable](ctx context.Context, identify func(jsonscan.Value) ID, items, old []jsonscan.Value, paired []int, taken []bool) {
	var none ID
	// The old items of one identity form a chain of their indexes plus one.
	first, next := map[ID]int{}, make([]int, len(old))
	for i, item := range slices.Backward(old) {
		if taken[i] || ctx.Err() != nil {
			continue
		}
		if id := identify(item); id != none {
			next[i], first[id] = first[id], i+1
		}
	}
	for i, item := range items {
		if paired[i] >= 0 || ctx.Err() != nil {
			continue
		}
		id := identify(item)
		if index := first[id] - 1; index >= 0 {
			paired[i], taken[index], first[id] = index, true, next[index]
		}
	}
}
