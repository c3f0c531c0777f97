//go:build e2e

package kubernetes

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/fieldgate/fieldgate/internal/testkit/builtintest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/kubernetes"
)

// serverFlags serve every kind, and leave out what the validator does not judge.
var serverFlags = []string{
	"--runtime-config=api/all=true",
	"--feature-gates=GenericWorkload=true,CompositePodGroup=true,TopologyAwareWorkloadScheduling=true",
	"--allow-privileged", "--service-cluster-ip-range=10.0.0.0/24,fd00::/120", "--service-node-port-range=1-65535",
	"--disable-admission-plugins=NamespaceLifecycle,LimitRanger,DefaultStorageClass,PersistentVolumeClaimResize," +
		"DefaultTolerationSeconds,MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ResourceQuota,StorageObjectInUseProtection," +
		"PodGroupProtection,Priority,TaintNodesByCondition,RuntimeClass,CertificateApproval,CertificateSigning,ClusterTrustBundleAttest," +
		"CertificateSubjectRestriction,DefaultIngressClass,PodSecurity,MutatingAdmissionPolicy,ValidatingAdmissionPolicy",
}

type server struct {
	*cluster.Cluster
	set *validators.Set
	// resources has what discovery lists, without subresources.
	resources map[schema.GroupVersionKind]metav1.APIResource
	hasStatus map[schema.GroupVersionKind]bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAgainstTheAPIServer(t *testing.T) {
	// The library logs some malformed addresses.
	klog.SetLogger(logr.Discard())
	s := &server{
		Cluster:   cluster.New(t, cluster.Options{APIServerFlags: serverFlags}),
		set:       ruletest.Set(t, kubernetes.New(kubernetes.Options{})),
		resources: map[schema.GroupVersionKind]metav1.APIResource{},
		hasStatus: map[schema.GroupVersionKind]bool{},
	}
	_, lists, err := must(discovery.NewDiscoveryClientForConfig(s.Config)).ServerGroupsAndResources()
	if err != nil {
		t.Fatal(err)
	}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			kind := schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind)
			if !strings.Contains(resource.Name, "/") {
				s.resources[kind] = resource
			}
			s.hasStatus[kind] = s.hasStatus[kind] || strings.HasSuffix(resource.Name, "/status")
		}
	}
	t.Run("discovery", s.testDiscovery)
	t.Run("unserved versions", s.testUnservedVersions)
	t.Run("differential", s.testDifferential)
}

var notJudged = map[string]string{
	"Eviction.lifecycle.k8s.io":        "the eviction validator judges it",
	"EvictionRequest.lifecycle.k8s.io": "the eviction validator judges it",
}

func (s *server) testDiscovery(t *testing.T) {
	sampled := map[schema.GroupKind]bool{}
	for _, sample := range builtintest.Samples(t) {
		sampled[sample.GroupVersionKind().GroupKind()] = true
	}
	declared := map[schema.GroupKind]bool{}
	for _, kind := range s.set.Describe()[0].Kinds {
		declared[kind.GroupKind()] = true
	}
	for kind, resource := range s.resources {
		empty := must(json.Marshal(cluster.Ref(kind.GroupVersion().String(), kind.Kind, "", "a")))
		verdict := s.set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: empty})
		if !slices.Contains(resource.Verbs, "update") || notJudged[kind.GroupKind().String()] != "" {
			if verdict.Result != validators.Skipped {
				t.Errorf("%s: want skipped, got %+v", kind, verdict)
			}
			continue
		}
		delete(declared, kind.GroupKind())
		isRefused := slices.ContainsFunc(verdict.Errors, func(f validators.Finding) bool { return f.Field == "apiVersion" || f.Field == "kind" })
		if isRefused || verdict.Result == validators.Skipped || verdict.Result == validators.Unchecked {
			t.Errorf("%s is stored, and neither judged nor listed with a reason: %+v", kind, verdict)
		}
		if !sampled[kind.GroupKind()] {
			t.Errorf("%s has no sample", kind)
		}
		status := s.set.Review(t.Context(), validators.Review{Operation: validators.Update, SubResource: "status", Object: empty, OldObject: empty})
		if s.hasStatus[kind] && status.Result == validators.Unchecked {
			t.Errorf("%s: %s", kind, status.Reason)
		}
	}
	if len(declared) > 0 {
		t.Errorf("the server does not store %v", slices.Collect(maps.Keys(declared)))
	}
}

// testUnservedVersions covers the versions of stored kinds whose Go types have outlived their API.
func (s *server) testUnservedVersions(t *testing.T) {
	for _, stored := range s.set.Describe()[0].Kinds {
		for _, version := range legacyscheme.Scheme.VersionsForGroupKind(stored.GroupKind()) {
			kind := version.WithKind(stored.Kind)
			empty := must(json.Marshal(cluster.Ref(version.String(), kind.Kind, "", "a")))
			verdict := s.set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: empty})
			_, isServed := s.resources[kind]
			if !isServed && !slices.ContainsFunc(verdict.Errors, func(f validators.Finding) bool { return f.Field == "apiVersion" }) {
				t.Errorf("%s is not served, and not refused for that: %+v", kind, verdict)
			}
		}
	}
}

func (s *server) collection(object *cluster.Object) string {
	root := path.Join("/apis", object.GetAPIVersion())
	if object.GetAPIVersion() == "v1" {
		root = "/api/v1"
	}
	resource := s.resources[object.GroupVersionKind()]
	if resource.Namespaced {
		root = path.Join(root, "namespaces", object.GetNamespace())
	}
	return path.Join(root, resource.Name)
}

// laterDeprecation is announced only because the server is built without its version number.
var laterDeprecation = regexp.MustCompile(`is deprecated in v1\.(3[89]|[4-9][0-9])\+`)

// answer is the server's.
type answer struct {
	err      error
	warnings []string
}

func dryRun(t *testing.T, request *rest.Request, body []byte) answer {
	result := request.Param("dryRun", metav1.DryRunAll).Param("fieldValidation", metav1.FieldValidationStrict).MaxRetries(0).Body(body).Do(t.Context())
	said := answer{err: result.Error()}
	for _, warning := range result.Warnings() {
		if !laterDeprecation.MatchString(warning.Text) {
			said.warnings = append(said.warnings, warning.Text)
		}
	}
	return said
}

// errorTypes lists those of a refusal's causes.
func (a answer) errorTypes() []string {
	var types []string
	if status := new(apierrors.StatusError); errors.As(a.err, &status) && apierrors.IsInvalid(a.err) {
		for _, cause := range status.ErrStatus.Details.Causes {
			types = append(types, string(cause.Type))
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func (a answer) String() string {
	return fmt.Sprintf("%.600v, with the warnings %q", fmt.Sprint(a.err), a.warnings)
}
