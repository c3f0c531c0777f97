package fieldpath

import (
	"encoding/json"
	"strings"
	"testing"
)

const document = `{"a": {"b": 1}, "a.b": 2, "m": {"x]y": [3], "k.io/n": 4}, "data": {"c.yaml": "l: [{v: 5}]"}}`

func TestResolve(t *testing.T) {
	var tree any
	if err := json.Unmarshal([]byte(document), &tree); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ path, found, missing string }{
		{"[a.b]", "[a.b]", ""},
		{"a[b]", "a.b", ""},
		{"m[x]y][0]", "m[x]y][0]", ""},
		{"m.k.io/n", "m[k.io/n]", ""},
		{"m[x]y][1].z", "m[x]y]", "[1].z"},
		{"a.c.d", "a", "c.d"},
		{"data[c.yaml].l[0].v", "data[c.yaml].l[0].v", ""},
	} {
		at := Resolve(tree, test.path)
		if found := Join(at.Steps).String(); found != test.found || at.Missing != test.missing {
			t.Errorf("%s: found %q, missing %q", test.path, found, at.Missing)
		}
	}
}

func TestResolveTakesTheLongestOfLongKeys(t *testing.T) {
	long := strings.Repeat("a.[b]", 20_000)
	tree := map[string]any{"a": 1, long: map[string]any{"c": 2}, long + ".c.d": 3, long + ".cc": 4}
	for path, want := range map[string]any{long + ".c": 2, "[" + long + "].c": 2, long + ".c.d": 3, "a.[b]" + long + "x": 1} {
		if got := Resolve(tree, path).Value; got != want {
			t.Errorf("got %.20v, want %v", got, want)
		}
	}
}

func TestResolveStopsAtAStringOverTheLimits(t *testing.T) {
	text := "a: &a " + strings.Repeat("x", 30_000) + "\nb: [" + strings.Repeat("*a,", 10_000) + "]"
	if at := Resolve(map[string]any{"data": text}, "data.b[0]"); at.Missing != "b[0]" {
		t.Errorf("followed %v", at.Steps)
	}
}
