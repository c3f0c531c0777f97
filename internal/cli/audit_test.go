package cli

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// bakery has a stored loaf of each weight, named l0, l1 and so on.
func bakery(t testing.TB, grams ...int) *fakeCluster {
	t.Helper()
	var loaves []string
	for i, weight := range grams {
		loaves = append(loaves, loaf(fmt.Sprintf("name: l%d, namespace: shop, uid: '1'", i), fmt.Sprint("grams: ", weight)))
	}
	c := newFakeCluster(t)
	// An API server leaves the type out of the items of a built-in list.
	_, listedCRD, _ := strings.Cut(loafCRD, "kind: CustomResourceDefinition\n")
	c.serve(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", listedCRD+"status: {storedVersions: [v1]}\n")
	c.serve(t, "bakery.example/v1", "Loaf", "loaves", loaves...)
	return c
}

func TestAuditListsOnlyWhatAValidatorClaims(t *testing.T) {
	c := bakery(t, 100, 1000, 200)
	c.run(t, "audit -o json --chunk-size 2").wantVerdicts(t, 1, "l0 valid", "l1 invalid spec.grams", "l2 valid")
	if slices.Contains(c.requested, "secrets") || slices.Contains(c.requested, "deployments") {
		t.Errorf("requested %q", c.requested)
	}
}

func TestAuditSurvivesAnExpiredPageToken(t *testing.T) {
	for name, offered := range map[string]string{"with a new token": "2", "from the start": ""} {
		t.Run(name, func(t *testing.T) {
			c, expired := bakery(t, 1, 2, 3, 4, 5), false
			c.refuse = func(r *http.Request) *metav1.Status {
				if r.FormValue("continue") == "" || expired {
					return nil
				}
				expired = true
				return &metav1.Status{Code: http.StatusGone, Reason: metav1.StatusReasonExpired, ListMeta: metav1.ListMeta{Continue: offered}}
			}
			c.run(t, "audit -o json --chunk-size 2").wantVerdicts(t, 0, "l0 valid", "l1 valid", "l2 valid", "l3 valid", "l4 valid")
			pages := len(slices.DeleteFunc(c.requested, func(name string) bool { return name != "loaves" }))
			if want := 5 - len(offered); pages != want {
				t.Errorf("asked for %d pages, want %d", pages, want)
			}
		})
	}
}

func TestAuditReportsWhatItCouldNotRead(t *testing.T) {
	c := bakery(t, 1, 2)
	c.serve(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	c.serve(t, "metrics.k8s.io/v1beta1", "PodMetrics", "pods")
	c.serve(t, "serving.knative.dev/v1", "Service", "services")
	for _, test := range []struct {
		refuse func(*http.Request) *metav1.Status
		status int
		texts  []string
	}{
		{refusing("/loaves", http.StatusForbidden), 2, []string{"Not checked", "Loaf", "cannot list this kind: Forbidden"}},
		{refusing("/customresourcedefinitions", http.StatusForbidden), 2, []string{"cannot list customresourcedefinitions"}},
		{refusing("/config-features", http.StatusForbidden), 2, []string{"this ConfigMap cannot be read", "2 valid"}},
		{refusing("/core.gardener.cloud/v1beta1", http.StatusServiceUnavailable), 2, []string{"core.gardener.cloud/v1beta1 did not answer", "2 valid"}},
		{refusing("/metrics.k8s.io/v1beta1", http.StatusServiceUnavailable), 0, []string{"2 valid", "metrics.k8s.io/v1beta1 did not answer"}},
		{refusing("", http.StatusUnauthorized), 2, []string{"cannot reach the cluster"}},
		{func(r *http.Request) *metav1.Status {
			if r.FormValue("continue") == "" {
				return nil
			}
			return &metav1.Status{Code: http.StatusGone, Reason: metav1.StatusReasonExpired, Message: "too old"}
		}, 2, []string{"cannot list this kind: too old", "1 valid"}},
	} {
		c.refuse = test.refuse
		c.run(t, "audit --chunk-size 1").wantText(t, test.status, test.texts...)
	}
}

func TestAuditSetsApartWhatACandidateBreaks(t *testing.T) {
	c := bakery(t, 100, 600, 1000)
	inFolder(t, map[string]string{
		"tight.yaml": strings.Replace(loafCRD, "900", "500", 1),
		"v2.yaml":    strings.Replace(loafCRD, "name: v1", "name: v2", 1),
	})
	c.run(t, "audit -o json --candidate-crds tight.yaml").wantVerdicts(t, 1, "l0 valid", "l1 +invalid +spec.grams", "l2 invalid spec.grams")
	c.run(t, "audit --candidate-crds tight.yaml").wantText(t, 1,
		"Newly invalid with --candidate-crds tight.yaml", "Namespace shop", "Loaf shop/l1", "there today", "Loaf shop/l2", "2 invalid (1 newly)")
	c.run(t, "audit -o json --candidate-crds v2.yaml").wantVerdicts(t, 1,
		"loaves.bakery.example +invalid +status.storedVersions[0]", "l0 +invalid +apiVersion", "l1 +invalid +apiVersion", "l2 invalid +apiVersion spec.grams")
}

func TestAuditFindsTheWritersOfAVersionThatGoes(t *testing.T) {
	c := newFakeCluster(t)
	c.serve(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions",
		loafCRD+"  - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}\n")
	writtenAs := func(version string) string {
		return loaf(fmt.Sprintf("name: %s, namespace: shop, managedFields: [{manager: oven, operation: Update, apiVersion: bakery.example/%[1]s}]", version), "")
	}
	c.serve(t, "bakery.example/v1", "Loaf", "loaves", writtenAs("v1"), writtenAs("v1beta1"))
	inFolder(t, map[string]string{"crd.yaml": loafCRD})
	c.run(t, "audit -o json --candidate-crds crd.yaml").wantVerdicts(t, 1, "v1 valid", "v1beta1 +invalid +metadata.managedFields[0].apiVersion")
	c.run(t, "audit -o json --candidate-crds crd.yaml --set exempt=customresource/version").wantVerdicts(t, 0, "v1 valid", "v1beta1 valid")
}

func TestAuditUsesTheClustersKnativeSettings(t *testing.T) {
	c := newFakeCluster(t)
	c.serve(t, "serving.knative.dev/v1", "Service", "services", knativeService)
	c.run(t, "audit -o json").wantVerdicts(t, 1, "web invalid spec.template.spec.nodeSelector")
	c.serve(t, "v1", "ConfigMap", "configmaps", nodeSelectorsEnabled)
	c.run(t, "audit -o json").wantVerdicts(t, 0, "config-features valid", "web valid")
	c.run(t, "audit -o json --set knative.features.kubernetes.podspec-nodeselector=disabled").
		wantVerdicts(t, 1, "config-features valid", "web +invalid +spec.template.spec.nodeSelector")
}

func TestAuditOfNothingSaysSo(t *testing.T) {
	bakery(t).run(t, "audit").wantText(t, 0, "nothing was checked")
}
