package constraints

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheShippedPoliciesAreRead(t *testing.T) {
	all, err := Read([]string{"../../../policies"})
	if err != nil || len(all) < 3*len(Templates()) || len(Templates()) == 0 {
		t.Errorf("got %d constraints of %q, and %v", len(all), Templates(), err)
	}
}

// Whatever was passed over would be pruned from the cluster.
func TestAnythingElseIsAnError(t *testing.T) {
	const shoot = "{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: FieldgateShoot, metadata: {name: a}}\n"
	for text, want := range map[string]string{
		shoot + "---\n" + shoot: "given twice",
		shoot + "---\nspec: {}": "not a constraint of",
		shoot + "---\n[":        "constraints.yaml:",
		strings.Replace(shoot, "FieldgateShoot", "K8sRequiredLabels", 1): "not a constraint of",
		strings.Replace(shoot, "name: a", "", 1):                         "no name",
	} {
		path := filepath.Join(t.TempDir(), "constraints.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read([]string{path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
