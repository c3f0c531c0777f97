//go:build e2e

package bench

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

// TestMain also runs the provider that does nothing, so that it is a process of its own.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "idle-provider" {
		const reply = `{"response": {"items": [{"key": "k", "value": {"result": "valid", "errors": [], "warnings": [], "truncated": false}}]}}`
		log.Fatal(http.ListenAndServeTLS(os.Args[2], filepath.Join(os.Args[3], "tls.crt"), filepath.Join(os.Args[3], "tls.key"),
			http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				fmt.Fprint(w, reply)
			})))
	}
	m.Run()
}

// subject is a kind that Gatekeeper is to judge.
type subject struct {
	schema.GroupVersionKind
	crd string
	// validator names the shipped template, without "Fieldgate".
	validator string
	object    func(namespace string, n int) []byte
	// spoil makes an object invalid.
	spoil func(object []byte) []byte
}

func shoots() subject {
	return subject{
		GroupVersionKind: schema.FromAPIVersionAndKind("core.gardener.cloud/v1beta1", "Shoot"),
		crd:              cluster.LooseCRD("core.gardener.cloud/v1beta1", "Shoot", "shoots"),
		validator:        "Shoot",
		object:           workload.Shoot,
		spoil:            func(shoot []byte) []byte { return bytes.Replace(shoot, []byte("region: eu-west-1"), nil, 1) },
	}
}

// jobSets are spoilt in a way that their CRD lets pass.
func jobSets(b *testing.B) subject {
	return subject{
		GroupVersionKind: schema.FromAPIVersionAndKind("jobset.x-k8s.io/v1alpha2", "JobSet"),
		crd:              string(must(os.ReadFile(ruletest.Testdata(b, "pod-templates", "crds", "jobset.x-k8s.io_jobsets.yaml")))),
		validator:        "CustomResource",
		object:           workload.JobSet,
		spoil:            func(set []byte) []byte { return bytes.Replace(set, []byte("name: main"), []byte("name: Main"), 1) },
	}
}

// contender is a template. Its kind is its name and that of the subject's validator.
type contender string

const (
	// trivial is a line of Rego.
	trivial contender = "Trivial"
	// idle is the shipped template with a provider that does nothing.
	idle      contender = "Idle"
	fieldgate contender = "Fieldgate"
)

var contenders = []contender{trivial, idle, fieldgate}

func (c contender) String() string { return strings.ToLower(string(c)) }

const trivialTemplate = `
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: %s}
spec:
  crd: {spec: {names: {kind: %s}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package trivial
        violation[{"msg": "no region"}] { input.review.kind.kind == "Shoot"; not input.review.object.spec.region }
`

func (s subject) template(of contender) string {
	kind := string(of) + s.validator
	if of == trivial {
		return fmt.Sprintf(trivialTemplate, strings.ToLower(kind), kind)
	}
	shipped := string(fieldgate) + s.validator
	return strings.NewReplacer(
		shipped, kind, strings.ToLower(shipped), strings.ToLower(kind), `"provider": "fieldgate"`, fmt.Sprintf(`"provider": %q`, of),
	).Replace(string(must(os.ReadFile(cluster.Path("templates", strings.ToLower(s.validator)+".yaml")))))
}

func (s subject) constraint(of contender, namespace string) string {
	return fmt.Sprintf(`{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: %s, metadata: {name: bench},
  spec: {match: {namespaces: [%s], kinds: [{apiGroups: [%s], kinds: [%s]}]}}}`, string(of)+s.validator, namespace, s.Group, s.Kind)
}

func namespace(name string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", name)
}

func startContenders(b *testing.B, s subject, auditInterval string) *cluster.Cluster {
	ctx := b.Context()
	c := cluster.New(b, cluster.Options{Gatekeeper: true, GatekeeperFlags: []string{"--audit-interval=" + auditInterval}})
	check(b, c.ApplyYAML(ctx, s.crd))
	must(c.ServeGatekeeper(ctx))

	authority, address, folder := cluster.NewAuthority("idle"), cluster.FreeAddress(), b.TempDir()
	check(b, authority.Issue("idle").Write(folder))
	must(c.StartProcess("idle", must(os.Executable()), "idle-provider", address, folder))
	check(b, c.ApplyYAML(ctx, strings.Join([]string{
		s.template(trivial), s.template(idle), s.template(fieldgate),
		fmt.Sprintf("{apiVersion: externaldata.gatekeeper.sh/v1beta1, kind: Provider, metadata: {name: idle}, spec: {url: 'https://%s', timeout: 1, caBundle: %s}}",
			address, base64.StdEncoding.EncodeToString(authority.PEM)),
	}, "\n---\n")))
	return c
}
