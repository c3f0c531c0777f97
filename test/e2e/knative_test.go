//go:build e2e

package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/test/cluster"
)

const (
	selectorFlag    = "kubernetes.podspec-nodeselector"
	selectorRefused = "knative/feature-flag: spec.template.spec.nodeSelector: this field needs " + selectorFlag
)

// knativeService returns the valid example with a change, under a name of its own.
func knativeService(t *testing.T, name, change string) *cluster.Object {
	t.Helper()
	looseCRD(t, "serving.knative.dev/v1", "Service", "services")
	service := changed(t, fromFile(t, "examples/knative/valid.yaml"), change)
	service.SetName(name)
	return service
}

// removeLater keeps an object out of later tests' audits.
func removeLater(t *testing.T, object *cluster.Object) *cluster.Object {
	t.Cleanup(func() { must(t, shared.Delete(context.Background(), object).Err) })
	return object
}

// exampleConstraint installs one of the example constraints until the test ends.
func exampleConstraint(t *testing.T, name string) *cluster.Object {
	t.Helper()
	constraints, err := cluster.ParseFiles(cluster.Path("examples/knative/constraints.yaml"))
	must(t, err)
	for _, each := range constraints {
		if each.GetName() == name {
			must(t, shared.Apply(t.Context(), each))
			return removeLater(t, each)
		}
	}
	t.Fatalf("no example constraint is named %s", name)
	return nil
}

// auditedBy waits until a constraint lists the object with the text, and returns that audit.
func auditedBy(t *testing.T, constraint, object *cluster.Object, text string) (audit cluster.Audit) {
	t.Helper()
	eventually(t, func() error {
		stored, err := shared.Get(t.Context(), constraint)
		must(t, err)
		audit, err = cluster.AuditOf(stored)
		must(t, err)
		return mentions(messagesAbout(audit, object), []string{text})
	})
	return audit
}

func wantRun(t *testing.T, wantStatus int, wantText string, args ...string) {
	t.Helper()
	if stdout, stderr, status := fieldgate(t, args...); status != wantStatus || !strings.Contains(stdout, wantText) {
		t.Errorf("fieldgate %v: want status %d and %q, got %d:\n%s%s", args, wantStatus, wantText, status, stdout, stderr)
	}
}

func TestKnativeServicesAtAdmissionAndInAudit(t *testing.T) {
	const tooSlow = "knative/timeout: spec.template.spec.timeoutSeconds"
	invalid, denying := knativeService(t, "slow", "spec: {template: {spec: {timeoutSeconds: 900}}}"), namespace(t, "deny")
	denied(t, create(t, denying, invalid), tooSlow)
	warning := create(t, namespace(t, "warn"), invalid)
	removeLater(t, warned(t, warning, tooSlow))
	inAudit := audited(t, "knative", removeLater(t, admitted(t, create(t, namespace(t, ""), invalid))), tooSlow)
	if said := strings.Join(append(inAudit, warning.Warnings...), "\n"); strings.Contains(said, "knative/insecure-default") {
		t.Errorf("the shipped constraints report insecure defaults unasked:\n%s", said)
	}

	named := removeLater(t, admitted(t, create(t, denying, knativeService(t, "named", "spec: {template: {metadata: {name: named-v1}}}"))))
	admitted(t, shared.Patch(t.Context(), named, "spec: {traffic: [{percent: 100}]}"))
	denied(t, shared.Patch(t.Context(), named, "spec: {template: {spec: {timeoutSeconds: 30}}}"), "knative/reused-revision-name")
}

func TestKnativeRollsOutAServiceWithAnOldFault(t *testing.T) {
	const tooSlow = "knative/timeout: spec.timeoutSeconds"
	looseCRD(t, "serving.knative.dev/v1", "Revision", "revisions")
	revision := fromYAML(t, `
apiVersion: serving.knative.dev/v1
kind: Revision
metadata:
  name: slow-00002
  ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Configuration, name: slow, uid: 0b5c, controller: true}]
spec: {timeoutSeconds: 900, containers: [{image: slow}]}`)
	revision.SetNamespace(namespace(t, "deny"))
	denied(t, shared.Create(t.Context(), revision), tooSlow)

	config := rest.CopyConfig(shared.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "system:serviceaccount:knative-serving:controller", Groups: []string{"system:masters"}}
	controller, err := cluster.NewClient(config)
	must(t, err)
	audited(t, "knative", removeLater(t, admitted(t, controller.Create(t.Context(), revision))), tooSlow)
}

