package yamljson

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
)

func TestConvert(t *testing.T) {
	for text, want := range map[string]Document{
		"":                           {[]byte("null"), 0},
		"a: [yes, 0644]\n---\nb: 1":  {[]byte(`{"a":[true,420]}`), 4},
		"a: &a {b: 1}\nc: *a":        {[]byte(`{"a":{"b":1},"c":{"b":1}}`), 5},
		"a: 1\na: 2":                 {[]byte(`{"a":2}`), 3},
		"a: 1\n---\nnot: read: here": {[]byte(`{"a":1}`), 2},
	} {
		got, err := Convert(t.Context(), []byte(text), Options{LastKeyWins: true})
		if err != nil || string(got.JSON) != string(want.JSON) || got.Values != want.Values {
			t.Errorf("%q: got %s, %d values and %v", text, got.JSON, got.Values, err)
		}
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestRefusalsAreTypedAndCheap(t *testing.T) {
	const over = MaxValues + 1
	for name, test := range map[string]struct {
		text  string
		cause Cause
	}{
		"syntax":         {"a: b: c", Malformed},
		"duplicate":      {"a: 1\na: 2", DuplicateKey},
		"template":       {"a: {{ .B }}", Template},
		"aliased text":   {"a: &a " + strings.Repeat("x", 30_000) + "\nb: [" + strings.Repeat("*a,", 10_000) + "]", OverLimit},
		"aliased list":   {"a: &a [" + strings.Repeat("0,", 5000) + "]\nb: [" + strings.Repeat("*a,", 5000) + "]", OverLimit},
		"aliased key":    {"a: &a " + strings.Repeat("x", 30_000) + "\nb: [" + strings.Repeat("{*a : 1},", 3000) + "]", OverLimit},
		"flow list":      {"[" + strings.Repeat("0,", over) + "]", OverLimit},
		"flow mapping":   {"{" + strings.Repeat("a,", over) + "}", OverLimit},
		"block list":     {strings.Repeat("-\n", over), OverLimit},
		"block mapping":  {strings.Repeat("a:\r", over), OverLimit},
		"explicit keys":  {strings.Repeat("?\n", over), OverLimit},
		"false block":    {"a: [\nb: |\n  " + strings.Repeat("0,", over) + "]", OverLimit},
		"false quote":    {"a: \"\nb: \"\nc: [" + strings.Repeat("0,", over) + "]", OverLimit},
		"after a block":  {"- a: |\n    x\n  b: [" + strings.Repeat("0,", over) + "]", OverLimit},
		"odd line break": {"a: |\n  x\u2028b: [" + strings.Repeat("0,", over) + "]", OverLimit},
		"deep":           {strings.Repeat("[", 300) + strings.Repeat("]", 300), OverLimit},
		"large":          {strings.Repeat("x", 2*MaxBytes), OverLimit},
	} {
		var err error
		text := []byte(test.text)
		allocated := allocatedBy(func() { _, err = Convert(t.Context(), text, Options{}) })
		if refusal, is := errors.AsType[*Error](err); !is || refusal.Cause != test.cause || allocated > 8<<20 {
			t.Errorf("%s: got %v after allocating %d bytes", name, err, allocated)
		}
	}
}

func TestPunctuationInTextIsNotCounted(t *testing.T) {
	table := strings.Repeat("0,", MaxValues+1)
	for _, value := range []string{"|-\n    " + table + "\n\n    x", `"` + table + `\n"`, "'" + table + "'", table} {
		text := "# c\nmetadata:\n  labels: {}\n  list:\n  - a\ndata:\n  a.csv: " + value + "\n"
		if got, err := Convert(t.Context(), []byte(text), Options{}); err != nil || got.Values != 7 {
			t.Errorf("%.10q: got %d values and %v", value, got.Values, err)
		}
	}
}

// endingContext ends when it has been asked often enough.
type endingContext struct {
	context.Context
	cancel func()
	left   *int
}

func (c endingContext) Err() error {
	if *c.left--; *c.left == 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestConvertStopsInsideTheParser(t *testing.T) {
	text := []byte(strings.Repeat("- 0\n", MaxValues-1))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var err error
	allocated := allocatedBy(func() { _, err = Convert(endingContext{ctx, cancel, new(10)}, text, Options{}) })
	if !errors.Is(err, context.Canceled) || allocated > 4<<20 {
		t.Errorf("got %v after allocating %d bytes", err, allocated)
	}
}
