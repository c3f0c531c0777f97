package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/kube"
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
		loaded = c.loadedByGatekeeper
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

// waitConstraintsLoaded waits for every constraint that fieldgate has applied.
func (c *Client) waitConstraintsLoaded(ctx context.Context) error {
	templates, err := c.Dynamic.Resource(kube.Templates).List(ctx, metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	for _, template := range templates.Items {
		list, err := c.Dynamic.Resource(kube.Constraints.WithResource(template.GetName())).List(ctx, metav1.ListOptions{LabelSelector: "app.kubernetes.io/managed-by=fieldgate"})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return err
		}
		for _, constraint := range list.Items {
			if err := c.WaitLoaded(ctx, &constraint); err != nil {
				return err
			}
		}
	}
	return nil
}

func established(crd *loadStatus, _ int64) error {
	if !slices.Contains(crd.Status.Conditions, condition{"Established", "True"}) {
		return errors.New("not established")
	}
	return nil
}

func (c *Client) loadedByGatekeeper(object *loadStatus, generation int64) error {
	if reports := len(object.Status.ByPod); reports < max(1, c.gatekeeperPods) {
		return fmt.Errorf("%d of Gatekeeper's pods have written a status", reports)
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