func TestKnativeFlagsFollowTheConfigMap(t *testing.T) {
	ctx, denying := t.Context(), namespace(t, "deny")
	service := knativeService(t, "placed", "spec: {template: {spec: {nodeSelector: {tier: fast}}}}")
	service.SetNamespace(denying)
	everyReplica := func(condition func(cluster.Outcome) error) {
		t.Helper()
		eventually(t, func() error {
			for range 8 {
				if err := condition(shared.DryRun(ctx, service)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	denied(t, shared.DryRun(ctx, service), selectorRefused)

	apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: knative-serving}}")
	features := fromYAML(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config-features}\ndata: {"+selectorFlag+": enabled}")
	features = removeLater(t, admitted(t, create(t, "knative-serving", features)))
	everyReplica(isAdmitted)
	var stored *cluster.Object
	eventually(t, func() error {
		outcome := shared.Create(ctx, service)
		stored = outcome.Object
		return outcome.Err
	})
	removeLater(t, stored)

	// Which Services break if the flag is turned off?
	auditedBy(t, exampleConstraint(t, "knative-without-node-selectors"), stored, selectorRefused)
	wantRun(t, 0, "", "audit", "-n", denying)
	wantRun(t, 1, selectorFlag, "audit", "-n", denying, "--set", "knative.features."+selectorFlag+"=disabled")

	dir := t.TempDir()
	for name, object := range map[string]*cluster.Object{"a-service.json": stored, "b-features.json": features} {
		text, err := object.MarshalJSON()
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	wantRun(t, 0, "", "check", dir)
	wantRun(t, 1, selectorFlag, "check", filepath.Join(dir, "a-service.json"))
	wantRun(t, 1, selectorFlag, "check", dir, "--set", "knative.features."+selectorFlag+"=disabled")

	// A misspelling turns it off too.
	admitted(t, shared.Patch(ctx, features, "data: {"+selectorFlag+": null, kubernetes.podspec-node-selector: enabled}"))
	service.SetName("placed-later")
	everyReplica(func(outcome cluster.Outcome) error { return isDenied(outcome, selectorRefused, "ignores its entry") })
	admitted(t, shared.Patch(ctx, stored, "metadata: {labels: {team: shop}}"))
	audited(t, "knative", stored, selectorRefused)
	auditedBy(t, exampleConstraint(t, "knative-settings"), features, "knative/ignored-setting")
	wantRun(t, 1, selectorFlag, "audit", "-n", denying)
}

func TestWorkloadsAsCandidatesForKnative(t *testing.T) {
	home := namespace(t, "")
	const pod = `{containers: [{name: app, image: app, ports: [{containerPort: 8080}], readinessProbe: {httpGet: {port: 8080}}}]}`
	deployment := fromFile(t, "examples/knative/deployment.yaml")
	suitable := removeLater(t, admitted(t, create(t, home, changed(t, deployment, "metadata: {name: suitable}\nspec: {template: {spec: "+pod+"}}"))))
	stored := removeLater(t, admitted(t, create(t, home, fromYAML(t, "apiVersion: v1\nkind: Pod\nmetadata: {name: suitable}\nspec: "+pod))))
	text, err := stored.MarshalJSON()
	must(t, err)
	must(t, mentions([]string{string(text)}, []string{"default-scheduler", "node.kubernetes.io/not-ready"}))
	wantRun(t, 0, "2 valid", "audit", "-n", home, "--validator", "knative", "--profile", "strict")

	unsuitable := removeLater(t, admitted(t, create(t, home, deployment)))
	wantRun(t, 1, "knative/single-port", "audit", "-n", home, "--validator", "knative")
	audit := auditedBy(t, exampleConstraint(t, "knative-candidates"), unsuitable, "knative/single-port")
	if messages := messagesAbout(audit, suitable); len(messages) > 0 {
		t.Errorf("the audit says of a suitable Deployment: %q", messages)
	}
}
