package workload

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const gatewayAPI = "sigs.k8s.io/gateway-api@v1.6.1"

// GatewayCRDs returns the folder of Gateway API's standard CRDs in the module cache.
func GatewayCRDs() (string, error) {
	download := exec.Command("go", "mod", "download", "-json", gatewayAPI)
	// Outside the module, so that go.sum stays as it is.
	download.Dir = os.TempDir()
	output, err := download.Output()
	var module struct{ Dir string }
	if err == nil {
		err = json.Unmarshal(output, &module)
	}
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w: %s", gatewayAPI, err, output)
	}
	return filepath.Join(module.Dir, "config", "crd", "standard"), nil
}
