package provider_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
)

var teamLabel = &validators.Rule{ID: "ownership/team-label", Summary: "A Namespace names its team."}

// ownership is a validator of your own.
type ownership struct{}

func (ownership) Describe() validators.Description {
	return validators.Description{Name: "ownership", Rules: []*validators.Rule{teamLabel}}
}

func (ownership) Claim(kind schema.GroupVersionKind) validators.Claim {
	if kind == corev1.SchemeGroupVersion.WithKind("Namespace") {
		return validators.Claimed
	}
	return validators.NotClaimed
}

func (ownership) Validate(_ context.Context, c *validators.Check) error {
	var namespace corev1.Namespace
	if err := c.Decode(&namespace); err != nil {
		return err
	}
	if namespace.Labels["team"] == "" {
		c.Required(teamLabel, field.NewPath("metadata", "labels").Key("team"), "name the team that owns it")
	}
	return nil
}

// This serves a validator of your own. In production, call Serve, with the
// certificates from WatchFiles, in place of the test server.
func Example() {
	set, err := validators.NewSet(ownership{})
	if err != nil {
		log.Fatal(err)
	}
	server, err := provider.New(set, provider.Options{})
	if err != nil {
		log.Fatal(err)
	}
	running := httptest.NewTLSServer(server.Handler())
	defer running.Close()

	review := `{"operation": "CREATE", "echoKey": false, "object": {"apiVersion": "v1", "kind": "Namespace"}}`
	request := fmt.Sprintf(`{"kind": "ProviderRequest", "request": {"keys": [%q]}}`, review)
	response, err := running.Client().Post(running.URL+"/validate", "application/json", strings.NewReader(request))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	_, _ = io.Copy(os.Stdout, response.Body)
	// Output:
	// {"apiVersion":"externaldata.gatekeeper.sh/v1beta1","kind":"ProviderResponse","response":{"idempotent":true,"items":[{"key":"fieldgate","value":{"result":"invalid","errors":[{"field":"metadata.labels[team]","type":"FieldValueRequired","rule":"ownership/team-label","message":"name the team that owns it","severity":"error","fingerprint":"53f97ba5a7d19e407a83"}],"warnings":[],"truncated":false}}]}}
}
