//go:build e2e

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fieldgate/fieldgate/test/cluster"
)

const publishingValues = `
parameters: {profile: strict, exempt: [shoot/region], onFailure: allow}
waivers: [{rule: customresource/schema, name: large, reason: "is being replaced", until: "2999-01-01"}]
publish: {enabled: true, config: {skipKind: [Crate]}}
`

// testTheChartsCronJob runs its command under its ServiceAccount, in a cluster with a kind of each validator.
func testTheChartsCronJob(t *testing.T) {
	ctx := t.Context()
	helm, err := cluster.Tool("helm")
	must(t, err)
	// The other templates would look up objects of Gatekeeper's, which this cluster lacks.
	chart := t.TempDir()
	must(t, os.CopyFS(chart, os.DirFS(cluster.Path("manifests", "chart"))))
	templates, err := filepath.Glob(filepath.Join(chart, "templates", "[^_]*"))
	must(t, err)
	for _, template := range templates {
		if filepath.Base(template) != "publish.yaml" {
			must(t, os.RemoveAll(template))
		}
	}
	render := shared.Command(ctx, helm, "template", "fieldgate", chart, "--values=-",
		"--dry-run=server", "--disable-openapi-validation", "--namespace="+cluster.Namespace, "--kubeconfig="+shared.Kubeconfig)
	var rendered, stderr strings.Builder
	render.Stdin, render.Stdout, render.Stderr = strings.NewReader(publishingValues), &rendered, &stderr
	if err := render.Run(); err != nil {
		t.Fatal(err, &stderr)
	}
	objects, err := cluster.Parse(rendered.String())
	must(t, err)
	byName := map[string]*cluster.Object{}
	for _, object := range objects {
		// The server warns of unknown fields, and of pods that the namespace's profile would refuse.
		outcome := shared.Create(ctx, object)
		if outcome.Err != nil || len(outcome.Warnings) > 0 {
			t.Fatalf("%s: %v %q", object.GetKind(), outcome.Err, outcome.Warnings)
		}
		byName[object.GetKind()+"/"+object.GetName()] = outcome.Object
	}
	// These come after the chart has looked the groups up, so that only its own rules cover them.
	var crds []string
	for apiVersion, kinds := range map[string]string{
		"serving.knative.dev/v1":                    "Service Configuration Revision Route",
		"autoscaling.internal.knative.dev/v1alpha1": "PodAutoscaler",
		"core.gardener.cloud/v1beta1":               "Shoot Seed CloudProfile NamespacedCloudProfile Project",
		"seedmanagement.gardener.cloud/v1alpha1":    "Gardenlet ManagedSeed ManagedSeedSet",
	} {
		for kind := range strings.FieldsSeq(kinds) {
			crds = append(crds, cluster.LooseCRD(apiVersion, kind, strings.ToLower(kind)+"s"))
		}
	}
	apply(t, strings.Join(crds, "---"))

	cronJob, err := cluster.As[batchv1.CronJob](byName["CronJob/fieldgate-audit"])
	must(t, err)
	config, err := cluster.As[corev1.ConfigMap](byName["ConfigMap/fieldgate-audit"])
	must(t, err)
	pod := cronJob.Spec.JobTemplate.Spec.Template.Spec
	kubeconfig, err := shared.KubeconfigFor(ctx, cluster.Namespace, pod.ServiceAccountName)
	must(t, err)
	user := "system:serviceaccount:" + cluster.Namespace + ":" + pod.ServiceAccountName
	awaitRight(t, user, "/api/v1/configmaps")
	args := strings.Replace(strings.Join(pod.Containers[0].Args, " "), pod.Containers[0].VolumeMounts[0].MountPath+"/config.yaml", inTempFile(t, config.Data["config.yaml"]), 1)
	must(t, shared.Delete(ctx, cluster.Ref("openreports.io/v1alpha1", "ClusterReport", "", "fieldgate")).Err)
	apply(t, sizedCRD("Widget", 100))
	eventually(t, func() error { return shared.ApplyYAML(ctx, namedSized("Widget", "shop", "wide", 50)) })
	apply(t, sizedCRD("Widget", 10))
	if stdout, stderr, status := fieldgate(t, append(strings.Fields(args), "--kubeconfig", kubeconfig)...); status != 0 || strings.Contains(stdout, "may not") {
		t.Errorf("got status %d:\n%s%s", status, stdout, stderr)
	}
	wantReports(t, map[string][]string{"/fieldgate": nil, "shop/fieldgate": {"fail wide spec.size", "skip large spec.size"}})

	forbidden := func(user, path string) {
		t.Helper()
		if err := shared.REST.Get().AbsPath(path).SetHeader("Impersonate-User", user).Do(ctx).Error(); !apierrors.IsForbidden(err) {
			t.Error(errors.Join(errors.New(user+" may list "+path), err))
		}
	}
	forbidden(user, "/api/v1/secrets")

	// No controller gathers the rules of the role view here, so the viewer is bound to this part of it.
	view, err := shared.Get(ctx, cluster.Ref("rbac.authorization.k8s.io/v1", "ClusterRole", "", "view"))
	must(t, err)
	role, err := cluster.As[rbacv1.ClusterRole](view)
	must(t, err)
	for key, value := range role.AggregationRule.ClusterRoleSelectors[0].MatchLabels {
		if byName["ClusterRole/fieldgate-reports-view"].GetLabels()[key] != value {
			t.Errorf("the role view takes in only those with the label %s=%s", key, value)
		}
	}
	apply(t, `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: viewer, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fieldgate-reports-view}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: viewer}]`)
	awaitRight(t, "viewer", "/apis/openreports.io/v1alpha1/namespaces/shop/reports")
	forbidden("viewer", "/apis/openreports.io/v1alpha1/namespaces/default/reports")
}
