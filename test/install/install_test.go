//go:build e2e

package install

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/test/cluster"
)

const module = "github.com/fieldgate/fieldgate"

func run(t *testing.T, folder string, env []string, args ...string) string {
	t.Helper()
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Env = folder, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return strings.TrimSpace(string(output))
}

// testBinary runs the main job in a folder that has only examples and policies.
func testBinary(t *testing.T, binary, version, folder string) {
	if got := run(t, folder, nil, binary, "version"); got != "fieldgate "+version {
		t.Errorf("got the version %q, want %s", got, version)
	}
	build, err := buildinfo.ReadFile(binary)
	if err != nil || !slices.Contains(build.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}) {
		t.Errorf("it was not built without cgo (%v)", err)
	}
	check := exec.Command(binary, "check", "examples", "--policies", "policies")
	check.Dir = folder
	output, _ := check.CombinedOutput()
	if check.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "fieldgate-customresource-audit") {
		t.Errorf("want violations and status 1, got %s:\n%s", check.ProcessState, output)
	}
}

func TestReleaseArchive(t *testing.T) {
	const version = "v0.0.1-test"
	dist, unpacked := t.TempDir(), t.TempDir()
	// Without -trimpath, which would compile every dependency again.
	run(t, cluster.Path(), nil, "make", "dist", "VERSION="+version, "DIST="+dist, "DIST_FLAGS=", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	run(t, dist, nil, "shasum", "-a", "256", "-c", "SHA256SUMS")
	name := "fieldgate_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH
	run(t, unpacked, nil, "tar", "-xzf", filepath.Join(dist, name+".tar.gz"))
	testBinary(t, filepath.Join(unpacked, name, "fieldgate"), version, filepath.Join(unpacked, name))
}

func TestGoInstallFromAGitURL(t *testing.T) {
	// The go command takes a version's contents never to change, so each run has its own.
	version := fmt.Sprintf("v0.0.%d", time.Now().Unix())
	home := t.TempDir()
	repository, bin, work := filepath.Join(home, "repository"), filepath.Join(home, "bin"), t.TempDir()
	for _, folder := range []string{"examples", "policies"} {
		if err := os.CopyFS(filepath.Join(work, folder), os.DirFS(cluster.Path(folder))); err != nil {
			t.Fatal(err)
		}
	}

	// A tagged snapshot of the working copy stands in for the public repository.
	config := filepath.Join(home, "gitconfig")
	git := []string{"GIT_CONFIG_GLOBAL=" + config, "GIT_ALLOW_PROTOCOL=file"}
	run(t, home, git, "git", "config", "--global", "url.file://"+repository+".insteadOf", "https://"+module)
	run(t, home, git, "git", "init", "--bare", "--quiet", repository)
	snapshot := []string{"git", "--git-dir", repository, "--work-tree", cluster.Path(), "-c", "user.name=test", "-c", "user.email=test@example.com"}
	for _, step := range [][]string{{"add", "-A"}, {"commit", "--quiet", "-m", "snapshot"}, {"tag", version}} {
		run(t, cluster.Path(), git, slices.Concat(snapshot, step)...)
	}

	// The go command would keep this version in the module cache for good.
	cache := run(t, home, nil, "go", "env", "GOMODCACHE")
	forget := func() {
		clones, _ := filepath.Glob(filepath.Join(cache, "cache", "vcs", "*.info"))
		for _, info := range clones {
			if origin, _ := os.ReadFile(info); strings.Contains(string(origin), module) {
				run(t, home, nil, "rm", "-rf", info, strings.TrimSuffix(info, ".info"))
			}
		}
		source := filepath.Join(cache, module+"@"+version)
		_ = exec.Command("chmod", "-R", "u+w", source).Run()
		run(t, home, nil, "rm", "-rf", source, filepath.Join(cache, "cache", "download", module))
	}
	forget()
	t.Cleanup(forget)

	run(t, work, append(git, "GOBIN="+bin, "GOPRIVATE="+module, "CGO_ENABLED=0"), "go", "install", module+"/cmd/fieldgate@"+version)
	testBinary(t, filepath.Join(bin, "fieldgate"), version, work)
}

// k8s.io/kubernetes requires modules at a version that does not exist. Unless go.mod names
// each of them, this command fails, and editors with it.
func TestEveryModuleResolves(t *testing.T) {
	for _, folder := range []string{cluster.Path(), cluster.Path("examples", "own-validator")} {
		modules := run(t, folder, nil, "go", "list", "-m", "all")
		if !strings.Contains(modules, "k8s.io/kubernetes v") || strings.Contains(modules, "=> k8s.io/") {
			t.Errorf("%s: want k8s.io/kubernetes, with no module of it replaced:\n%s", folder, modules)
		}
	}
}
