//go:build e2e

package manifests

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// TestTheDockerfileBuildsAStaticBinary follows the Dockerfile in a folder, so that
// it needs no container engine.
func TestTheDockerfileBuildsAStaticBinary(t *testing.T) {
	dockerfile, err := os.ReadFile(cluster.Path("Dockerfile"))
	must(t, err)
	buildStage, image := t.TempDir(), t.TempDir()
	run := func(dir string, args ...string) string {
		command := exec.Command(args[0], args[1:]...)
		command.Dir, command.Env = dir, append(os.Environ(), "TARGETOS=linux", "TARGETARCH=", "VERSION=v9.8.7")
		printed, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, printed)
		}
		return string(printed)
	}

	var stage, workdir, user, entrypoint string
	for line := range strings.Lines(string(dockerfile)) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch words := strings.Fields(rest); instruction {
		case "FROM":
			if stage = buildStage; rest == "scratch" {
				stage = image
			}
		case "WORKDIR":
			workdir = rest
		case "COPY":
			sources, from := words[:len(words)-1], cluster.Path()
			if sources[0] == "--from=build" {
				sources, from = []string{"." + strings.TrimPrefix(sources[1], workdir)}, buildStage
			}
			run(from, slices.Concat([]string{"cp", "-R"}, sources, []string{filepath.Join(stage, words[len(words)-1])})...)
		case "RUN":
			run(stage, "sh", "-c", rest)
		case "USER":
			user = rest
		case "ENTRYPOINT":
			entrypoint = strings.Trim(rest, `[]"`)
		case "", "#", "ARG", "LABEL":
		default:
			t.Fatalf("this test cannot follow %q", line)
		}
	}

	// A kubelet can tell that a user is not root only from a number.
	if !regexp.MustCompile(`^[1-9][0-9]*:[1-9][0-9]*$`).MatchString(user) {
		t.Errorf("the user is %q", user)
	}
	binary, err := elf.Open(filepath.Join(image, entrypoint))
	must(t, err)
	defer binary.Close()
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary needs a dynamic loader, and the image has none")
	}
	if runtime.GOOS != "linux" {
		return
	}
	if got := run(image, filepath.Join(image, entrypoint), "version"); got != "fieldgate v9.8.7\n" {
		t.Errorf("version prints %q", got)
	}
}
