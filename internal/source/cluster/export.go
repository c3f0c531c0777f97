package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/fieldgate/fieldgate/validators"
)

// Export writes a cluster's related objects as lines of JSON, each cut down by the
// validator that needs it. It goes on after a fault, and the error names them all.
func (c *Client) Export(ctx context.Context, out io.Writer, set *validators.Set, filling Filling) (count int, err error) {
	served, unreachable, err := c.Discover(ctx)
	if err != nil {
		return 0, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	var faults []error
	for _, want := range filling.wants(set, everyNeed) {
		if err := unreachable[want.need.GroupVersion()]; err != nil {
			faults = append(faults, fmt.Errorf("the API %s did not answer: %w", want.need.GroupVersion(), err))
		}
	}
	wants := filling.wantsAmong(set, served)
	for i, want := range wants {
		for o, err := range c.related(ctx, want) {
			var line json.RawMessage
			if err == nil {
				line, err = exportedOnce(wants, i, o)
			}
			switch {
			case errors.Is(err, validators.ErrSkip):
			case err != nil:
				faults = append(faults, fmt.Errorf("cannot export %s: %w", path.Join(want.need.Resource, o.Namespace, o.Name), err))
			default:
				if err := json.NewEncoder(out).Encode(line); err != nil {
					return count, err
				}
				count++
			}
		}
	}
	return count, errors.Join(faults...)
}

// exportedOnce gives an object with what every need keeps of it, in the turn of the first
// need that takes it. Of two lines for one object, only the later would count.
func exportedOnce(wants []wanted, turn int, o Object) (line json.RawMessage, _ error) {
	for i, want := range wants {
		if want.resource != wants[turn].resource || !want.covers(o) {
			continue
		}
		part, err := exported(want.need, o.JSON)
		switch {
		case errors.Is(err, validators.ErrSkip) && i != turn:
		case i < turn:
			return nil, validators.ErrSkip
		case err != nil:
			return nil, err
		default:
			line = united(line, part)
		}
	}
	return line, nil
}

func (want wanted) covers(o Object) bool {
	return (want.namespace == "" || want.namespace == o.Namespace) && (len(want.need.Names) == 0 || slices.Contains(want.need.Names, o.Name))
}

// united has all that is in two cuts of one JSON value. Either may be nil.
func united(a, b json.RawMessage) json.RawMessage {
	var membersA, membersB map[string]json.RawMessage
	var itemsA, itemsB []json.RawMessage
	switch {
	case json.Unmarshal(a, &membersA) == nil && json.Unmarshal(b, &membersB) == nil && membersA != nil:
		for name, member := range membersB {
			membersA[name] = united(membersA[name], member)
		}
		a, _ = json.Marshal(membersA) // It came from JSON.
	case json.Unmarshal(a, &itemsA) == nil && json.Unmarshal(b, &itemsB) == nil && len(itemsA) == len(itemsB):
		for i, item := range itemsB {
			itemsA[i] = united(itemsA[i], item)
		}
		a, _ = json.Marshal(itemsA)
	case len(b) > len(a):
		return b
	}
	return a
}

// exported keeps an object that its validator cannot use, so that it fails offline as it does here.
func exported(need *validators.Need, object json.RawMessage) (json.RawMessage, error) {
	if _, err := need.Read(object); errors.Is(err, validators.ErrSkip) {
		return nil, err
	}
	if need.Export != nil {
		return need.Export(object)
	}
	var whole map[string]json.RawMessage
	var identity struct {
		Name      string            `json:"name"`
		Namespace string            `json:"namespace,omitempty"`
		Labels    map[string]string `json:"labels,omitempty"`
	}
	err := json.Unmarshal(object, &whole)
	if err == nil {
		err = json.Unmarshal(whole["metadata"], &identity)
	}
	if err == nil {
		whole["metadata"], err = json.Marshal(identity)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(whole)
}
