//go:build e2e

package install

import (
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
	// afterArguments is a comment, a pipe or a redirection.
	afterArguments = regexp.MustCompile(` +(#|\||>).*`)
	needsNoCluster = regexp.MustCompile(`^(fieldgate check|cat) .*examples/|^fieldgate (rules|policy) `)
)

type shownCommand struct{ line, output string }

func commandsOf(page string) (commands []shownCommand) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", "")) {
			if command, hasPrompt := strings.CutPrefix(line, "$ "); hasPrompt || block[1] == "sh" {
				commands = append(commands, shownCommand{line: afterArguments.ReplaceAllString(strings.TrimSpace(command), "")})
			} else {
				commands[len(commands)-1].output += line
			}
		}
	}
	return commands
}

// Commands on the project's examples are run, and must print what the page shows.
// The others need a cluster or the reader's files, so only their flags are checked.
func TestTheManualsCommands(t *testing.T) {
	binary, err := cluster.Fieldgate()
	if err != nil {
		t.Fatal(err)
	}
	pages := strings.Fields(run(t, cluster.Path(), nil, "find", "README.md", "docs", "-name", "*.md"))
	compared := 0
	for _, page := range pages {
		for _, shown := range commandsOf(readFile(t, cluster.Path(page))) {
			runs := needsNoCluster.MatchString(shown.line)
			if !runs && !strings.HasPrefix(shown.line, "fieldgate ") {
				continue
			}
			if !runs {
				shown = shownCommand{line: shown.line + " --help"}
			}
			shell := exec.Command("sh", "-c", shown.line)
			shell.Dir = cluster.Path()
			shell.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
			output, _ := shell.CombinedOutput()
			if status := shell.ProcessState.ExitCode(); status != 0 && status != 1 {
				t.Errorf("%s: %s exits %d:\n%s", page, shown.line, status, output)
			} else if shown.output != "" {
				if compared++; string(output) != shown.output {
					t.Errorf("%s: %s prints:\n%s\nbut the page shows:\n%s", page, shown.line, output, shown.output)
				}
			}
		}
	}
	if compared == 0 {
		t.Error("found no command with its output")
	}
}
