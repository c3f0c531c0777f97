// Package knative compares validators/knative with Knative Serving.
package knative

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"knative.dev/pkg/apis"
	autoscalingv1alpha1 "knative.dev/serving/pkg/apis/autoscaling/v1alpha1"
	"knative.dev/serving/pkg/apis/config"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	autoscalerconfig "knative.dev/serving/pkg/autoscaler/config"

	"github.com/fieldgate/fieldgate/validators"
)

type resource interface {
	apis.Defaultable
	apis.Validatable
	runtime.Object
	metav1.Object
}

func newResource(kind string) resource {
	switch kind {
	case "Service":
		return &servingv1.Service{}
	case "Configuration":
		return &servingv1.Configuration{}
	case "Revision":
		return &servingv1.Revision{}
	case "Route":
		return &servingv1.Route{}
	case "PodAutoscaler":
		return &autoscalingv1alpha1.PodAutoscaler{}
	default:
		return nil
	}
}

// settings are the review's parameters and upstream's ConfigMaps at once.
type settings struct {
	Profile       validators.Profile `json:"profile"`
	UnknownFields string             `json:"unknownFields"`
	Features      map[string]string  `json:"features"`
	Defaults      map[string]string  `json:"defaults"`
	Autoscaler    map[string]string  `json:"autoscaler"`
}

func newSettings() settings {
	return settings{validators.Upstream, "ignore", map[string]string{}, map[string]string{}, map[string]string{}}
}

// context carries the parsed ConfigMaps, as in the webhook.
func (s settings) context(t testing.TB) context.Context {
	t.Helper()
	features, featuresErr := config.NewFeaturesConfigFromMap(s.Features)
	defaults, defaultsErr := config.NewDefaultsConfigFromMap(s.Defaults)
	autoscaler, autoscalerErr := autoscalerconfig.NewConfigFromMap(s.Autoscaler)
	if err := errors.Join(featuresErr, defaultsErr, autoscalerErr); err != nil {
		t.Fatal(err)
	}
	return config.ToContext(t.Context(), &config.Config{Features: features, Defaults: defaults, Autoscaler: autoscaler})
}

// write is a review as Knative's webhooks have it.
type write struct {
	settings context.Context
	// old is nil on create.
	object, old   resource
	subResource   string
	nameGenerated bool
}

// defaulted decodes a review and gives it Knative's defaults. An error means that it does not decode.
func defaulted(settings context.Context, kind string, review validators.Review) (write, error) {
	w := write{settings: settings, object: newResource(kind), subResource: review.SubResource}
	if err := utiljson.Unmarshal(review.Object, w.object); err != nil {
		return w, err
	}
	if review.Operation == validators.Update {
		w.old = newResource(kind)
		if err := utiljson.Unmarshal(review.OldObject, w.old); err != nil {
			return w, err
		}
	}
	w.nameGenerated = w.object.GetName() == "" && w.object.GetGenerateName() != ""
	w.object.SetDefaults(w.within(settings))
	return w, nil
}

func (w write) within(settings context.Context) context.Context {
	switch {
	case w.old == nil:
		return apis.WithinCreate(settings)
	case w.subResource != "":
		return apis.WithinSubResourceUpdate(settings, w.old, w.subResource)
	default:
		return apis.WithinUpdate(settings, w.old)
	}
}

// upstream is what Knative's two webhooks do, without the API server between them.
func upstream(settings context.Context, kind string, review validators.Review) (*apis.FieldError, error) {
	w, err := defaulted(settings, kind, review)
	if err != nil {
		return nil, err
	}
	return w.object.Validate(w.within(settings)), nil
}

// asStored returns an object with upstream's defaults, or nil if it does not decode.
func asStored(ctx context.Context, t testing.TB, kind string, object json.RawMessage) json.RawMessage {
	t.Helper()
	typed := newResource(kind)
	if utiljson.Unmarshal(object, typed) != nil {
		return nil
	}
	typed.SetDefaults(apis.WithinCreate(ctx))
	return marshal(t, typed)
}

func marshal(t testing.TB, value any) json.RawMessage {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func unmarshal(t testing.TB, text []byte) map[string]any {
	t.Helper()
	var object map[string]any
	if err := utiljson.Unmarshal(text, &object); err != nil {
		t.Fatal(err)
	}
	return object
}
