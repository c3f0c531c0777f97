package doctor

import (
	"context"
	"fmt"
	"slices"

	status "github.com/open-policy-agent/gatekeeper/v3/apis/status/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// podStatus is what Gatekeeper's three kinds of status object have in common.
type podStatus struct {
	pod        string
	subject    types.UID
	generation int64
	active     bool
	errors     []string
}

func podStatuses[T any](ctx context.Context, e *exam, resource string, convert func(*T) podStatus) ([]podStatus, error) {
	objects, err := kube.List[T](ctx, e.host().Resource(status.GroupVersion.WithResource(resource)).Namespace(e.gatekeeperNamespace()), "")
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	var statuses []podStatus
	for _, object := range objects {
		statuses = append(statuses, convert(object))
	}
	return statuses, nil
}

func (e *exam) providerStatuses(ctx context.Context) ([]podStatus, error) {
	return podStatuses(ctx, e, "providerpodstatuses", func(object *status.ProviderPodStatus) podStatus {
		s := podStatus{pod: object.Status.ID, subject: object.Status.ProviderUID, generation: object.Status.ObservedGeneration, active: object.Status.Active}
		for _, err := range object.Status.Errors {
			s.errors = append(s.errors, err.Message)
		}
		return s
	})
}

func (e *exam) templateStatuses(ctx context.Context) ([]podStatus, error) {
	return podStatuses(ctx, e, "constrainttemplatepodstatuses", func(object *status.ConstraintTemplatePodStatus) podStatus {
		s := podStatus{pod: object.Status.ID, subject: object.Status.TemplateUID, generation: object.Status.ObservedGeneration, active: true}
		for _, err := range object.Status.Errors {
			s.errors = append(s.errors, err.Message)
		}
		return s
	})
}

func (e *exam) constraintStatuses(ctx context.Context) ([]podStatus, error) {
	return podStatuses(ctx, e, "constraintpodstatuses", func(object *status.ConstraintPodStatus) podStatus {
		s := podStatus{pod: object.Status.ID, subject: object.Status.ConstraintUID, generation: object.Status.ObservedGeneration, active: object.Status.Enforced}
		for _, err := range object.Status.Errors {
			s.errors = append(s.errors, err.Message)
		}
		return s
	})
}

// requireLoaded reports each pod that has not loaded the object as it is now.
func (e *exam) requireLoaded(kind string, object metav1.Object, statuses []podStatus) {
	if e.lacksHost {
		return
	}
	name := kind + " " + object.GetName()
	statuses = slices.DeleteFunc(slices.Clone(statuses), func(s podStatus) bool { return s.subject != object.GetUID() })
	var pods []string
	for _, pod := range e.pods {
		pods = append(pods, pod.Name)
	}
	if len(pods) == 0 {
		for _, s := range statuses {
			pods = append(pods, s.pod)
		}
	}
	if len(pods) == 0 {
		e.report(Fault, "no Gatekeeper pod has loaded "+name, "see that Gatekeeper runs, and mend any fault above")
	}
	for _, pod := range pods {
		readLog := fmt.Sprintf("if that lasts, read kubectl logs -n %s %s", e.gatekeeperNamespace(), pod)
		switch i := slices.IndexFunc(statuses, func(s podStatus) bool { return s.pod == pod }); {
		case i >= 0 && len(statuses[i].errors) > 0:
			e.report(Fault, fmt.Sprintf("pod %s cannot load %s: %s", pod, name, statuses[i].errors[0]),
				"restore it from the chart; if the function external_data is undefined, then "+e.turnOnExternalData())
		case i < 0 || !statuses[i].active:
			e.report(Fault, fmt.Sprintf("pod %s has not loaded %s", pod, name), readLog)
		case statuses[i].generation < object.GetGeneration():
			e.report(Fault, fmt.Sprintf("pod %s has not loaded the latest change to %s", pod, name), readLog)
		}
	}
}
