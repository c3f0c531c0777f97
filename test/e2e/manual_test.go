//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestTheManualShowsARealDenial(t *testing.T) {
	looseCRD(t, "serving.knative.dev/v1", "Service", "services")
	outcome := create(t, namespace(t, "deny"), fromFile(t, "examples/wishlist.yaml"))
	must(t, isDenied(outcome))
	for _, page := range []string{"README.md", "docs/first-steps.md"} {
		text, err := os.ReadFile(cluster.Path(page))
		must(t, err)
		if !strings.Contains(string(text), outcome.Err.Error()+"\n") {
			t.Errorf("%s does not show the denial: %v", page, outcome.Err)
		}
	}
}
