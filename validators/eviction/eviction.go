// Package eviction judges the Evictions and EvictionRequests of
// lifecycle.k8s.io/v1alpha1 as kube-apiserver 1.37 does.
package eviction

import (
	"context"
	_ "embed"
	"slices"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
)

//go:embed sample.yaml
var sample string

// sampleRequest is the base of the examples that need an EvictionRequest.
const sampleRequest = `
	apiVersion: lifecycle.k8s.io/v1alpha1
	kind: EvictionRequest
	metadata: {name: move-basket, namespace: shop}
	spec:
	  target:
	    pod: {name: basket-0, uid: 3f6b2d10-8c44-4e7a-9b55-0a1d2c3e4f60}
	  requester: ops.example.com/drain
	  intent: Eviction`

const (
	evictionKind = "Eviction"
	requestKind  = "EvictionRequest"
)

// The Eviction of policy/v1 is another kind.
var kinds = validators.Kinds{
	{GroupVersionKind: lifecycle.SchemeGroupVersion.WithKind(evictionKind)},
	{GroupVersionKind: lifecycle.SchemeGroupVersion.WithKind(requestKind)},
}

type validator struct {
	now func() time.Time
}

// New returns the validator. It reads the time from now, once a review; nil means time.Now.
func New(now func() time.Time) validators.Validator {
	if now == nil {
		now = time.Now
	}
	return validator{now: now}
}

func (validator) Describe() validators.Description {
	return validators.Description{
		Name:            "eviction",
		Summary:         "Evictions and EvictionRequests of lifecycle.k8s.io, with the hand-over between responders.",
		Kinds:           kinds,
		TypedParameters: parameters,
		Parameters:      parameters.Names(),
		Sample:          sample,
		Rules: slices.Concat(
			writeRules, metadataRules, targetRules, requesterRules, conditionRules,
			responderRules, priorityRules, handOverRules, progressRules, timeRules, stuckRules,
		),
	}
}

func (validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	return kinds.Claim(kind)
}

func (v validator) Validate(_ context.Context, review *validators.Check) error {
	clock, err := readClock(review, v.now())
	if err != nil {
		return err
	}
	c := check{Check: review, clock: clock}
	if review.Kind.Kind == requestKind {
		return c.request()
	}
	return c.eviction()
}

func (c check) eviction() error {
	write, err := validators.Prepare[lifecycle.Eviction](c.Check)
	if err != nil {
		return err
	}
	object, old := write.Object, orEmpty(write.Old)
	c.metadata(write.Metadata)
	if judgesSpec(c, object.Spec, old.Spec) {
		c.target(object.Spec.Target.Pod, old.Spec.Target.Pod)
	}
	if judgesStatus(c, object.Status, old.Status) {
		c.evictionStatus(&object.Status, &old.Status)
	}
	return nil
}

func (c check) evictionStatus(status, old *lifecycle.EvictionStatus) {
	c.observedGeneration(status.ObservedGeneration, old.ObservedGeneration)
	c.conditions(status.Conditions, old.Conditions)
	c.requesters(status.Requesters, old.Requesters)
	c.targetResponders(status.TargetResponders, old.TargetResponders)
	c.responders(status.Responders, old.Responders)
	c.progress(status, old)

	outcome := c.outcome(status.Conditions, old.Conditions)
	c.handOver(status, old, outcome)
	if c.Operation == validators.Stored && outcome == "" {
		c.stuckDrain(status)
	}
}

func (c check) request() error {
	write, err := validators.Prepare[lifecycle.EvictionRequest](c.Check)
	if err != nil {
		return err
	}
	object, old := write.Object, orEmpty(write.Old)
	c.metadata(write.Metadata)
	if spec, oldSpec := object.Spec, old.Spec; judgesSpec(c, spec, oldSpec) {
		c.target((*lifecycle.EvictionPodReference)(spec.Target.Pod), (*lifecycle.EvictionPodReference)(oldSpec.Target.Pod))
		c.requester(spec.Requester, oldSpec.Requester)
		if !c.ratchets(spec.Intent == oldSpec.Intent) {
			requiredChoice(c.at(ruleIntent, specPath).Child("intent"), lifecycle.RequesterIntent(spec.Intent), intents)
		}
	}
	if judgesStatus(c, object.Status, old.Status) {
		c.observedGeneration(object.Status.ObservedGeneration, old.Status.ObservedGeneration)
		c.conditions(object.Status.Conditions, old.Status.Conditions)
	}
	return nil
}
