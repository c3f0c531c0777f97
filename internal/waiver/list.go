package waiver

import (
	"fmt"
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// Object is what a waiver can say of an object.
type Object struct {
	Kind            schema.GroupKind
	Namespace, Name string
}

// Finding is what a waiver can say of a finding.
type Finding struct {
	Rule, Field, Fingerprint string
}

// List is waivers, indexed by how their namespaces and names start. It is safe for concurrent use.
type List struct {
	waivers []Waiver
	used    []atomic.Bool
	byStart map[start][]int
	// lengths are those of the starts.
	lengths  map[[2]int]bool
	patterns patterns
}

type start struct{ namespace, name string }

// Fault is why one waiver of a list cannot be used.
type Fault struct {
	Index int
	Cause error
}

func (f *Fault) Error() string { return fmt.Sprintf("waivers[%d]: %v", f.Index, f.Cause) }

// NewList refuses, with a *Fault, a waiver that is malformed or for none of the rules.
func NewList(waivers []Waiver, ruleIDs []string) (*List, error) {
	l := &List{waivers: waivers, used: make([]atomic.Bool, len(waivers)), byStart: make(map[start][]int, len(waivers)), lengths: map[[2]int]bool{}}
	knownRules := map[string]bool{}
	for i := range waivers {
		w := &waivers[i]
		if err := w.Check(); err != nil {
			return nil, &Fault{i, err}
		}
		if !knownRules[w.Rule] && !slices.ContainsFunc(ruleIDs, func(id string) bool { return MatchesRule(w.Rule, id) }) {
			return nil, &Fault{i, fmt.Errorf("no rule matches %q; %s", w.Rule, suggest.Remedy(w.Rule, ruleIDs))}
		}
		knownRules[w.Rule] = true
		s := start{fixedStart(w.Namespace), fixedStart(w.Name)}
		l.byStart[s], l.lengths[[2]int{len(s.namespace), len(s.name)}] = append(l.byStart[s], i), true
	}
	return l, nil
}

// Selection is the waivers of a list that hold for one object on one day.
type Selection struct {
	list    *List
	indexes []int
}

// For selects nothing from a nil list.
func (l *List) For(o Object, today string) Selection {
	selected := Selection{list: l}
	if l == nil {
		return selected
	}
	for length := range l.lengths {
		if length[0] > len(o.Namespace) || length[1] > len(o.Name) {
			continue
		}
		for _, i := range l.byStart[start{o.Namespace[:length[0]], o.Name[:length[1]]}] {
			if w := &l.waivers[i]; !w.isExpired(today) && l.isFor(w, o) {
				selected.indexes = append(selected.indexes, i)
			}
		}
	}
	slices.Sort(selected.indexes)
	return selected
}

func (l *List) isFor(w *Waiver, o Object) bool {
	return l.patterns.match(w.Namespace, o.Namespace) && l.patterns.match(w.Name, o.Name) &&
		(l.patterns.match(w.Kind, o.Kind.Kind) || l.patterns.match(w.Kind, o.Kind.String()))
}

// HasRule says whether some finding of the rule could be covered.
func (s Selection) HasRule(ruleID string) bool {
	return slices.ContainsFunc(s.indexes, func(i int) bool { return MatchesRule(s.list.waivers[i].Rule, ruleID) })
}

// Find returns the first waiver that covers the finding, or nil.
func (s Selection) Find(f Finding) (first *Waiver) {
	for _, i := range s.indexes {
		if first != nil && s.list.used[i].Load() {
			continue
		}
		w := &s.list.waivers[i]
		if (w.Fingerprint == "" || w.Fingerprint == f.Fingerprint) && MatchesRule(w.Rule, f.Rule) && s.list.patterns.matchField(w.Field, f.Field) {
			if s.list.used[i].Store(true); first == nil {
				first = w
			}
		}
	}
	return first
}

// Usage sorts waivers by what they have done.
type Usage struct{ Used, Unused, Expired []Waiver }

// Usage says which waivers Find has found to cover something.
func (l *List) Usage(today string) (usage Usage) {
	for i, w := range l.waivers {
		switch {
		case w.isExpired(today):
			usage.Expired = append(usage.Expired, w)
		case l.used[i].Load():
			usage.Used = append(usage.Used, w)
		default:
			usage.Unused = append(usage.Unused, w)
		}
	}
	return usage
}
