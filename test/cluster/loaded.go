package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// loadStatus is what CRDs, templates, constraints and Providers say of themselves.
type loadStatus struct {
	Status struct {
		Conditions []condition `json:"conditions"`
		ByPod      []struct {
			ObservedGeneration int64 `json:"observedGeneration"`
			Errors             []struct {
				Message string `json:"message"`
			} `json:"errors"`
		} `json:"byPod"`
	} `json:"status"`
}

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// WaitLoaded waits until a CRD is served, or until Gatekeeper has loaded the
// latest change to a template, constraint or Provider. Other kinds need no wait.
func (c *Client) WaitLoaded(ctx context.Context, object *Object) error {
	var loaded func(*loadStatus, int64) error
	switch object.GroupVersionKind().Group {
	case "apiextensions.k8s.io":
		loaded = established
	case "templates.gatekeeper.sh", "constraints.gatekeeper.sh", "externaldata.gatekeeper.sh":
		loaded = loadedByGatekeeper
	default:
		return nil
	}
	err := Eventually(ctx, func(ctx context.Context) error {
		stored, err := c.Get(ctx, object)
		if err != nil {
			return err
		}
		status, err := As[loadStatus](stored)
		if err != nil {
			return err
		}
		return loaded(status, stored.GetGeneration())
	})
	if err != nil {
		return fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return nil
}

func established(crd *loadStatus, _ int64) error {
	if !slices.Contains(crd.Status.Conditions, condition{"Established", "True"}) {
		return errors.New("not established")
	}
	return nil
}

func loadedByGatekeeper(object *loadStatus, generation int64) error {
	if len(object.Status.ByPod) == 0 {
		return errors.New("no status from Gatekeeper")
	}
	for _, pod := range object.Status.ByPod {
		if len(pod.Errors) > 0 {
			return errors.New(pod.Errors[0].Message)
		}
		if pod.ObservedGeneration != generation {
			return fmt.Errorf("generation %d is loaded, not %d", pod.ObservedGeneration, generation)
		}
	}
	return nil
}
