//go:build e2e

package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^ *```(sh|console)\n(.*?)^ *```")
	// ownCommand leaves out the program that feeds a pipe, and a comment, pipe or redirection after it.
	ownCommand = regexp.MustCompile(`^(?:.*\| )?((?:fieldgate|cat) .*?)(?: +[#|>].*)?$`)

	needsCluster   = regexp.MustCompile(`^fieldgate (audit|candidates|constraints|doctor|export|report --constraint)\b`)
	findsNoCluster = regexp.MustCompile(`^fieldgate: (no cluster is configured: .*|reading the kubeconfig: context "\w+" does not exist)$`)
	// The examples have faults, but for those that the pages call valid.
	checksExamples = regexp.MustCompile(`^fieldgate check .*examples/`)
	calledValid    = regexp.MustCompile(`--waivers|handed-over`)
)

type shownCommand struct{ line, output string }

func commandsOf(page string) (commands []shownCommand) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		text := strings.ReplaceAll(block[2], "\\\n", "")
		entries := strings.Split("\n"+text, "\n$ ")
		if block[1] == "sh" {
			entries = strings.Split(text, "\n")
		}
		for _, entry := range entries {
			line, output, _ := strings.Cut(entry, "\n")
			if own := ownCommand.FindStringSubmatch(strings.TrimSpace(line)); own != nil {
				commands = append(commands, shownCommand{own[1], strings.TrimSpace(output)})
			}
		}
	}
	return commands
}

// readersFiles are the paths that the pages leave to the reader, with a valid file of the project in each.
var readersFiles = map[string]string{
	"deploy/queue.yaml":     "examples/customresource/valid.yaml",
	"deploy/web.yaml":       "validators/kubernetes/sample.yaml",
	"released/web.yaml":     "validators/kubernetes/sample.yaml",
	"../before/web.yaml":    "validators/kubernetes/sample.yaml",
	"testdata/web.yaml":     "validators/kubernetes/sample.yaml",
	"crds/queue.yaml":       "examples/customresource/crd.yaml",
	"new-crds/queue.yaml":   "examples/customresource/crd.yaml",
	"cluster.jsonl":         "examples/customresource/crd.yaml",
	"production.jsonl":      "examples/customresource/crd.yaml",
	"service.yaml":          "examples/knative/valid.yaml",
	"cloudprofiles.yaml":    "validators/shoot/internal/cloudprofile/sample.yaml",
	"new-cloudprofile.yaml": "validators/shoot/internal/cloudprofile/sample.yaml",
}

var readersTexts = map[string]string{
	"config-features.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-serving}}",
	"shoots.yaml": `{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {name: registry, namespace: garden-shop},
  spec: {cloudProfile: {name: aws}, region: eu-west-1, provider: {type: aws}, kubernetes: {version: 1.35.2}}}`,
	"violations/audit.log": `{"message": "audit is started"}` + "\n" + `{"message": "audit is completed"}`,
}

func readersFolder(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "reader")
	write := func(path, text string) {
		path = filepath.Join(folder, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for path, source := range readersFiles {
		write(path, readFile(t, cluster.Path(source)))
	}
	for path, text := range readersTexts {
		write(path, text)
	}
	run(t, folder, nil, "cp", "-R", cluster.Path("policies"), ".")
	return folder
}

// Each fieldgate command in a shell block is run, on the examples or on stand-ins for the
// reader's files. One that needs a cluster must get as far as looking for it.
func TestTheManualsCommands(t *testing.T) {
	binary, err := cluster.Fieldgate()
	if err != nil {
		t.Fatal(err)
	}
	clone, compared := t.TempDir(), 0
	run(t, clone, nil, "cp", "-R", cluster.Path("examples"), cluster.Path("policies"), ".")
	for _, page := range strings.Fields(run(t, cluster.Path(), nil, "find", "README.md", "docs", "-name", "*.md")) {
		ownFiles := readersFolder(t)
		for _, shown := range commandsOf(readFile(t, cluster.Path(page))) {
			shell, folder := exec.Command("sh", "-c", shown.line), ownFiles
			if strings.Contains(shown.line, "examples/") {
				folder = clone
			}
			shell.Dir, shell.Stdin = folder, strings.NewReader(readFile(t, cluster.Path("validators/kubernetes/sample.yaml")))
			shell.Env = []string{"base=" + folder, "KUBECONFIG=" + os.DevNull, "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
			wantStatus := 0
			switch {
			case strings.HasPrefix(shown.line, "fieldgate serve"):
				// It would listen on every interface.
				shell.Args[2] += " --help"
			case needsCluster.MatchString(shown.line):
				wantStatus, shown.output = 2, ""
			case checksExamples.MatchString(shown.line) && !calledValid.MatchString(shown.line):
				wantStatus = 1
			}
			printed, _ := shell.CombinedOutput()
			output := strings.TrimSpace(string(printed))
			if shell.ProcessState.ExitCode() != wantStatus || wantStatus == 2 && !findsNoCluster.MatchString(output) {
				t.Errorf("%s: %s: want status %d, got %s:\n%s", page, shown.line, wantStatus, shell.ProcessState, output)
			} else if shown.output != "" {
				if compared++; output != shown.output {
					t.Errorf("%s: %s prints:\n%s\nbut the page shows:\n%s", page, shown.line, output, shown.output)
				}
			}
		}
	}
	const inReadmeAndFirstSteps = 4
	if compared < inReadmeAndFirstSteps {
		t.Errorf("found only %d commands with their output", compared)
	}
}
