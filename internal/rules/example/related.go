package example

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/validators"
)

// related is a cluster that has an example's related objects, by need and key. Kinds of
// which the example has no object are not loaded.
type related map[*validators.Need]map[string]any

func (r related) Find(need *validators.Need, key string) (any, validators.Presence, error) {
	if r[need] == nil {
		return nil, validators.NotLoaded, nil
	}
	if value, found := r[need][key]; found {
		return value, validators.Found, nil
	}
	return nil, validators.Absent, nil
}

func (r related) Keys(need *validators.Need) []string { return slices.Collect(maps.Keys(r[need])) }

// World reads YAML documents, written as for validators.Example.With.
func World(needs []*validators.Need, documents string) (validators.World, error) {
	r := related{}
	decoder := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(Dedent(documents)))
	for {
		var object json.RawMessage
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return r, nil
		}
		if err == nil && len(object) > 0 {
			err = r.add(needs, object)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r related) add(needs []*validators.Need, object json.RawMessage) error {
	var header metav1.PartialObjectMetadata
	if err := json.Unmarshal(object, &header); err != nil {
		return err
	}
	unwanted := errors.New("the validator does not look up the " + header.Kind + " " + header.Name)
	for _, need := range needs {
		if need.GroupKind() != header.GroupVersionKind().GroupKind() || len(need.Names) > 0 && !slices.Contains(need.Names, header.Name) {
			continue
		}
		entry, err := need.Read(object)
		if errors.Is(err, validators.ErrSkip) {
			continue
		} else if err != nil {
			return err
		}
		if r[need] == nil {
			r[need] = map[string]any{}
		}
		r[need][entry.Key], unwanted = entry.Value, nil
	}
	return unwanted
}
