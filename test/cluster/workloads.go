package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
)

// runWorkloads lists the Jobs first, so that no Job runs before a Deployment that
// was written earlier.
func (i *Installation) runWorkloads(ctx context.Context) error {
	jobs, err := i.cluster.List(ctx, "batch/v1", "Job", Namespace)
	if err == nil {
		err = i.rollOut(ctx)
	}
	for _, job := range jobs {
		if err == nil {
			err = i.runJob(ctx, &job)
		}
	}
	return err
}

// rollOut starts the new replicas, and drains the old ones once those are ready.
func (i *Installation) rollOut(ctx context.Context) error {
	object, err := i.cluster.Get(ctx, Ref("apps/v1", "Deployment", Namespace, "fieldgate"))
	if apierrors.IsNotFound(err) {
		i.rolledOut = ""
		return i.replace(ctx, nil)
	}
	if err != nil {
		return err
	}
	revision := fmt.Sprint(object.GetUID(), object.GetGeneration())
	if revision == i.rolledOut {
		return nil
	}
	deployment, err := As[appsv1.Deployment](object)
	if err != nil {
		return err
	}
	args, mounts, err := i.preparePod(ctx, deployment.Spec.Template)
	if err != nil {
		return err
	}
	if args[0] != "serve" {
		return fmt.Errorf("the Deployment runs %q", args)
	}
	i.rolledOut, i.mounts = revision, mounts

	replicas := make([]*Server, *deployment.Spec.Replicas)
	for n := range replicas {
		// balance sees at once that a replica is not ready, as no real node does.
		if replicas[n], err = i.cluster.StartServer(slices.Concat(args[1:], []string{"--drain-delay=1s"})...); err != nil {
			return err
		}
	}
	return i.replace(ctx, replicas)
}

func (i *Installation) replace(ctx context.Context, replicas []*Server) error {
	old := i.Replicas()
	for _, replica := range replicas {
		if len(old) > 0 {
			if err := replica.WaitReady(ctx, replica.Ready); err != nil {
				return err
			}
		}
	}
	i.mutex.Lock()
	i.replicas = replicas
	i.mutex.Unlock()
	var err error
	for _, replica := range old {
		err = errors.Join(err, replica.Terminate(ctx))
	}
	return err
}

const completedJob = `
status:
  startTime: %[1]q
  completionTime: %[1]q
  succeeded: 1
  conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]
`

const failedJob = `
status:
  startTime: %q
  failed: 1
  conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True", reason: BackoffLimitExceeded}]
`

// runJob gives a Job one try.
func (i *Installation) runJob(ctx context.Context, object *Object) error {
	job, err := As[batchv1.Job](object)
	if err != nil || job.Status.StartTime != nil {
		return err
	}
	args, _, err := i.preparePod(ctx, job.Spec.Template)
	if err != nil {
		return err
	}
	binary, err := Fieldgate()
	if err != nil {
		return err
	}
	process, err := i.cluster.StartProcess(job.Name, binary, args...)
	if err != nil {
		return err
	}
	status := completedJob
	if i.jobFailure = process.Wait(ctx); i.jobFailure != nil {
		status = failedJob
	}
	return i.cluster.Patch(ctx, object, fmt.Sprintf(status, time.Now().UTC().Format(time.RFC3339)), "status").Err
}

// preparePod has the API server admit the pod, mounts its volumes, and returns its
// arguments as they must be outside a container.
func (i *Installation) preparePod(ctx context.Context, template corev1.PodTemplateSpec) ([]string, []*mount, error) {
	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&template.Spec)
	if err != nil {
		return nil, nil, err
	}
	pod := Ref("v1", "Pod", Namespace, "probe")
	pod.Object["spec"] = spec
	if err := i.cluster.DryRun(ctx, pod).Err; err != nil {
		return nil, nil, err
	}

	root, err := os.MkdirTemp(i.cluster.Dir, "pod-")
	if err != nil {
		return nil, nil, err
	}
	container := template.Spec.Containers[0]
	args := slices.Clone(container.Args)
	var mounts []*mount
	for _, mounted := range container.VolumeMounts {
		// The API server has checked that the volume exists.
		volume := template.Spec.Volumes[slices.IndexFunc(template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mounted.Name })]
		m := &mount{volume: volume, namespace: Namespace, dir: filepath.Join(root, mounted.Name)}
		if err := m.sync(ctx, i.cluster.Client); err != nil {
			return nil, nil, err
		}
		mounts = append(mounts, m)
		for n := range args {
			args[n] = strings.Replace(args[n], mounted.MountPath, m.dir, 1)
		}
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--kubeconfig=") }) {
		return args, mounts, nil
	}
	kubeconfig, err := i.cluster.KubeconfigFor(ctx, Namespace, template.Spec.ServiceAccountName)
	return append(args, "--kubeconfig="+kubeconfig), mounts, err
}
