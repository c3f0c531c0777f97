package repository

import (
	"os"
	"path/filepath"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/kustomize"
)

// folders knows what stands above each file, also where that is not among the inputs.
type folders struct {
	kustomizations *kustomize.Set
	known          map[string]folder
}

type folder struct {
	// top is the root of the git repository that has the folder, if one does.
	top                  string
	isChart, inTemplates bool
}

func foldersOf(files *input.Files) folders {
	f := folders{kustomize.NewSet(), map[string]folder{}}
	for _, file := range files.All {
		if file.RealPath != "" {
			f.visit(folderOf(file))
			f.visit(filepath.Dir(file.RealPath))
		}
	}
	return f
}

// visit reads the kustomizations in and above a folder, up to the root of its repository.
func (f folders) visit(path string) folder {
	if known, isKnown := f.known[path]; isKnown {
		return known
	}
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(path, name))
		return err == nil
	}
	here := folder{isChart: has("Chart.yaml")}
	if has(".git") {
		here.top = path
	} else if parent := filepath.Dir(path); parent != path {
		above := f.visit(parent)
		here.top, here.inTemplates = above.top, above.inTemplates || above.isChart && filepath.Base(path) == "templates"
	}
	f.kustomizations.Add(path)
	f.known[path] = here
	return here
}
