package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

// Keys come from the objects under review, so only a few short ones are kept.
const (
	maxKeysInNote = 5
	maxKeyBytes   = 100
)

type notes struct {
	mu       sync.Mutex
	warnings []string
	// misses has the first keys in the alphabet, and one more if there are more.
	misses map[miss][]string
}

type miss struct {
	need     *validators.Need
	presence validators.Presence
}

// missed leaves it to validators to report what is absent, and to a run to report the
// kinds that nothing defines. Only settings, which have names, may be absent without a finding.
func (n *notes) missed(need *validators.Need, key string, presence validators.Presence) {
	if need.DefinesKinds || presence == validators.Absent && len(need.Names) == 0 {
		return
	}
	key = strings.Clone(printable.Line(key, maxKeyBytes))
	n.mu.Lock()
	defer n.mu.Unlock()
	keys := n.misses[miss{need, presence}]
	if i, known := slices.BinarySearch(keys, key); !known {
		if n.misses == nil {
			n.misses = map[miss][]string{}
		}
		n.misses[miss{need, presence}] = slices.Insert(keys, i, key)[:min(len(keys), maxKeysInNote)+1]
	}
}

// Warn adds to the notes what a validator said when it read an object.
func (w *World) Warn(kind, name string, warnings []string) {
	for _, warning := range warnings {
		w.note(fmt.Sprintf("%s %s: %s", kind, name, warning))
	}
}

func (w *World) note(line string) {
	w.notes.mu.Lock()
	defer w.notes.mu.Unlock()
	if !slices.Contains(w.notes.warnings, line) {
		w.notes.warnings = append(w.notes.warnings, line)
	}
}

// Lacked says whether a review so far has looked for an object of this kind that was not loaded.
func (w *World) Lacked(kind schema.GroupKind) bool {
	w.notes.mu.Lock()
	defer w.notes.mu.Unlock()
	return slices.ContainsFunc(w.needs, func(need *validators.Need) bool {
		return need.GroupKind() == kind && len(w.notes.misses[miss{need, validators.NotLoaded}]) > 0
	})
}

// Notes says, once for each kind, what the reviews so far have looked up in vain.
func (w *World) Notes() []string {
	w.notes.mu.Lock()
	defer w.notes.mu.Unlock()
	lines := slices.Clone(w.notes.warnings)
	for _, need := range w.needs {
		effect := cmp.Or(need.Without, "some checks were left out")
		if keys := w.notes.misses[miss{need, validators.NotLoaded}]; len(keys) > 0 {
			lines = append(lines, fmt.Sprintf("no %s %s was loaded, so %s; give your cluster's with --with", need.Kind, anyOf(keys), effect))
		}
		if keys := w.notes.misses[miss{need, validators.Absent}]; len(keys) > 0 {
			place := "the cluster"
			if namespace := *w.cluster[need].complete.Load(); namespace != "" {
				place = "the namespace " + namespace
			}
			lines = append(lines, fmt.Sprintf("%s has no %s %s, so %s", place, need.Kind, anyOf(keys), effect))
		}
	}
	return lines
}

func anyOf(keys []string) string {
	last := len(keys) - 1
	switch last {
	case 0:
		return keys[0]
	case maxKeysInNote:
		return "such as " + strings.Join(keys[:last], ", ")
	}
	return strings.Join(keys[:last], ", ") + " or " + keys[last]
}
