package decode

import (
	"net/netip"
	"testing"
)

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

func TestAStructThatIsWrittenAsText(t *testing.T) {
	var network struct {
		Range netip.Prefix `json:"range"`
	}
	faults, err := Into([]byte(`{"range": "10.0.0.0/8", "colour": "blue"}`), &network, Options{FindUnknown: true})
	if err != nil || len(faults) != 1 || network.Range.Bits() != 8 {
		t.Errorf("got %v, faults %v, error %v", network, faults, err)
	}
}
