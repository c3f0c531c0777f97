// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is closest to name, if any is close.
func Nearest(name string, known []string) (string, bool) {
	lower := strings.ToLower(name)
	// Two edits cover a swapped pair of letters; longer names may be further off.
	limit := min(max(2, len(name)/3), len(name)-1)
	nearest := ""
	for _, candidate := range known {
		if len(candidate) > len(name)+limit || len(candidate) < len(name)-limit {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance < limit || (distance == limit && (nearest == "" || candidate < nearest)) {
			nearest, limit = candidate, distance
		}
	}
	return nearest, nearest != ""
}

// Remedy ends a message about an unknown name.
func Remedy(name string, known []string) string {
	if nearest, found := Nearest(name, known); found {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "remove it"
}

// Choice is Remedy for a list that is short enough to show.
func Choice(name string, known []string) string {
	if _, found := Nearest(name, known); found {
		return Remedy(name, known)
	}
	return "use one of " + strings.Join(known, ", ")
}
