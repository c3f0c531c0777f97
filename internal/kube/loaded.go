package kube

import (
	"errors"
	"fmt"

	externaldata "github.com/open-policy-agent/frameworks/constraint/pkg/apis/externaldata/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PodReport is what one Gatekeeper pod says of a Provider, a template or a constraint.
type PodReport struct {
	Pod                string `json:"id"`
	ObservedGeneration int64  `json:"observedGeneration"`
	Errors             []struct {
		Message string `json:"message"`
	} `json:"errors"`
}

// Loaded returns nil if the pod has loaded this generation.
func (r PodReport) Loaded(generation int64) error {
	if len(r.Errors) > 0 {
		return fmt.Errorf("pod %s cannot load it: %s", r.Pod, r.Errors[0].Message)
	}
	if r.ObservedGeneration < generation {
		return fmt.Errorf("pod %s has not loaded its latest change", r.Pod)
	}
	return nil
}

// LoadStatus is the status of a Provider, a template or a constraint.
type LoadStatus struct {
	ByPod []PodReport `json:"byPod"`
}

// Loaded returns nil if all pods that report have loaded this generation.
func (s LoadStatus) Loaded(generation int64) error {
	if len(s.ByPod) == 0 {
		return errors.New("no Gatekeeper pod has loaded it")
	}
	for _, report := range s.ByPod {
		if err := report.Loaded(generation); err != nil {
			return err
		}
	}
	return nil
}

// Loadable is any object that Gatekeeper's pods load.
type Loadable struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            LoadStatus `json:"status"`
}

// Provider is Gatekeeper's record of an external data provider.
type Provider struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              externaldata.ProviderSpec `json:"spec"`
	Status            LoadStatus                `json:"status"`
}
