package knative

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

func TestPlainNamesAreTheStrictestKindOfName(t *testing.T) {
	texts := []string{"", strings.Repeat("a", 63), strings.Repeat("a", 64)}
	for b := range 256 {
		odd := string([]byte{byte(b)})
		texts = append(texts, odd, odd+"a", "a"+odd, "a"+odd+"a")
	}
	for _, text := range texts {
		if want := len(validation.IsDNS1035Label(text)) == 0; isPlainName(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
