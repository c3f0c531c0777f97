package cluster

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/fieldgate/fieldgate/validators"
)

func TestAnObjectThatTwoNeedsShareIsExportedOnceAndWhole(t *testing.T) {
	keeping := func(cut string, names ...string) wanted {
		need := validators.Need{Names: names, Export: func(json.RawMessage) (json.RawMessage, error) { return json.RawMessage(cut), nil }}
		return wanted{need: validators.Relate(need, func(json.RawMessage) (validators.Entry[int], error) { return validators.Entry[int]{}, nil }).Need}
	}
	wants := []wanted{keeping(`{"secret":1}`, "other"), keeping(`{"a":1,"list":[{"x":1}]}`), keeping(`{"b":2,"list":[{"y":2}]}`)}
	if line, err := exportedOnce(wants, 1, Object{Name: "shared"}); err != nil || string(line) != `{"a":1,"b":2,"list":[{"x":1,"y":2}]}` {
		t.Errorf("got %s, %v", line, err)
	}
	if line, err := exportedOnce(wants, 2, Object{Name: "shared"}); !errors.Is(err, validators.ErrSkip) {
		t.Errorf("got it again: %s, %v", line, err)
	}
}
