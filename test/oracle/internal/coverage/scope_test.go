package main

import (
	"strings"
	"testing"
)

func TestMeasure(t *testing.T) {
	blocks := []block{
		{file: "up/a.go", function: "Reached", line: 1, statements: 19, reached: true},
		{file: "up/a.go", function: "T.Missed", line: 30, statements: 1},
		{file: "up/b.go", function: "Other", line: 5, statements: 5},
	}
	for text, want := range map[string]string{
		"# 19 of 20\ncount up/a.go":                          "",
		"count up/*.go":                                      "under 95%",
		"count up/a.go T.Missed":                             "under 95%",
		"count up/a.go Gone":                                 "matches no code",
		"count up/*.go\nexclude up/b.go Other: another kind": "",
		"count up/*.go\nexclude up/b.go 4-6: another kind":   "",
		"count up/*.go\nexclude up/b.go Other":               "coverage.txt:2",
		"count up/a.go\nexclude up/a.go 1: a guess":          "which a mutant reaches",
	} {
		s, err := parseScope(text)
		if err == nil {
			_, err = s.measure(blocks)
		}
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
}
