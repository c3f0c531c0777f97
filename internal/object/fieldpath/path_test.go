package fieldpath

import (
	"encoding/json"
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
