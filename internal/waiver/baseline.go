package waiver

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Baseline makes a waiver for each error that it is shown. It is safe for concurrent use.
type Baseline struct {
	Reason string

	mutex sync.Mutex
	made  map[debt]*Waiver
}

type debt struct {
	Object
	fingerprint string
}

var listIndex = regexp.MustCompile(`\[[0-9]+\]`)

// Add returns a waiver for this finding alone. It names no file, line or index, which would not last.
func (b *Baseline) Add(o Object, f Finding) *Waiver {
	w := &Waiver{
		Rule: f.Rule, Kind: new(literal(o.Kind.Kind)), Namespace: new(literal(o.Namespace)), Name: new(literal(o.Name)),
		Fingerprint: f.Fingerprint, Reason: b.Reason,
	}
	// The fingerprint decides. The field is there for readers.
	const longestField = 200
	if len(f.Field) <= longestField {
		w.Field = listIndex.ReplaceAllLiteralString(literal(f.Field), "[*]")
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.made == nil {
		b.made = map[debt]*Waiver{}
	}
	b.made[debt{o, f.Fingerprint}] = w
	return w
}

// Waivers lists those made, but for the kinds to leave out.
func (b *Baseline) Waivers(leaveOut func(schema.GroupKind) bool) []Waiver {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var waivers []Waiver
	for d, w := range b.made {
		if !leaveOut(d.Kind) {
			waivers = append(waivers, *w)
		}
	}
	slices.SortFunc(waivers, func(x, y Waiver) int {
		return cmp.Or(cmp.Compare(*x.Namespace, *y.Namespace), cmp.Compare(*x.Kind, *y.Kind), cmp.Compare(*x.Name, *y.Name),
			cmp.Compare(x.Field, y.Field), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Fingerprint, y.Fingerprint))
	})
	return waivers
}
