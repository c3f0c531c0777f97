package knative

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var podAutoscalerRules = []*validators.Rule{ruleScaleTarget, ruleProtocol}

var ruleScaleTarget = &validators.Rule{
	ID:      "knative/scale-target",
	Summary: "A PodAutoscaler's scaleTargetRef has a well-formed apiVersion, kind and name.",
	Refuses: []validators.Example{
		{Base: podAutoscalerSample, Change: "spec.scaleTargetRef.kind: null", Field: "spec.scaleTargetRef.kind"},
		{Base: podAutoscalerSample, Change: "spec.scaleTargetRef.name: shop/basket", Field: "spec.scaleTargetRef.name"},
	},
	Accepts: []validators.Example{{Base: podAutoscalerSample}},
}

var ruleProtocol = &validators.Rule{
	ID:      "knative/autoscaler-protocol",
	Summary: "A PodAutoscaler's protocolType is http1 or h2c.",
	Refuses: []validators.Example{{Base: podAutoscalerSample, Change: "spec.protocolType: grpc", Field: "spec.protocolType"}},
	Accepts: []validators.Example{{Base: podAutoscalerSample, Change: "spec.protocolType: h2c"}},
}

var apiVersion = fields.NewForm(fields.IfShort(content.IsLabelKey), "an API version such as apps/v1")

func (c *check) podAutoscaler() error {
	w, err := validators.Prepare[podAutoscaler](c.Check)
	if err != nil {
		return err
	}
	c.objectMetadata(w.Metadata)
	if key, _, found := classAnnotation.in(w.Meta.Annotations); !found {
		metav1.SetMetaDataAnnotation(w.Meta, key, c.autoscaler.class)
	}
	c.autoscaling(c.at(annotationsPath), w.Meta.Annotations)

	at, spec := c.at(specPath), &w.Object.Spec
	c.concurrency(at.Child("containerConcurrency"), spec.ContainerConcurrency)
	if protocol := at.Under(ruleProtocol).Child("protocolType"); fields.Present(protocol, spec.ProtocolType) {
		fields.OneOf(protocol, &spec.ProtocolType, "http1", "h2c")
	}
	c.scaleTarget(at.Under(ruleScaleTarget).Child("scaleTargetRef"), &spec.ScaleTargetRef)
	return nil
}

func (c *check) scaleTarget(at fields.Field, target *corev1.ObjectReference) {
	c.onlyAllowedFields(at, reflect.ValueOf(target))
	fields.PresentAs(at.Child("apiVersion"), target.APIVersion, apiVersion)
	fields.PresentAs(at.Child("name"), target.Name, fields.DNSLabel)
	if kind := at.Child("kind"); fields.Present(kind, target.Kind) && len(content.IsCIdentifier(target.Kind)) > 0 {
		kind.Invalid("must be a kind such as Deployment")
	}
}
