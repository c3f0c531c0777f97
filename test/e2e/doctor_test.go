//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"regexp"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// doctorSays waits until doctor ends with this status, and prints a match for each pattern.
func doctorSays(t *testing.T, wantStatus int, patterns ...string) string {
	t.Helper()
	return commandSays(t, []string{"doctor", "--kubeconfig=" + shared.Kubeconfig}, wantStatus, patterns...)
}

func commandSays(t *testing.T, args []string, wantStatus int, patterns ...string) (printed string) {
	t.Helper()
	eventually(t, func() error {
		stdout, stderr, status := fieldgate(t, args...)
		for _, pattern := range patterns {
			if !regexp.MustCompile(`(?m)` + pattern).MatchString(stdout) {
				return fmt.Errorf("no %q in:\n%s%s", pattern, stdout, stderr)
			}
		}
		if status != wantStatus {
			return fmt.Errorf("status %d, want %d:\n%s%s", status, wantStatus, stdout, stderr)
		}
		printed = stdout
		return nil
	})
	t.Log("\n" + printed)
	return printed
}

// withObjects applies YAML documents until the test ends.
func withObjects(t *testing.T, documents string) {
	t.Helper()
	objects, err := cluster.Parse(documents)
	must(t, err)
	for _, object := range objects {
		t.Cleanup(func() { must(t, shared.Delete(context.Background(), object).Err) })
		must(t, shared.Apply(t.Context(), object))
	}
}

func TestDoctorFindsNoFaultInANewInstallation(t *testing.T) {
	namespace(t, "deny")
	doctorSays(t, 0,
		`^ok +webhook +Gatekeeper fails closed`,
		`^ok +gatekeeper +2 running pods`,
		`^ok +provider `, `^ok +ca-bundle `, `^ok +templates .*fieldgateshoot`, `^ok +constraints `, `^ok +audit `,
		`^ok +client-cert `, `^ok +dry-run +a verdict came`, `^ok +audited-kinds `,
		`^ok +status-writes +fieldgate-status routes .*widgets.e2e.fieldgate.dev`,
		`^ok +status-writes +no other constraint`,
		`^ok +namespaces +deny in `)
}

func TestDoctorWarnsOfWhatWorksOtherwiseThanItSeems(t *testing.T) {
	apply(t, sizedCRD("Widget", 100))
	withGatekeeperFailingOpen(t)
	misspelt, ignored, exempt := namespace(t, "Deny"), namespace(t, "deny"), namespace(t, "warn")
	must(t, shared.Patch(t.Context(), cluster.Ref("v1", "Namespace", "", ignored), `metadata: {labels: {admission.gatekeeper.sh/ignore: "true"}}`).Err)
	withObjects(t, `
apiVersion: config.gatekeeper.sh/v1alpha1
kind: Config
metadata: {name: config, namespace: gatekeeper-system}
spec: {match: [{processes: [webhook], excludedNamespaces: [`+exempt+`]}]}
---`+cluster.BystanderTemplate+`---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Bystander
metadata: {name: of-widgets}
spec: {match: {kinds: [{apiGroups: [e2e.fieldgate.dev], kinds: [Widget]}]}}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Bystander
metadata: {name: of-pods}
spec: {match: {kinds: [{apiGroups: [""], kinds: [Pod]}]}}
`)
	doctorSays(t, 0,
		`^warning +webhook +Gatekeeper fails open.*\n +fix: .*Fail`,
		`^warning +status-writes .* also seen by Bystander/of-widgets\n +fix: .*subResource`,
		`^warning +namespaces +`+misspelt+` .*only warn and deny.*\n +fix: kubectl label`,
		`^warning +namespaces +`+ignored+` .*webhook skips it`,
		`^warning +namespaces +`+exempt+` .*Config exempts it`)
}

func TestDoctorNamesAGatekeeperPodThatHasLoadedNothing(t *testing.T) {
	withObjects(t, `
apiVersion: v1
kind: Pod
metadata: {name: late, namespace: gatekeeper-system, labels: {gatekeeper.sh/system: "yes"}}
spec: {containers: [{name: manager, image: gatekeeper, args: [--operation=audit]}]}
`)
	must(t, shared.Patch(t.Context(), cluster.Ref("v1", "Pod", cluster.GatekeeperNamespace, "late"), "status: {phase: Running}", "status").Err)
	doctorSays(t, 1,
		`^fault +provider +pod late has not loaded Provider fieldgate\n +fix: .*kubectl logs`,
		`^fault +templates +pod late has not loaded ConstraintTemplate fieldgateshoot`,
		`^fault +constraints +pod late has not loaded FieldgateShoot fieldgate-shoot-deny`)
}

func TestDoctorSeesThatGatekeepersPodsAreNotReady(t *testing.T) {
	for _, name := range []string{"gatekeeper-audit", "gatekeeper-controller-manager"} {
		pod := cluster.Ref("v1", "Pod", cluster.GatekeeperNamespace, name)
		must(t, shared.Patch(t.Context(), pod, `status: {conditions: [{type: Ready, status: "False"}]}`, "status").Err)
		t.Cleanup(func() { must(t, shared.Patch(context.Background(), pod, "status: {conditions: null}", "status").Err) })
	}
	doctorSays(t, 1, `^fault +gatekeeper +none of Gatekeeper's webhook pods is ready`, `^fault +audit +no ready Gatekeeper pod audits`)
}

func TestDoctorSeesAWrongCABundle(t *testing.T) {
	apply(t, sizedCRD("Widget", 100))
	admitted(t, create(t, namespace(t, ""), widget(t, smallSize)))
	endpoint := withOtherProvider(t, stalled{})
	must(t, shared.RegisterProvider(t.Context(), "https://"+endpoint.Address+"/validate", cluster.NewAuthority("wrong").PEM))
	doctorSays(t, 1,
		`^fault +ca-bundle +the Provider's caBundle does not match.*\n +fix: `,
		`^fault +dry-run .*`+noVerdict, `^fault +audit .*`+noVerdict)
}

func TestDoctorSeesAKindThatNoReplicaHasAddedToTheAudit(t *testing.T) {
	withProviderDown(t)
	withObjects(t, cluster.LooseCRD("late.fieldgate.dev/v1", "Straggler", "stragglers"))
	doctorSays(t, 1, `^fault +dry-run .*`+noVerdict, `^fault +audited-kinds .*does not match Straggler.late.fieldgate.dev`)
}

func TestDoctorGoesByTheAuditIfItMayOnlyRead(t *testing.T) {
	withObjects(t, `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: doctor}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: doctor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: doctor}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: doctor}]
`)
	commandSays(t, []string{"doctor", "--as=doctor"}, 0, `^warning +dry-run .*not allowed`, `^ok +audit `)
}
