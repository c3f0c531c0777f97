package cluster

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// replacePods stores the webhook configuration last, as nothing answers it until the pods are ready.
func (g *Gatekeeper) replacePods(ctx context.Context, deployments []*Object, webhook *Object) error {
	readiness := map[*Process]string{}
	for _, deployment := range deployments {
		process := &g.Process
		if deployment.GetLabels()["gatekeeper.sh/operation"] == "webhook" {
			process = &g.Webhook
		}
		if *process != nil {
			(*process).Kill()
		}
		pod, err := g.storePod(ctx, deployment)
		if err != nil {
			return err
		}
		health := FreeAddress()
		if *process, err = g.runPod(ctx, pod, health); err != nil {
			return err
		}
		readiness[*process] = "http://" + health + "/readyz"
	}
	if g.webhookName = ""; webhook != nil {
		g.webhookName = webhook.GetName()
		if err := g.target.Apply(ctx, webhook); err != nil {
			return err
		}
	}
	for process, url := range readiness {
		if err := process.WaitReady(ctx, answersOK(url)); err != nil {
			return err
		}
	}
	return nil
}

// storePod makes the Pod that owns a process's status objects, under its Deployment's name.
func (g *Gatekeeper) storePod(ctx context.Context, deployment *Object) (*corev1.Pod, error) {
	template, _, err := unstructured.NestedMap(deployment.Object, "spec", "template")
	if err != nil {
		return nil, err
	}
	pod := Ref("v1", "Pod", GatekeeperNamespace, deployment.GetName())
	pod.Object["spec"] = template["spec"]
	pod.SetLabels((&Object{Object: template}).GetLabels())
	if err := g.host.Delete(ctx, pod).Err; err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	if err := errors.Join(g.host.Create(ctx, pod).Err, g.host.Patch(ctx, pod, "status: {phase: Running}", "status").Err); err != nil {
		return nil, err
	}
	return As[corev1.Pod](pod)
}

func (g *Gatekeeper) runPod(ctx context.Context, pod *corev1.Pod, healthAddress string) (*Process, error) {
	program, err := Tool("gatekeeper")
	if err != nil {
		return nil, err
	}
	kubeconfig, err := g.target.KubeconfigFor(ctx, GatekeeperNamespace, gatekeeperAccount)
	if err != nil {
		return nil, err
	}
	auditDir, err := os.MkdirTemp(g.target.Dir, "audit-")
	if err != nil {
		return nil, err
	}
	env := []string{"POD_NAME=" + pod.Name, "POD_NAMESPACE=" + GatekeeperNamespace}
	args := slices.Concat(pod.Spec.Containers[0].Args, []string{
		"--kubeconfig=" + kubeconfig, "--cert-dir=" + g.CertDir, "--api-cache-dir=" + auditDir,
		"--host=127.0.0.1", "--port=" + g.Port, "--health-addr=" + healthAddress,
	}, g.flags)
	if g.isRemote() {
		return g.runInHost(ctx, pod.Name, program, env, args)
	}
	return g.target.start(pod.Name, program, env, args)
}

func (g *Gatekeeper) secret(ctx context.Context) (map[string][]byte, error) {
	return (&mount{namespace: GatekeeperNamespace}).dataOf(ctx, g.host.Client, "Secret", GatekeeperSecret, nil)
}

// mountCertificate keeps CertDir equal to the Secret, which Gatekeeper's rotator fills.
func (g *Gatekeeper) mountCertificate(ctx context.Context) {
	for volume := (&mount{dir: g.CertDir}); ctx.Err() == nil; time.Sleep(500 * time.Millisecond) {
		// A kubelet is too slow to show a Secret that has been cleared for the rotator.
		if files, err := g.secret(ctx); err == nil && len(files["tls.crt"]) > 0 {
			// AwaitCertificate reports a lasting failure.
			_ = volume.show(files)
		}
	}
}

// AwaitCertificate waits until the pods have the certificate of the Secret, and sets Authority.
func (g *Gatekeeper) AwaitCertificate(ctx context.Context) error {
	return Eventually(ctx, func(ctx context.Context) error {
		files, err := g.secret(ctx)
		if err != nil {
			return err
		}
		mounted, err := os.ReadFile(filepath.Join(g.CertDir, "tls.crt"))
		if err != nil || !bytes.Equal(mounted, files["tls.crt"]) {
			return errors.Join(errors.New("the certificate in Gatekeeper's Secret is not mounted"), err)
		}
		if !g.isRemote() {
			g.Authority, err = authorityIn(files)
		}
		return err
	})
}
