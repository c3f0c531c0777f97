//go:build e2e

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/test/cluster"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Run string
			Env map[string]string
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readYAML(t *testing.T, path string, target any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(readFile(t, path)), target); err != nil {
		t.Fatal(err)
	}
}

func newRepository(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	run(t, root, nil, "git", "init", "-q")
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func queues(t *testing.T, name string) string {
	return readFile(t, cluster.Path("examples", "customresource", name+".yaml"))
}

// actionlint reads an action only through a workflow that uses it, and then not its steps.
// So these become a workflow too.
func TestTheActionAndItsExamplesPassActionlint(t *testing.T) {
	var loose struct {
		Inputs map[string]map[string]any
		Runs   struct{ Steps []any }
	}
	readYAML(t, cluster.Path("action.yml"), &loose)
	for _, input := range loose.Inputs {
		input["type"] = "string"
	}
	steps, err := yaml.Marshal(map[string]any{
		"on":   map[string]any{"workflow_call": map[string]any{"inputs": loose.Inputs}},
		"jobs": map[string]any{"steps": map[string]any{"runs-on": "ubuntu-latest", "steps": loose.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(# .github/workflows/.*?)```").FindStringSubmatch(readFile(t, cluster.Path("docs", "ci.md")))
	local := regexp.MustCompile(`fieldgate/fieldgate@\S+`)
	if example == nil || !local.MatchString(example[1]) {
		t.Fatal("docs/ci.md has no workflow that uses the action")
	}
	linter, err := cluster.Tool("actionlint")
	if err != nil {
		t.Fatal(err)
	}
	run(t, newRepository(t, map[string]string{
		"action.yml":                    readFile(t, cluster.Path("action.yml")),
		".github/workflows/steps.yml":   string(steps),
		".github/workflows/example.yml": local.ReplaceAllString(example[1], "./"),
	}), nil, linter)
}

// runAction runs the steps that have a script, as a runner does.
func runAction(t *testing.T, workspace, temporary string, with map[string]string) (log, summary string, status int) {
	t.Helper()
	var a action
	readYAML(t, cluster.Path("action.yml"), &a)
	var expressions []string
	for name, input := range a.Inputs {
		value, given := with[name]
		if !given {
			value = input.Default
		}
		expressions = append(expressions, "${{ inputs."+name+" }}", value)
	}
	summaryFile := filepath.Join(t.TempDir(), "summary.md")
	for _, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression becomes a part of the script:\n%s", step.Run)
		}
		command := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		command.Dir = workspace
		command.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+cluster.Path(), "RUNNER_TEMP="+temporary, "GITHUB_STEP_SUMMARY="+summaryFile)
		for name, value := range step.Env {
			command.Env = append(command.Env, name+"="+strings.NewReplacer(expressions...).Replace(value))
		}
		output, _ := command.CombinedOutput()
		if log, status = log+string(output), command.ProcessState.ExitCode(); status != 0 {
			break
		}
	}
	written, _ := os.ReadFile(summaryFile)
	return log, string(written), status
}

func TestTheActionsStepsAndTheHook(t *testing.T) {
	const odd = "my $(queues)"
	temporary := t.TempDir()
	workspace := newRepository(t, map[string]string{"crd.yaml": queues(t, "crd"), odd + "/valid.yaml": queues(t, "valid"), "bad/invalid.yaml": queues(t, "invalid")})
	for _, test := range []struct {
		with         map[string]string
		status       int
		log, summary string
	}{
		{map[string]string{"sarif-file": "out.sarif"}, 1, "::error file=bad/invalid.yaml,line=", "### Errors"},
		{map[string]string{"paths": odd + "\ncrd.yaml\n"}, 0, "2 valid, 0 invalid", "2 valid"},
		{map[string]string{"args": "--profile upstream\n--exclude bad/*\n"}, 0, "2 valid, 0 invalid", "2 valid"},
		{map[string]string{"args": "--no-such-flag"}, 2, "unknown flag", ""},
	} {
		log, summary, status := runAction(t, workspace, temporary, test.with)
		if status != test.status || !strings.Contains(log, test.log) || !strings.Contains(summary, test.summary) {
			t.Errorf("%v: got status %d, the log\n%s\nand the summary\n%s", test.with, status, log, summary)
		}
	}
	if text := readFile(t, filepath.Join(workspace, "out.sarif")); !strings.Contains(text, `"uri":"bad/invalid.yaml"`) {
		t.Errorf("got the SARIF %s", text)
	}

	var hooks []struct {
		Entry, Files string
		Args         []string
	}
	readYAML(t, cluster.Path(".pre-commit-hooks.yaml"), &hooks)
	for _, hook := range hooks {
		words := append(strings.Fields(hook.Entry), hook.Args...)
		command := exec.Command(filepath.Join(temporary, words[0]), words[1:]...)
		command.Dir = workspace
		output, _ := command.CombinedOutput()
		if !strings.Contains(string(output), "bad/invalid.yaml:") || command.ProcessState.ExitCode() != 1 || !regexp.MustCompile(hook.Files).MatchString("a.yml") {
			t.Errorf("%+v: got %s:\n%s", hook, command.ProcessState, output)
		}
	}
}
