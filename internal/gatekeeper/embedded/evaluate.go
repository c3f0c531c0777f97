package embedded

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

// Evaluate puts the review's object through audit, then through admission. The
// constraints, not the review, choose validators and parameters.
func (g *Gatekeeper) Evaluate(ctx context.Context, review validators.Review) ([]scan.Violation, error) {
	g.evaluating.Lock()
	defer g.evaluating.Unlock()
	g.current.Store(&review)

	var object unstructured.Unstructured
	if err := object.UnmarshalJSON(review.Object); err != nil {
		return nil, err
	}
	stored := admissionv1.AdmissionRequest{
		Kind:      metav1.GroupVersionKind(object.GroupVersionKind()),
		Name:      object.GetName(),
		Namespace: object.GetNamespace(),
		Object:    runtime.RawExtension{Raw: review.Object},
	}
	write := stored
	write.Operation = admissionv1.Operation(cmp.Or(review.Operation, validators.Create))
	write.SubResource = review.SubResource
	if review.Operation == validators.Update {
		write.OldObject.Raw = review.OldObject
	}

	audited, err := g.evaluateAt(ctx, util.AuditEnforcementPoint, stored)
	if err != nil {
		return nil, err
	}
	admitted, err := g.evaluateAt(ctx, util.WebhookEnforcementPoint, write)
	return append(audited, admitted...), err
}

func (g *Gatekeeper) evaluateAt(ctx context.Context, point string, request admissionv1.AdmissionRequest) ([]scan.Violation, error) {
	options := []reviews.ReviewOpt{reviews.EnforcementPoint(point)}
	namespace := g.namespace(request.Namespace)
	if namespace != nil {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(namespace)
		if err != nil {
			return nil, err
		}
		options = append(options, reviews.Namespace(content))
	}
	responses, err := g.client.Review(ctx, target.AugmentedReview{
		AdmissionRequest: &request,
		Namespace:        namespace,
		Source:           types.SourceTypeOriginal,
		IsAdmission:      point == util.WebhookEnforcementPoint,
	}, options...)
	if err != nil {
		return nil, err
	}

	violations := []scan.Violation{}
	for _, result := range responses.Results() {
		actions := result.ScopedEnforcementActions
		if len(actions) == 0 {
			actions = []string{result.EnforcementAction}
		}
		details, err := json.Marshal(result.Metadata["details"])
		if err != nil {
			return nil, err
		}
		for _, action := range actions {
			violations = append(violations, scan.Violation{
				Constraint: result.Constraint.GetName(), EnforcementPoint: point, Action: action, Message: result.Msg, Details: scan.ReadDetails(details),
			})
		}
	}
	slices.SortFunc(violations, func(a, b scan.Violation) int {
		return cmp.Or(cmp.Compare(a.Constraint, b.Constraint), cmp.Compare(a.Action, b.Action), cmp.Compare(a.Message, b.Message))
	})
	return violations, nil
}

// namespace returns a Namespace as the API server would hold it. One that was not
// given has only the label that all have.
func (g *Gatekeeper) namespace(name string) *corev1.Namespace {
	if name == "" {
		return nil
	}
	namespace := cmp.Or(g.namespaces[name].DeepCopy(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, name)
	return namespace
}
