package decode

import "testing"

func TestEmbeddedStructWithTagOptions(t *testing.T) {
	type Labels struct {
		Area string `json:"area"`
	}
	for document, wantFaults := range map[string]int{`{"area": "eu"}`: 0, `{"area": "eu", "colour": "blue"}`: 1} {
		var selector struct {
			Labels `json:",inline,omitempty"`
		}
		faults, err := Into([]byte(document), &selector, Options{FindUnknown: true})
		if err != nil || len(faults) != wantFaults || selector.Area != "eu" {
			t.Errorf("%s: got %+v, faults %v, error %v", document, selector, faults, err)
		}
	}
}
