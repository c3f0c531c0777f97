package knative

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// workloadKinds are judged by whether their Pod would do as a Service's template.
var workloadKinds = map[schema.GroupVersionKind]func(*check) error{
	corev1.SchemeGroupVersion.WithKind("Pod"): workload(nil, func(o *corev1.Pod) *corev1.PodTemplateSpec {
		return &corev1.PodTemplateSpec{ObjectMeta: o.ObjectMeta, Spec: o.Spec}
	}),
	corev1.SchemeGroupVersion.WithKind("PodTemplate"): workload(field.NewPath("template"), func(o *corev1.PodTemplate) *corev1.PodTemplateSpec {
		return &o.Template
	}),
	corev1.SchemeGroupVersion.WithKind("ReplicationController"): workload(templatePath, func(o *corev1.ReplicationController) *corev1.PodTemplateSpec {
		return cmp.Or(o.Spec.Template, &corev1.PodTemplateSpec{})
	}),
	appsv1.SchemeGroupVersion.WithKind("Deployment"):  workload(templatePath, func(o *appsv1.Deployment) *corev1.PodTemplateSpec { return &o.Spec.Template }),
	appsv1.SchemeGroupVersion.WithKind("ReplicaSet"):  workload(templatePath, func(o *appsv1.ReplicaSet) *corev1.PodTemplateSpec { return &o.Spec.Template }),
	appsv1.SchemeGroupVersion.WithKind("StatefulSet"): workload(templatePath, func(o *appsv1.StatefulSet) *corev1.PodTemplateSpec { return &o.Spec.Template }),
	appsv1.SchemeGroupVersion.WithKind("DaemonSet"):   workload(templatePath, func(o *appsv1.DaemonSet) *corev1.PodTemplateSpec { return &o.Spec.Template }),
	batchv1.SchemeGroupVersion.WithKind("Job"):        workload(templatePath, func(o *batchv1.Job) *corev1.PodTemplateSpec { return &o.Spec.Template }),
	batchv1.SchemeGroupVersion.WithKind("CronJob"): workload(specPath.Child("jobTemplate", "spec", "template"), func(o *batchv1.CronJob) *corev1.PodTemplateSpec {
		return &o.Spec.JobTemplate.Spec.Template
	}),
}

func workload[T any](at *field.Path, templateOf func(*T) *corev1.PodTemplateSpec) func(*check) error {
	return func(c *check) error {
		var object T
		if err := c.Decode(&object); err != nil {
			return err
		}
		template := templateOf(&object)
		if template.Labels[revisionLabel] != "" {
			// Knative made this one, queue-proxy and all.
			return validators.ErrSkip
		}
		dropServerDefaults(&template.Spec)
		if at == nil {
			c.dropPodAdditions(&template.Spec, metav1.GetControllerOfNoCopy(template))
		}
		c.defaultPod(&template.Spec, nil)
		c.templateAnnotations(c.at(at.Child("metadata", "annotations")), template.Annotations)
		c.pod(c.at(at.Child("spec")), &template.Spec)
		return nil
	}
}
