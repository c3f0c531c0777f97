//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// A scenario reads:
//
//	looseCRD(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
//	shoot := changed(t, fromFile(t, "examples/shoot/valid.yaml"), `spec: {region: ""}`)
//	denied(t, create(t, namespace(t, "deny"), shoot), "shoot/region: spec.region")
//	warned(t, create(t, namespace(t, "warn"), shoot), "shoot/region: spec.region")
//	stored := admitted(t, create(t, namespace(t, ""), shoot))
//	audited(t, "shoot", stored, "shoot/region: spec.region")
//
// shared.Patch, Update and Delete give outcomes for other writes.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until condition returns nil.
func eventually(t *testing.T, condition func() error) {
	t.Helper()
	must(t, cluster.Eventually(context.Background(), func(context.Context) error { return condition() }))
}

var namespaceCount atomic.Int64

// namespace makes a new namespace that opts in with "deny" or "warn", or not at all with "".
func namespace(t *testing.T, enforce string) string {
	t.Helper()
	object := cluster.Ref("v1", "Namespace", "", fmt.Sprintf("ns%d", namespaceCount.Add(1)))
	if enforce != "" {
		object.SetLabels(map[string]string{"fieldgate.dev/enforce": enforce})
	}
	must(t, shared.Create(t.Context(), object).Err)
	return object.GetName()
}

func fromYAML(t *testing.T, document string) *cluster.Object {
	t.Helper()
	objects, err := cluster.Parse(document)
	must(t, err)
	return objects[0]
}

// fromFile returns the first object of a file, whose path is from the repository's root.
func fromFile(t *testing.T, path string) *cluster.Object {
	t.Helper()
	objects, err := cluster.ParseFiles(cluster.Path(path))
	must(t, err)
	return objects[0]
}

// changed returns a copy with YAML merged in: null removes a field, and lists are replaced.
func changed(t *testing.T, object *cluster.Object, patch string) *cluster.Object {
	t.Helper()
	var changes map[string]any
	text, err := yaml.YAMLToJSON([]byte(patch))
	must(t, errors.Join(err, json.Unmarshal(text, &changes)))
	object = object.DeepCopy()
	mergeInto(object.Object, changes)
	return object
}

func mergeInto(target, changes map[string]any) {
	for key, value := range changes {
		nested, isMap := value.(map[string]any)
		existing, hasMap := target[key].(map[string]any)
		switch {
		case value == nil:
			delete(target, key)
		case isMap && hasMap:
			mergeInto(existing, nested)
		default:
			target[key] = value
		}
	}
}

// create tries to store a copy of the object in a namespace.
func create(t *testing.T, namespace string, object *cluster.Object) cluster.Outcome {
	t.Helper()
	object = object.DeepCopy()
	object.SetNamespace(namespace)
	return shared.Create(t.Context(), object)
}

// apply stores YAML documents that must be accepted, and waits until they take effect.
func apply(t *testing.T, documents string) {
	t.Helper()
	must(t, shared.ApplyYAML(t.Context(), documents))
}

// looseCRD serves a namespaced kind that takes any fields, in place of the system that owns it.
func looseCRD(t *testing.T, apiVersion, kind, plural string) {
	t.Helper()
	apply(t, cluster.LooseCRD(apiVersion, kind, plural))
}

// isDenied returns nil if Gatekeeper denied the write with all of these texts.
func isDenied(outcome cluster.Outcome, texts ...string) error {
	if outcome.Err == nil {
		return fmt.Errorf("admitted with the warnings %q, want denied with %q", outcome.Warnings, texts)
	}
	return mentions([]string{outcome.Err.Error()}, append([]string{"denied the request: [fieldgate-"}, texts...))
}

// isWarned returns nil if the write passed with warnings that hold all of these texts.
func isWarned(outcome cluster.Outcome, texts ...string) error {
	if outcome.Err != nil {
		return fmt.Errorf("want a warning, got: %w", outcome.Err)
	}
	return mentions(outcome.Warnings, append([]string{"[fieldgate-"}, texts...))
}

// isAdmitted returns nil if the write passed with no warning from fieldgate.
func isAdmitted(outcome cluster.Outcome) error {
	if outcome.Err != nil {
		return fmt.Errorf("want admitted, got: %w", outcome.Err)
	}
	if mentions(outcome.Warnings, []string{"[fieldgate-"}) == nil {
		return fmt.Errorf("want no warning, got %q", outcome.Warnings)
	}
	return nil
}

