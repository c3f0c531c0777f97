package jsonscan_test

import (
	"encoding/json"
	"reflect"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

func FuzzTreeIsThatOfKubernetes(f *testing.F) {
	for _, text := range []string{
		`{"a": [1, -0, 1.0, 1e3, 9223372036854775807, 9223372036854775808, true, false, null, {}, []], "b": {"c": 1}, "b": {"d": 2}}`,
		`["\u00e9\ud800\n", "é"]`, "{\"\xff\xfe\": \"\\t\xc3\"}", ` 1e999 `, `{"a": [-1e999]}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if !json.Valid(text) || jsonscan.Scan(text).Depth > jsonscan.MaxDepth {
			t.Skip()
		}
		var want any
		wantErr := utiljson.Unmarshal(text, &want)
		got, err := jsonscan.Tree(text, func() {})
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v and %v, want %#v and %v", got, err, want, wantErr)
		}
	})
}
