package embedded

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/validators"
)

func shippedPolicies(names ...string) [][]byte {
	var documents [][]byte
	for _, name := range names {
		for document := range strings.SplitSeq(string(must(os.ReadFile("../../../policies/"+name+".yaml"))), "\n---\n") {
			documents = append(documents, []byte(document))
		}
	}
	return documents
}

func optedIn(action string) []byte {
	return fmt.Appendf(nil, `{"metadata": {"name": %q, "labels": {"fieldgate.dev/enforce": %[1]q}}}`, action)
}

func TestNamespacesAndClusterScopedObjectsOptIn(t *testing.T) {
	g, _ := start(t, shippedPolicies("customresource", "cluster-scoped/customresource", "eviction", "shoot", "gardenlet", "knative"),
		optedIn("warn"), optedIn("deny"))
	const (
		hot     = "oven/heat: spec.celsius: must be at most 300"
		routing = "apiVersion: gateway.networking.k8s.io/v1"
		label   = "metadata.labels: {fieldgate.dev/enforce: deny}"
	)
	audit := scan.Violation{Constraint: "fieldgate-customresource-audit", EnforcementPoint: "audit.gatekeeper.sh", Action: "dryrun", Message: hot}
	admission := func(suffix, action string) scan.Violation {
		return scan.Violation{Constraint: "fieldgate-customresource-" + suffix, EnforcementPoint: "validation.gatekeeper.sh", Action: action, Message: hot}
	}
	for name, test := range map[string]struct {
		changes []string
		want    []scan.Violation
	}{
		"not opted in":            {[]string{routing}, []scan.Violation{audit}},
		"warn":                    {[]string{routing, "metadata.namespace: warn"}, []scan.Violation{audit, admission("warn", "warn")}},
		"deny":                    {[]string{routing, "metadata.namespace: deny"}, []scan.Violation{audit, admission("deny", "deny")}},
		"group that is not named": {[]string{"metadata.namespace: deny"}, []scan.Violation{audit}},
		"label on the object":     {[]string{routing, label}, []scan.Violation{audit}},
		"cluster-scoped":          {[]string{routing, "metadata.namespace: null"}, []scan.Violation{audit}},
		"cluster-scoped, label":   {[]string{routing, "metadata.namespace: null", label}, []scan.Violation{audit, admission("deny-cluster", "deny")}},
		"built-in group":          {[]string{"apiVersion: apps/v1", "metadata.namespace: deny"}, []scan.Violation{}},
	} {
		got := must(g.Evaluate(t.Context(), create(t, append(test.changes, "spec.celsius: 900")...)))
		for i, violation := range got {
			if violation.Details.Field != "spec.celsius" {
				t.Errorf("%s: the details are %+v", name, violation.Details)
			}
			got[i].Details = scan.Details{}
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestTheProviderIsToldHowTheObjectWasSubmitted(t *testing.T) {
	g, reviews := start(t, shippedPolicies("customresource"), optedIn("deny"))
	object := ruletest.JSON(t, oven.Sample, "apiVersion: gateway.networking.k8s.io/v1", "metadata.namespace: deny")
	for _, test := range []struct {
		review           validators.Review
		audit, admission validators.Operation
	}{
		{validators.Review{Operation: validators.Create, Manifest: true}, validators.Create, validators.Create},
		{validators.Review{Operation: validators.Stored}, validators.Stored, validators.Stored},
		{validators.Review{Operation: validators.Update, OldObject: object}, validators.Stored, validators.Update},
	} {
		test.review.Object = object
		messages(t, g, test.review)
		for _, want := range []validators.Operation{test.audit, test.admission} {
			if got := <-reviews; got.Operation != want || got.Manifest != test.review.Manifest {
				t.Errorf("submitted as %q: want %q, got %q with manifest %t", test.review.Operation, want, got.Operation, got.Manifest)
			}
		}
	}
}

func TestBadPoliciesAreNamed(t *testing.T) {
	edited := func(old, replacement string) [][]byte {
		return [][]byte{[]byte(strings.Replace(string(denyAll("mine", "")), old, replacement, 1))}
	}
	for want, policies := range map[string][][]byte{
		"no constraint":     nil,
		`template "nosuch"`: edited("FieldgateCustomResource", "NoSuch"),
		"refuse":            edited(`"deny"`, `"refuse"`),
		"two different":     {denyAll("mine", ""), denyAll("mine", `"exempt": ["*"]`)},
		"onFailure":         {denyAll("mine", `"onFailure": "maybe"`)},
	} {
		if _, err := Start(t.Context(), ruletest.Set(t), policies, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error naming %s, got %v", want, err)
		}
	}
}
