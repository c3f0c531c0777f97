package compare

import "testing"

// Excuses counts the uses of the rows of one table of excused differences.
type Excuses struct {
	rows []string
	uses map[string]int
	t    testing.TB
}

// Excuses watches a table whose rows have these names, such as their reasons. With
// CI's flags, Report fails for each row that was never used.
func (d *Differences) Excuses(rows ...string) *Excuses {
	d.t.Helper()
	e := &Excuses{rows: rows, uses: map[string]int{}, t: d.t}
	for _, row := range rows {
		if _, repeated := e.uses[row]; repeated {
			d.t.Fatalf("two rows are named %q, so one could go unused", row)
		}
		e.uses[row] = 0
	}
	d.excuses = append(d.excuses, e)
	return e
}

// Use records that a row changed the outcome of a comparison. Matching is not enough.
func (e *Excuses) Use(row string) {
	if _, known := e.uses[row]; !known {
		e.t.Fatalf("no row is named %q", row)
	}
	e.uses[row]++
}

func (e *Excuses) report() {
	e.t.Helper()
	for _, row := range e.rows {
		if e.uses[row] == 0 {
			e.t.Errorf("no mutant needs the excuse %q; remove the row, or add a hint that reaches it", row)
		}
	}
}
