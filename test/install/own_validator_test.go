//go:build e2e

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestAProgramWithItsOwnValidator(t *testing.T) {
	folder, work := cluster.Path("examples", "own-validator"), t.TempDir()
	binary, policy := filepath.Join(work, "own-validator"), filepath.Join(work, "policy.yaml")
	run(t, folder, nil, "go", "build", "-o", binary)
	if err := os.WriteFile(policy, []byte(run(t, folder, nil, binary, "policy", "capacity", "--provider", "own")), 0o600); err != nil {
		t.Fatal(err)
	}

	for _, test := range []struct {
		flags  []string
		status int
		want   string
	}{
		{nil, 1, "capacity/replicas: spec.replicas: must be at most 10"},
		{[]string{"--set", "capacity.maxReplicas=50"}, 0, "2 valid, 0 invalid"},
		// The flag makes the object valid, so only the constraint can refuse it.
		{[]string{"--set", "capacity.maxReplicas=50", "--policies", policy}, 1, "fieldgate-capacity-deny"},
	} {
		check := exec.Command(binary, append([]string{"check", filepath.Join(folder, "testdata", "shop.yaml")}, test.flags...)...)
		output, _ := check.CombinedOutput()
		if check.ProcessState.ExitCode() != test.status || !strings.Contains(string(output), test.want) || strings.Contains(string(output), "could not validate") {
			t.Errorf("%q: want status %d and %q, got %s:\n%s", test.flags, test.status, test.want, check.ProcessState, output)
		}
	}
}
