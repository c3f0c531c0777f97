// Coverage runs one oracle's tests, and fails unless its mutants reach 95% of the
// statements of upstream's validation. Run it in test/oracle:
//
//	go run ./internal/coverage [-uncovered] NAME [-mutants N] [-seed N]
//
// Only tests whose names start with TestMutants count. NAME/coverage.txt says which
// code does, in lines of these forms:
//
//	count   IMPORT/PATH/FILE.go [FUNCTION]...
//	exclude IMPORT/PATH/FILE.go FUNCTION|LINE|FIRST-LAST...: why the judged kinds cannot reach it
//	floor   PERCENT: why it is not 95
//
// FILE may be a pattern, and a method is Type.Name. Lines pick the blocks that start
// in them. Excluding code that a mutant reaches is an error.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	requiredPercent = 95
	mutantTests     = "^TestMutants"
)

func main() {
	showUncovered := flag.Bool("uncovered", false, "list the blocks that no mutant reaches")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: coverage [-uncovered] NAME [TEST FLAG]...")
		os.Exit(2)
	}
	if err := gate(flag.Arg(0), flag.Args()[1:], *showUncovered); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", flag.Arg(0), err)
		os.Exit(1)
	}
}

func gate(name string, testFlags []string, showUncovered bool) error {
	text, err := os.ReadFile(filepath.Join(name, "coverage.txt"))
	if err != nil {
		return err
	}
	scope, err := parseScope(string(text))
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "oracle")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	binary, profile := filepath.Join(scratch, "test"), filepath.Join(scratch, "profile")
	if err := execute(".", "go", "test", "-c", "-vet=off", "-o", binary, "-coverpkg", strings.Join(scope.packages(), ","), "./"+name); err != nil {
		return err
	}
	failed := errors.Join(
		execute(name, binary, append([]string{"-test.v", "-test.run", mutantTests, "-test.coverprofile", profile}, testFlags...)...),
		execute(name, binary, append([]string{"-test.skip", mutantTests}, testFlags...)...),
	)
	blocks, err := readBlocks(profile, scope.packages())
	if err != nil {
		return errors.Join(failed, err)
	}
	tally, err := scope.measure(blocks)
	if showUncovered {
		for _, b := range tally.uncovered {
			fmt.Printf("%s:%d %s: %s\n", filepath.Base(b.file), b.line, b.function, b.source)
		}
	}
	fmt.Printf("%s: the mutants cover %d of %d statements of upstream's validation (%.1f%%); %d are excluded\n",
		name, tally.covered, tally.counted, tally.percent(), tally.excluded)
	return errors.Join(failed, err)
}

func execute(dir, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, os.Stderr
	output, err := command.Output()
	for line := range strings.Lines(string(output)) {
		// Go's own figure is for whole packages, most of which is about other kinds.
		if !strings.HasPrefix(line, "coverage: ") {
			fmt.Print(line)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(program), err)
	}
	return nil
}
