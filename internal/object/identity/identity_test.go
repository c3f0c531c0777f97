package identity

import (
	"context"
	"testing"
)

func of(object string) *Object {
	return Of([]byte(object), Options{Embedded: func(text string) []byte { return []byte(text) }})
}

func TestPlaces(t *testing.T) {
	object := of(`{"a": {"b": 1}, "a.b": 2, "m": {"x]y": [3], "k.io\/n": 4.5e3 }, "data": {"c.json": "{\"l\": [{\"v\": 5}]}"}}`)
	for _, test := range []struct{ path, value, missing string }{
		{"[a.b]", "2", ""},
		{"a[b]", "1", ""},
		{"m[x]y][0]", "3", ""},
		{"m.k.io/n", "4.5e3", ""},
		{"m[x]y][1].z", "[3]", "[1].z"},
		{"a.c.d", `{"b": 1}`, "c.d"},
		{"data[c.json].l[0].v", "5", ""},
	} {
		if at := object.Place(test.path); string(at.value.Raw()) != test.value || at.missing != test.missing {
			t.Errorf("%s: found %s, missing %q", test.path, at.value.Raw(), at.missing)
		}
	}
}

func TestPairingUsesTheGivenListKeys(t *testing.T) {
	old := of(`{"ports": [{"name": "a", "port": 1, "x": 0}, {"name": "b", "port": 2, "x": 0}]}`)
	object := Of([]byte(`{"ports": [{"name": "a", "port": 2, "x": 0}]}`), Options{ListKeys: func(string) []string { return []string{"port"} }})
	if place, unchanged := Pair(t.Context(), object, old).Counterpart("ports[0].x", ""); !unchanged || place != old.Place("ports[1].x") {
		t.Errorf("got %+v, %t", place, unchanged)
	}
}

func TestAValueIsUnchangedHoweverItIsSpelt(t *testing.T) {
	for object, want := range map[string]bool{
		`{"v": {"b": [1.50, "\u003c"], "a": null}}`: true,
		`{"v": {"a": null, "b": ["<", 1.5]}}`:       false,
		`{"v": {"a": null, "b": ["1.5", "<"]}}`:     false,
		`{"v": {"b": [1.5, "<"]}}`:                  false,
	} {
		if _, got := Pair(t.Context(), of(object), of(`{"v":{"a":null,"b":[1.5,"<"]}}`)).Counterpart("v", ""); got != want {
			t.Errorf("%s: unchanged is %t", object, got)
		}
	}
}

func TestAKeyedPathDoesNotDependOnWhatExists(t *testing.T) {
	for _, path := range []string{"a.b.c", "a[k.io/n].c", "a.l[0].c"} {
		whole := of(`{"a": {"b": {"c": 1}, "k.io/n": {"c": 1}, "l": [{"c": 1}]}}`).AppendKeyedPath(nil, path)
		for _, object := range []string{`{}`, `{"a": {}}`, `{"a": {"b": {}, "k.io/n": {}, "l": [{}]}}`} {
			if got := of(object).AppendKeyedPath(nil, path); string(got) != string(whole) {
				t.Errorf("%s in %s: got %q, want %q", path, object, got, whole)
			}
		}
	}
}

func TestPairingStopsWithItsContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, unchanged := Pair(ctx, of(`{"a":[1]}`), of(`{"a":[1]}`)).Counterpart("a[0]", ""); unchanged {
		t.Error("it went on")
	}
}
