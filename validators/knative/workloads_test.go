package knative

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

const runningPod = `
apiVersion: v1
kind: Pod
metadata: {name: basket.0}
spec:
  containers:
    - name: app
      image: basket
      imagePullPolicy: Always
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
      ports: [{containerPort: 8080, protocol: TCP}]
      readinessProbe: {httpGet: {path: /, port: 8080, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
      volumeMounts: [{name: kube-api-access-x7k2p, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}]
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  volumes:
    - name: kube-api-access-x7k2p
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {expirationSeconds: 3607, path: token}
          - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
status: {phase: Running}`

func TestWhatKubernetesAddedIsIgnored(t *testing.T) {
	ownedBy := func(kind string) string {
		return "metadata.ownerReferences: [{kind: " + kind + ", controller: true}]\n"
	}
	const daemonAdditions = `
		spec.tolerations[2]: {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
		spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: [{matchFields: [{key: metadata.name}]}]`
	for change, want := range map[string][]string{
		"":                     nil,
		"spec.hostAliases: []": nil,
		ownedBy("StatefulSet") + "spec.hostname: basket-0":                   nil,
		ownedBy("DaemonSet") + daemonAdditions:                               nil,
		daemonAdditions:                                                      {"feature-flag spec.affinity", "feature-flag spec.tolerations"},
		"spec.hostname: basket-0":                                            {"unsupported-field spec.hostname"},
		"spec.restartPolicy: Never":                                          {"unsupported-field spec.restartPolicy"},
		"spec.terminationGracePeriodSeconds: 60":                             {"unsupported-field spec.terminationGracePeriodSeconds"},
		"spec.dnsPolicy: Default":                                            {"feature-flag spec.dnsPolicy"},
		"spec.securityContext.fsGroup: 5":                                    {"feature-flag spec.securityContext", "feature-flag spec.securityContext.fsGroup"},
		"spec.volumes[1]: {name: x, emptyDir: {}}":                           {"unmounted-volume spec.volumes[1].name"},
		"spec.containers[0].ports[0].hostPort: 8080":                         {"unsupported-field spec.containers[0].ports[0].hostPort"},
		"spec.containers[0].ports[0].hostPort: 8080\nspec.hostNetwork: true": {"feature-flag spec.hostNetwork"},
	} {
		review := validators.Review{Validator: "knative", Object: ruletest.JSON(t, runningPod, change)}
		wantErrors(t, judge(t, nil, review, "profile: strict"), want...)
	}
}

func TestANewPodThatNamesItsNodeIsRefused(t *testing.T) {
	wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, runningPod)), ""), "unsupported-field spec.nodeName")
}

func TestWorkloadsAreJudgedOnlyOnRequest(t *testing.T) {
	for kind, pod := range map[string]string{
		"v1, kind: Pod":                   "spec",
		"v1, kind: PodTemplate":           "template.spec",
		"v1, kind: ReplicationController": inPod,
		"apps/v1, kind: Deployment":       inPod,
		"apps/v1, kind: ReplicaSet":       inPod,
		"apps/v1, kind: StatefulSet":      inPod,
		"apps/v1, kind: DaemonSet":        inPod,
		"batch/v1, kind: Job":             inPod,
		"batch/v1, kind: CronJob":         "spec.jobTemplate." + inPod,
	} {
		empty := "{apiVersion: " + kind + "}"
		wantErrors(t, judge(t, nil, creating(ruletest.JSON(t, empty)), ""), "containers "+pod+".containers")

		review := creating(ruletest.JSON(t, empty, pod+".containers: [{name: app, image: app, tty: true}]"))
		wantErrors(t, judge(t, nil, review, ""), "unsupported-field "+pod+".containers[0].tty")
		review.Validator = ""
		if verdict := judge(t, nil, review, ""); verdict.Result != validators.Skipped {
			t.Errorf("%s, unasked: got %+v", kind, verdict)
		}
	}
}

func TestKnativesOwnPodsAreSkipped(t *testing.T) {
	review := creating(ruletest.JSON(t, runningPod, "metadata.labels["+revisionLabel+"]: basket-00001"))
	if verdict := judge(t, nil, review, ""); verdict.Result != validators.Skipped {
		t.Errorf("got %+v", verdict)
	}
}
