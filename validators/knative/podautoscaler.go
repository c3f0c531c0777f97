package knative

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fieldgate/fieldgate/validators"
)

const podAutoscalerSample = `
	apiVersion: autoscaling.internal.knative.dev/v1alpha1
	kind: PodAutoscaler
	metadata: {name: basket-00001}
	spec: {protocolType: http1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: basket}}`

var podAutoscalerRules = []*validators.Rule{scaleTargetRule, protocolRule}

var scaleTargetRule = &validators.Rule{
	ID:      "knative/scale-target",
	Summary: "A PodAutoscaler's scaleTargetRef has a well-formed apiVersion, kind and name.",
	Refuses: []example{
		on(podAutoscalerSample, set("spec.scaleTargetRef.kind", "null")),
		on(podAutoscalerSample, set("spec.scaleTargetRef.name", "shop/basket")),
	},
	Accepts: []example{{Base: podAutoscalerSample}},
}

var protocolRule = &validators.Rule{
	ID:      "knative/autoscaler-protocol",
	Summary: "A PodAutoscaler's protocolType is http1 or h2c.",
	Refuses: []example{on(podAutoscalerSample, set("spec.protocolType", "grpc"))},
	Accepts: []example{on(podAutoscalerSample, set("spec.protocolType", "h2c"))},
}

func (c *check) podAutoscaler() error {
	var pa podAutoscaler
	if err := c.Decode(&pa); err != nil {
		return err
	}
	c.objectMetadata(&pa.Metadata)

	annotations := pa.Metadata.Annotations
	if annotations == nil {
		annotations = map[string]string{}
	}
	if key, _, found := classAnnotation.in(annotations); !found {
		annotations[key] = c.autoscaler.class
	}
	c.autoscaling(annotationsPath, annotations)

	c.concurrency(specPath.Child("containerConcurrency"), pa.Spec.ContainerConcurrency)
	c.present(protocolRule, specPath, "protocolType", pa.Spec.ProtocolType)
	among(c, protocolRule, specPath, "protocolType", pa.Spec.ProtocolType, "http1", "h2c")

	at, target := specPath.Child("scaleTargetRef"), &pa.Spec.ScaleTargetRef
	c.onlyAllowedFields(at, reflect.ValueOf(target))
	c.present(scaleTargetRule, at, "apiVersion", target.APIVersion)
	c.wellFormed(scaleTargetRule, at, "apiVersion", target.APIVersion, validation.IsQualifiedName, "an API version such as apps/v1")
	c.present(scaleTargetRule, at, "name", target.Name)
	c.wellFormed(scaleTargetRule, at, "name", target.Name, validation.IsDNS1123Label, dnsLabelForm)
	if c.present(scaleTargetRule, at, "kind", target.Kind) && len(content.IsCIdentifier(target.Kind)) > 0 {
		c.Invalid(scaleTargetRule, at.Child("kind"), "must be a kind such as Deployment")
	}
	return nil
}
