// Command own-validator is fieldgate with one more validator.
package main

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/command"
	"github.com/fieldgate/fieldgate/validators"
)

func main() { command.Main(capacity{}) }

type capacity struct{}

var kinds = validators.Kinds{{GroupVersionKind: schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}}}

func (capacity) Claim(kind schema.GroupVersionKind) validators.Claim { return kinds.Claim(kind) }

func (capacity) Describe() validators.Description {
	return validators.Description{
		Name:    "capacity",
		Summary: "Deployments, against what the cluster can run.",
		Kinds:   kinds,
		TypedParameters: validators.Parameters{
			{Name: "maxReplicas", Type: validators.IntegerParameter, Summary: "The most replicas. The default is 10."},
		},
		PartialTypes: true,
		Rules:        []*validators.Rule{ruleReplicas},
		Sample:       "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}",
	}
}

// deployment has only the fields that are judged.
type deployment struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas int64 `json:"replicas"`
	} `json:"spec"`
}

var ruleReplicas = &validators.Rule{
	ID:      "capacity/replicas",
	Summary: "A Deployment has no more replicas than maxReplicas.",
	Refuses: []validators.Example{{Change: "spec.replicas: 11", Field: "spec.replicas"}},
	Accepts: []validators.Example{{Change: "spec.replicas: 11", Parameters: "maxReplicas: 20"}},
}

func (capacity) Validate(_ context.Context, c *validators.Check) error {
	parameters := struct {
		MaxReplicas int64 `json:"maxReplicas"`
	}{MaxReplicas: 10}
	if err := c.DecodeParameters(&parameters); err != nil {
		return err
	}
	write, err := validators.Prepare[deployment](c)
	if err != nil {
		return err
	}
	if write.Object.Spec.Replicas > parameters.MaxReplicas {
		c.Invalid(ruleReplicas, field.NewPath("spec", "replicas"), "must be at most %d", parameters.MaxReplicas)
	}
	return nil
}
