// Package repository reads folders as people keep them: with kustomizations, Helm charts,
// encrypted files, variables, and much that is not Kubernetes at all.
package repository

import (
	"context"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/kustomize"
	"github.com/fieldgate/fieldgate/internal/source/sops"
	"github.com/fieldgate/fieldgate/internal/source/vars"
)

// Options say how files become objects.
type Options struct {
	Exclude Exclusion
	// Kustomize builds each kustomization that no other one includes.
	Kustomize bool
	// Variables are filled in, unless they are nil.
	Variables vars.Values
	// Output, if set, is the file that the report goes to. It is half written, and no input.
	Output fs.FileInfo
}

// Repository is a set of inputs that can be read any number of times.
type Repository struct {
	// Excluded counts the files and folders that were left out.
	Excluded int

	files     *input.Files
	variables vars.Values
	folders   folders
	// overlays stand in the place of their kustomization's file, and of all files that are built.
	overlays map[*input.File]*kustomize.Overlay
	built    map[string]bool
}

// Open finds the files under paths, and builds what is to be built.
func Open(ctx context.Context, paths []string, stdin io.Reader, options Options) *Repository {
	r := &Repository{variables: options.Variables, overlays: map[*input.File]*kustomize.Overlay{}, built: map[string]bool{}}
	r.files = input.OpenExcept(paths, stdin, func(root, path string) bool {
		excluded := options.Exclude.matches(root, path)
		if excluded {
			r.Excluded++
		}
		return excluded
	})
	if options.Output != nil {
		r.files.All = slices.DeleteFunc(r.files.All, func(file *input.File) bool {
			info, err := os.Stat(file.RealPath)
			return err == nil && !file.Named && os.SameFile(info, options.Output)
		})
	}
	r.folders = foldersOf(r.files)
	if options.Kustomize {
		r.build(ctx)
	}
	return r
}

// DropPatches takes out the patches that were met in folders. One of a CRD, as
// kubebuilder's projects have them, would replace the CRD with a fragment of it.
func DropPatches(files *input.Files) {
	above := foldersOf(files)
	files.All = slices.DeleteFunc(files.All, func(file *input.File) bool {
		return !file.Named && above.kustomizations.UseOf(file.RealPath) == kustomize.Patch
	})
}

// folderOf is the real path of the folder in which a file, or the link to it, was met.
func folderOf(file *input.File) string {
	if absolute, err := filepath.Abs(file.Name); err == nil && absolute == file.RealPath {
		return filepath.Dir(absolute)
	}
	return input.RealPath(filepath.Dir(file.Name))
}

// Close releases the copies that were made of streams.
func (r *Repository) Close() { r.files.Close() }

func (r *Repository) build(ctx context.Context) {
	var found []string
	files := map[string]*input.File{}
	for _, file := range r.files.All {
		isKustomization := slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file.Name)) &&
			r.folders.kustomizations.UseOf(file.RealPath) == kustomize.Settings
		if isKustomization && file.RealPath != "" && files[folderOf(file)] == nil {
			found, files[folderOf(file)] = append(found, folderOf(file)), file
		}
	}
	for _, folder := range r.folders.kustomizations.Roots(found) {
		file := files[folder]
		top := r.folders.visit(folder).top
		if top == "" {
			top = input.RealPath(file.Root)
		}
		r.overlays[file] = r.folders.kustomizations.Build(ctx, folder, filepath.Dir(file.Name), top)
		for _, path := range r.overlays[file].Used {
			r.built[path] = true
		}
	}
}

// piece is a chunk of a file, a whole file or an overlay.
type piece interface {
	Mentions(words ...string) bool
	Documents() []*input.Document
}

// Part is some documents that are yet to be parsed.
type Part struct {
	piece
	variables vars.Values
}

// Documents are ready to be judged, and for one goroutine.
func (p Part) Documents() []*input.Document {
	documents := p.piece.Documents()
	for _, d := range documents {
		sops.Prepare(d)
		if p.variables != nil {
			p.variables.Fill(d)
		}
	}
	return documents
}

// FileOfOverlay is the name that an overlay goes by among the files.
func FileOfOverlay(folder string) string {
	return filepath.Join(folder, konfig.DefaultKustomizationFileName())
}

// Parts yields the inputs in order.
func (r *Repository) Parts() iter.Seq[Part] { return r.parts(nil, nil) }

// Documents parses on all cores and yields the documents in order. With words, it
// leaves out the parts that mention none of them.
func (r *Repository) Documents(words ...string) iter.Seq[*input.Document] {
	return input.ParseAll(r.parts(nil, words), Part.Documents)
}

// DocumentsIn is Documents for some of the files.
func (r *Repository) DocumentsIn(isWanted func(name string) bool) iter.Seq[*input.Document] {
	return input.ParseAll(r.parts(isWanted, nil), Part.Documents)
}

func (r *Repository) parts(isWanted func(name string) bool, words []string) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for _, file := range r.files.All {
			name := file.Name
			if r.overlays[file] != nil {
				name = FileOfOverlay(filepath.Dir(name))
			}
			if isWanted != nil && !isWanted(name) {
				continue
			}
			for piece := range r.piecesOf(file) {
				if (len(words) == 0 || piece.Mentions(words...)) && !yield(Part{piece, r.variables}) {
					return
				}
			}
		}
	}
}