func mentions(messages, texts []string) error {
	for _, text := range texts {
		if !slices.ContainsFunc(messages, func(message string) bool { return strings.Contains(message, text) }) {
			return fmt.Errorf("no %q in %q", text, messages)
		}
	}
	return nil
}

func denied(t *testing.T, outcome cluster.Outcome, texts ...string) {
	t.Helper()
	must(t, isDenied(outcome, texts...))
}

// warned returns the stored object.
func warned(t *testing.T, outcome cluster.Outcome, texts ...string) *cluster.Object {
	t.Helper()
	must(t, isWarned(outcome, texts...))
	return outcome.Object
}

// admitted returns the stored object.
func admitted(t *testing.T, outcome cluster.Outcome) *cluster.Object {
	t.Helper()
	must(t, isAdmitted(outcome))
	return outcome.Object
}

var constraintKinds = map[string]string{
	"customresource": "FieldgateCustomResource",
	"eviction":       "FieldgateEviction",
	"gardenlet":      "FieldgateGardenlet",
	"knative":        "FieldgateKnative",
	"kubernetes":     "FieldgateKubernetes",
	"shoot":          "FieldgateShoot",
}

// constraint names one of the chart's. Its role is audit, warn or deny.
func constraint(validator, role string) *cluster.Object {
	return cluster.Ref("constraints.gatekeeper.sh/v1beta1", constraintKinds[validator], "", "fieldgate-"+validator+"-"+role)
}

// withParameters merges YAML into the parameters of a validator's three constraints, until the test ends.
func withParameters(t *testing.T, validator, parameters string) {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte(parameters))
	must(t, err)
	ctx := context.Background()
	var constraints []*cluster.Object
	awaitAll := func() {
		for _, each := range constraints {
			must(t, shared.WaitLoaded(ctx, each))
		}
	}
	t.Cleanup(awaitAll)
	for _, role := range []string{"audit", "warn", "deny"} {
		before, err := shared.Get(ctx, constraint(validator, role))
		must(t, err)
		constraints = append(constraints, before)
		must(t, shared.Patch(ctx, before, fmt.Sprintf(`{"spec": {"parameters": %s}}`, text)).Err)
		t.Cleanup(func() { must(t, shared.Replace(ctx, before, "/spec", before.Object["spec"]).Err) })
	}
	awaitAll()
}

// audited waits until the validator's audit constraint lists the object with all
// of these texts, and returns its messages. Gatekeeper cuts each to 256 bytes.
func audited(t *testing.T, validator string, object *cluster.Object, texts ...string) []string {
	t.Helper()
	var messages []string
	eventually(t, func() error {
		if messages = messagesAbout(auditOf(t, validator), object); len(messages) == 0 {
			return fmt.Errorf("the audit has nothing on %s %s", object.GetKind(), object.GetName())
		}
		return mentions(messages, texts)
	})
	return messages
}

// auditedClean waits for an audit that starts after now, and wants nothing in it about the objects.
func auditedClean(t *testing.T, validator string, objects ...*cluster.Object) {
	t.Helper()
	now := time.Now().UTC().Format(time.RFC3339)
	var audit cluster.Audit
	eventually(t, func() error {
		if audit = auditOf(t, validator); audit.Started <= now {
			return fmt.Errorf("the last audit started at %q", audit.Started)
		}
		return nil
	})
	if audit.Total > int64(len(audit.Violations)) {
		t.Fatalf("the status holds only %d of %d violations", len(audit.Violations), audit.Total)
	}
	for _, object := range objects {
		if messages := messagesAbout(audit, object); len(messages) > 0 {
			t.Errorf("the audit says of %s %s: %q", object.GetKind(), object.GetName(), messages)
		}
	}
}

func auditOf(t *testing.T, validator string) cluster.Audit {
	t.Helper()
	stored, err := shared.Get(t.Context(), constraint(validator, "audit"))
	must(t, err)
	audit, err := cluster.AuditOf(stored)
	must(t, err)
	return audit
}

func messagesAbout(audit cluster.Audit, object *cluster.Object) []string {
	var messages []string
	for _, v := range audit.Violations {
		if v.Kind == object.GetKind() && v.Namespace == object.GetNamespace() && v.Name == object.GetName() {
			messages = append(messages, v.Message)
		}
	}
	return messages
}

// fieldgate runs the command, whose default kubeconfig is the shared cluster's.
func fieldgate(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	binary, err := cluster.Fieldgate()
	must(t, err)
	var out, errOut strings.Builder
	command := shared.Command(t.Context(), binary, args...)
	command.Stdout, command.Stderr = &out, &errOut
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return out.String(), errOut.String(), command.ProcessState.ExitCode()
}
