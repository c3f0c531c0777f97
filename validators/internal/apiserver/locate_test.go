package apiserver_test

import (
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

func TestErrorsGetRealPaths(t *testing.T) {
	pod, secret, service := reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.Secret](), reflect.TypeFor[corev1.ServiceSpec]()
	for _, test := range []struct {
		t                                  reflect.Type
		object, merged, path, value, wants string
	}{
		{pod, `{containers: [{}]}`, ``, "containers[0].image", "", "x.containers[0].image bad"},
		{pod, `{containers: []}`, ``, "containers[0].image", "", "x.containers [0].image: bad"},
		{pod, `{serviceAccount: A}`, ``, "serviceAccountName", "A", "x.serviceAccount bad"},
		{pod, `{serviceAccount: A, serviceAccountName: B}`, ``, "serviceAccountName", "B", "x.serviceAccountName bad"},
		{pod, `{containers: [{volumeMounts: [{subPath: a}, {subPath: /b}]}]}`, ``, "containers[0].volumeMounts.subPath", "/b", "x.containers[0].volumeMounts[1].subPath bad"},
		{pod, `{volumes: [{projected: {}}]}`, ``, "volumes[0].projected.path", "", "x.volumes[0].projected path: bad"},
		{pod, `{nodeSelector: {a b: c}}`, ``, "nodeSelector", "a b", "x.nodeSelector a bbad"},
		{pod, `{overhead: {"a.b/c]": 1}}`, ``, "overhead[a.b/c]]", "", "x.overhead[a.b/c]] bad"},
		{pod, `{containers: [{name: a}]}`, `{containers: [{name: sidecar}, {name: a}]}`, "containers[1].image", "", "x.containers[0].image bad"},
		{reflect.TypeFor[corev1.Event](), `{}`, ``, "reportingController", "", "x.reportingComponent bad"},
		{pod, `{overhead: {cpu: -1}}`, ``, "overhead.limits[cpu]", "", "x.overhead[cpu] bad"},
		{service, `{clusterIP: a}`, ``, "clusterIPs[0]", "a", "x.clusterIP bad"},
		{service, `{loadBalancerSourceRanges: [a]}`, ``, "LoadBalancerSourceRanges[0]", "a", "x.loadBalancerSourceRanges[0] bad"},
		{secret, `{data: {a: b}, stringData: {c d: e}}`, ``, "data[c d]", "c d", "x.stringData[c d] bad"},
		{secret, `{stringData: {a: b}}`, ``, "data[tls.key]", "", "x.data[tls.key] bad"},
		{secret, `{data: {a: hunter2}}`, ``, "data", "hunter2", "x.data bad"},
	} {
		locator := apiserver.Locator{Root: field.NewPath("x"), Type: test.t}
		if yaml.Unmarshal([]byte(test.object), &locator.Value) != nil || yaml.Unmarshal([]byte(test.merged), &locator.Merged) != nil {
			t.Fatalf("cannot read %+v", test)
		}
		fault := locator.Fault(&field.Error{Type: field.ErrorTypeInvalid, Field: test.path, BadValue: test.value, Detail: "bad\n-env: hunter2"})
		if got := fault.Field.String() + " " + fault.Entry + fault.Message; got != test.wants {
			t.Errorf("%s in %s: got %q, want %q", test.path, test.object, got, test.wants)
		}
	}
}
