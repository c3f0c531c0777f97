// Package kustomize tells which files kustomizations use, and builds them in process.
//
// Kustomize's library fetches a URL or runs git wherever a path looks like one, and
// has no switch for that. So each kustomization is read here first, and the library is
// called only for those that name nothing remote, with no files but those they name.
package kustomize

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/source/input"
)

// Use is what a kustomization does with a file. Of several uses the highest counts.
type Use int

// The uses of a file.
const (
	Unused Use = iota
	GeneratorInput
	// Settings are kustomizations, and the files that configure their transformers.
	Settings
	Patch
	Resource
)

// kustomization is one kustomization file, with all that it refers to.
type kustomization struct {
	types.Kustomization
	folder string
	file   *source
	// uses are the files that it names, or that the transformers it configures name.
	uses    []use
	patches []patch
	// bases are the folders of its bases and components.
	bases, pluginFolders []string
	// obstacle is the first reason for which it cannot be built.
	obstacle *obstacle
}

type use struct {
	path, written string
	as            Use
}

// patch is in the file at path, or else inline.
type patch struct {
	path, inline string
	target       *types.Selector
}

// obstacle is a reason not to build, at a line of a file.
type obstacle struct {
	path  string
	line  int
	cause error
}

// Set reads each kustomization once. All its paths are absolute, and those of folders have no links.
type Set struct {
	byFolder map[string]*kustomization
	sources  map[string]*source
	uses     map[string]Use
}

// NewSet returns a set that has read nothing.
func NewSet() *Set {
	return &Set{byFolder: map[string]*kustomization{}, sources: map[string]*source{}, uses: map[string]Use{}}
}

// Add reads the kustomization of a folder, if it has one.
func (s *Set) Add(folder string) { s.read(folder) }

// UseOf says what the kustomizations that were added do with the file at a real path.
func (s *Set) UseOf(path string) Use { return s.uses[path] }

func (s *Set) noteUse(path string, as Use) {
	path = input.RealPath(path)
	s.uses[path] = max(s.uses[path], as)
}

// read returns nil for a folder without a kustomization.
func (s *Set) read(folder string) *kustomization {
	if k, known := s.byFolder[folder]; known {
		return k
	}
	var paths []string
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	if len(paths) == 0 {
		s.byFolder[folder] = nil
		return nil
	}
	k := &kustomization{folder: folder, file: s.source(paths[0])}
	s.byFolder[folder] = k
	if len(paths) > 1 {
		k.refuse("", errors.New("its folder has several kustomization files; keep one"))
	}
	k.decode()
	// Flux has an object of the same name, which people save under it.
	if !strings.HasPrefix(k.APIVersion, "kustomize.toolkit.fluxcd.io/") {
		s.noteUse(k.file.path, Settings)
	}
	s.follow(k)
	for _, u := range k.uses {
		s.noteUse(u.path, u.as)
	}
	for _, match := range patchInComment.FindAllSubmatch(k.file.text, -1) {
		s.noteUse(filepath.Join(folder, string(match[1])), Patch)
	}
	return k
}

// patchInComment is a patch that is switched off, as kubebuilder's projects have many.
var patchInComment = regexp.MustCompile(`(?m)^[ \t]*#[ \t#]*- +(?:path: +)?((?:[\w./-]*[/_.-])?patch(?:es)?(?:[/_.-][\w./-]*)?\.ya?ml)\s`)

func (k *kustomization) decode() {
	if k.file.obstacle != nil {
		k.obstacle = k.file.obstacle
		return
	}
	if err := k.Unmarshal(k.file.text); err != nil {
		if unknown := unknownField.FindStringSubmatch(err.Error()); unknown != nil {
			k.refuse(unknown[1], fmt.Errorf("a kustomization has no field %q there", unknown[1]))
		} else {
			k.refuse("", explain(err))
		}
		// What it says of its files still holds.
		_ = yaml.Unmarshal(k.file.text, &k.Kustomization)
	}
	k.FixKustomization()
	if k.CheckEmpty() != nil {
		k.refuse("", errors.New("the kustomization is empty"))
	}
}

