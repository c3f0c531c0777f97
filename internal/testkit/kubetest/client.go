// Package kubetest gives unit tests a cluster in memory.
package kubetest

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/fake"
	clientfeatures "k8s.io/client-go/features"
	featuretesting "k8s.io/client-go/features/testing"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// NewClient holds the objects, each given in YAML.
func NewClient(t *testing.T, documents ...string) dynamic.Interface {
	t.Helper()
	// The fake cannot stream a list.
	featuretesting.SetFeatureDuringTest(t, clientfeatures.WatchListClient, false)
	var objects []runtime.Object
	for _, document := range documents {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(document), object); err != nil {
			t.Fatal(err)
		}
		objects = append(objects, object)
	}
	listable := map[schema.GroupVersionResource]string{kube.Deployments: "DeploymentList", kube.Providers: "ProviderList"}
	return fake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), listable, objects...)
}
