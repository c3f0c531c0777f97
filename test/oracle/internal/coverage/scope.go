package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// scope is a parsed coverage.txt.
type scope struct {
	counted, excluded []selection
	// floor is the percentage to reach, if that is not the usual one.
	floor int
}

// selection is a file pattern, narrowed to a function or lines unless part is empty.
type selection struct {
	file, part string
}

func parseScope(text string) (scope, error) {
	var s scope
	for i, line := range strings.Split(text, "\n") {
		what, reason, _ := strings.Cut(line, ":")
		words := strings.Fields(what)
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case len(words) == 2 && words[0] == "floor" && strings.TrimSpace(reason) != "":
			var err error
			if s.floor, err = strconv.Atoi(words[1]); err != nil {
				return s, fmt.Errorf("coverage.txt:%d: %w", i+1, err)
			}
		case len(words) > 1 && words[0] == "count":
			s.counted = append(s.counted, selections(words[1], words[2:])...)
		case len(words) > 1 && words[0] == "exclude" && strings.TrimSpace(reason) != "":
			s.excluded = append(s.excluded, selections(words[1], words[2:])...)
		default:
			return s, fmt.Errorf(`coverage.txt:%d: want "count FILE [FUNCTION]..." or "exclude FILE [PART]...: REASON"`, i+1)
		}
	}
	return s, nil
}

func selections(file string, parts []string) []selection {
	if len(parts) == 0 {
		return []selection{{file: file}}
	}
	var all []selection
	for _, part := range parts {
		all = append(all, selection{file, part})
	}
	return all
}

func (s selection) has(b block) bool {
	if matched, _ := path.Match(s.file, b.file); !matched {
		return false
	}
	from, to, isRange := strings.Cut(s.part, "-")
	first, err := strconv.Atoi(from)
	if err != nil {
		return s.part == "" || s.part == b.function
	}
	last := first
	if isRange {
		last, _ = strconv.Atoi(to)
	}
	return first <= b.line && b.line <= last
}

func (s scope) packages() []string {
	var packages []string
	for _, counted := range s.counted {
		packages = append(packages, path.Dir(counted.file))
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}

// tally counts statements.
type tally struct {
	counted, covered, excluded int
	uncovered                  []block
}

func (t tally) percent() float64 {
	return 100 * float64(t.covered) / float64(max(t.counted, 1))
}

// measure fails for too little coverage, and for a scope that is out of date.
func (s scope) measure(blocks []block) (tally, error) {
	var t tally
	var faults []error
	for _, named := range slices.Concat(s.counted, s.excluded) {
		if !slices.ContainsFunc(blocks, named.has) {
			faults = append(faults, fmt.Errorf("coverage.txt: %s %s matches no code", named.file, named.part))
		}
	}
	for _, b := range blocks {
		within := func(named selection) bool { return named.has(b) }
		switch {
		case !slices.ContainsFunc(s.counted, within):
		case slices.ContainsFunc(s.excluded, within):
			t.excluded += b.statements
			if b.reached {
				faults = append(faults, fmt.Errorf("coverage.txt excludes %s:%d in %s, which a mutant reaches", path.Base(b.file), b.line, b.function))
			}
		case b.reached:
			t.counted += b.statements
			t.covered += b.statements
		default:
			t.counted += b.statements
			t.uncovered = append(t.uncovered, b)
		}
	}
	if floor := cmp.Or(s.floor, requiredPercent); t.percent() < float64(floor) {
		faults = append(faults, fmt.Errorf("coverage is under %d%%; -uncovered lists what is missing", floor))
	}
	return t, errors.Join(faults...)
}