// refuse notes an obstacle at the line that has some text.
func (k *kustomization) refuse(written string, cause error) {
	if k.obstacle == nil {
		k.obstacle = &obstacle{k.file.path, k.file.lineOf(written), cause}
	}
}

// follow covers every field that kustomize loads something from.
func (s *Set) follow(k *kustomization) {
	for _, written := range slices.Concat(k.Resources, k.Components) {
		if folder, file := k.fileOrFolder(k.folder, written); folder != "" {
			k.bases = append(k.bases, folder)
		} else if file != "" {
			k.uses = append(k.uses, use{file, written, Resource})
		}
	}
	k.useFiles(Settings, k.Configurations...)
	k.useFiles(Settings, k.Crds...)
	k.useFiles(Settings, k.OpenAPI["path"])
	k.useReplacements(k.Replacements)
	for _, generator := range k.ConfigMapGenerator {
		k.useGenerator(generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		k.useGenerator(generator.KvPairSources)
	}
	k.useMergePatches(k.PatchesStrategicMerge)                              //nolint:staticcheck // Kustomize still reads it.
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} { //nolint:staticcheck // Kustomize still reads it.
		for _, p := range patches {
			k.usePatch(p)
		}
	}
	for _, chart := range k.HelmCharts {
		k.refuse(chart.Name, errNeedsHelm)
		k.useFiles(GeneratorInput, append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...)...)
	}
	for _, plugins := range [][]string{k.Generators, k.Transformers, k.Validators} {
		for _, written := range plugins {
			s.followPlugins(k, written)
		}
	}
}

// fileOrFolder resolves an entry that may be either. It returns neither if it refuses it.
func (k *kustomization) fileOrFolder(from, written string) (folder, file string) {
	if isURL(written) || isRepository(written) {
		k.refuse(written, remoteError(written))
		return "", ""
	}
	path := resolve(from, written)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		k.refuse(written, fmt.Errorf("%.200q does not exist", written))
	case err != nil:
		k.refuse(written, fmt.Errorf("%.200q cannot be read: %w", written, input.WithoutPath(err)))
	case info.IsDir():
		return input.RealPath(path), ""
	default:
		return "", path
	}
	return "", ""
}

func resolve(folder, written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(folder, written)
}

func (k *kustomization) useFiles(as Use, paths ...string) {
	for _, written := range paths {
		if isURL(written) {
			k.refuse(written, remoteError(written))
		} else if written != "" {
			k.uses = append(k.uses, use{resolve(k.folder, written), written, as})
		}
	}
}

func (k *kustomization) useReplacements(replacements []types.ReplacementField) {
	for _, replacement := range replacements {
		k.useFiles(Settings, replacement.Path)
	}
}

func (k *kustomization) useGenerator(sources types.KvPairSources) {
	k.useFiles(GeneratorInput, sources.EnvSource)
	k.useFiles(GeneratorInput, sources.EnvSources...)
	for _, written := range sources.FileSources {
		if _, path, hasKey := strings.Cut(written, "="); hasKey && !isURL(written) {
			written = path
		}
		k.useFiles(GeneratorInput, written)
	}
}

func (k *kustomization) useMergePatches(entries []types.PatchStrategicMerge) {
	for _, entry := range entries {
		if written := string(entry); !isURL(written) && looksInline(written) {
			k.usePatch(types.Patch{Patch: written})
		} else {
			k.usePatch(types.Patch{Path: written})
		}
	}
}

// looksInline tells YAML from a path, in a field that takes either.
func looksInline(written string) bool { return strings.ContainsAny(written, "\n{") }

func (k *kustomization) usePatch(p types.Patch) {
	k.useFiles(Patch, p.Path)
	if p.Path != "" {
		k.patches = append(k.patches, patch{path: resolve(k.folder, p.Path), target: p.Target})
	} else if err := overLimit(p.Patch); err != nil {
		k.refuse(p.Patch, err)
	} else {
		k.patches = append(k.patches, patch{inline: p.Patch, target: p.Target})
	}
}
