package cluster

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// Path returns a path in the repository.
func Path(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elements...)...)
}

// Tool returns the path of a program pinned in test/tools, and builds it if need be.
// Which Helm that is, FIELDGATE_HELM may say.
func Tool(name string) (string, error) {
	if name == "helm" {
		name = cmp.Or(os.Getenv("FIELDGATE_HELM"), "helm-4")
	}
	return output(Path(), Path("test", "tools", "build"), name)
}

// Fieldgate returns the path of the fieldgate binary, built from this checkout.
func Fieldgate() (string, error) { return buildFieldgate() }

var buildFieldgate = sync.OnceValues(func() (string, error) {
	// A lasting place, and no commit stamp, let go build skip the link next time.
	binary := Path("bin", "test", "fieldgate")
	_, err := output(Path(), "go", "build", "-buildvcs=false", "-o", binary, "./cmd/fieldgate")
	return binary, err
})

// gatekeeperSource is the folder of the pinned Gatekeeper module.
func gatekeeperSource() (string, error) {
	const module = "github.com/open-policy-agent/gatekeeper/v3"
	dir := Path("test", "tools", "gatekeeper")
	if _, err := output(dir, "go", "mod", "download", module); err != nil {
		return "", err
	}
	return output(dir, "go", "list", "-m", "-f", "{{.Dir}}", module)
}

func output(dir, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return strings.TrimSpace(string(printed)), nil
}
