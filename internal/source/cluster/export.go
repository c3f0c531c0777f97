package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"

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
	for _, want := range filling.wantsAmong(set, served) {
		for o, err := range c.related(ctx, want) {
			var line json.RawMessage
			if err == nil {
				line, err = exported(want.need, o.JSON)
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
