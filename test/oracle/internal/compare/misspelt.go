package compare

import (
	"regexp"
	"testing"
)

// Misspelling is a path that upstream reports and that the object does not have.
type Misspelling struct {
	// Upstream is a regular expression, and Real replaces what it matches; ${1} is a group.
	Upstream, Real string
	// Reason says what is wrong with upstream's path.
	Reason string
}

// Speller corrects upstream's paths.
type Speller struct {
	table    []Misspelling
	patterns []*regexp.Regexp
	used     []bool
}

// NewSpeller compiles a table, or fails the test.
func NewSpeller(t testing.TB, table []Misspelling) *Speller {
	t.Helper()
	s := &Speller{table: table, used: make([]bool, len(table))}
	for _, row := range table {
		pattern, err := regexp.Compile(row.Upstream)
		if err != nil {
			t.Fatal(err)
		}
		if row.Reason == "" {
			t.Fatalf("the misspelling %s needs a reason", row.Upstream)
		}
		s.patterns = append(s.patterns, pattern)
	}
	return s
}

// Correct applies every row that matches, in the order of the table.
func (s *Speller) Correct(path string) string {
	for i, pattern := range s.patterns {
		if corrected := pattern.ReplaceAllString(path, s.table[i].Real); corrected != path {
			path, s.used[i] = corrected, true
		}
	}
	return path
}

// Unused returns the rows that have corrected nothing.
func (s *Speller) Unused() []Misspelling {
	var rows []Misspelling
	for i, row := range s.table {
		if !s.used[i] {
			rows = append(rows, row)
		}
	}
	return rows
}
