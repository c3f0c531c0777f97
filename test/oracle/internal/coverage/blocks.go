package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// block is a run of statements in a coverage profile.
type block struct {
	// file is an import path and a file name.
	file, function   string
	line, statements int
	reached          bool
	// source is the block's first line.
	source string
}

func readBlocks(profile string, packages []string) ([]block, error) {
	text, err := os.ReadFile(profile)
	if err != nil {
		return nil, err
	}
	folders, err := foldersOf(packages)
	if err != nil {
		return nil, err
	}
	var blocks []block
	files := map[string][]sourceLine{}
	for _, entry := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		file, position, _ := strings.Cut(entry, ":")
		b := block{file: file}
		var ignored, hits int
		if _, err := fmt.Sscanf(position, "%d.%d,%d.%d %d %d", &b.line, &ignored, &ignored, &ignored, &b.statements, &hits); err != nil {
			return nil, fmt.Errorf("profile line %q: %w", entry, err)
		}
		if files[file] == nil {
			if files[file], err = readSource(filepath.Join(folders[path.Dir(file)], path.Base(file))); err != nil {
				return nil, err
			}
		}
		line := files[file][b.line-1]
		b.function, b.source, b.reached = line.function, line.text, hits > 0
		blocks = append(blocks, b)
	}
	return blocks, nil
}

func foldersOf(packages []string) (map[string]string, error) {
	listing, err := exec.Command("go", append([]string{"list", "-find", "-f", "{{.ImportPath}} {{.Dir}}"}, packages...)...).Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	folders := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[name] = folder
	}
	return folders, nil
}

type sourceLine struct {
	text, function string
}

func readSource(name string) ([]sourceLine, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var lines []sourceLine
	for line := range strings.Lines(string(text)) {
		lines = append(lines, sourceLine{text: strings.TrimSpace(line)})
	}
	for _, declaration := range file.Decls {
		function, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction {
			continue
		}
		name := function.Name.Name
		if function.Recv != nil {
			name = strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*") + "." + name
		}
		for line := positions.Position(function.Pos()).Line; line <= positions.Position(function.End()).Line; line++ {
			lines[line-1].function = name
		}
	}
	return lines, nil
}
