package kustomize

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/source/input"
)

// The limits of one build. What is included twice counts twice.
const (
	maxBytes          = 64 << 20
	maxKustomizations = 2000
	// The library's time grows with the square of the objects.
	maxObjects = 10_000
)

// Roots returns those of the folders whose kustomization is neither a component nor
// included by that of another of them.
func (s *Set) Roots(folders []string) []string {
	includers := map[string][]string{}
	reached := map[string]map[string]bool{}
	for _, folder := range folders {
		reached[folder] = map[string]bool{}
		s.reach(folder, reached[folder])
		for included := range reached[folder] {
			includers[included] = append(includers[included], folder)
		}
	}
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		// Those that only include each other must still be heard of.
		isAbove := func(includer string) bool { return !reached[folder][includer] }
		k := s.read(folder)
		return k == nil || k.Kind == types.ComponentKind || slices.ContainsFunc(includers[folder], isAbove)
	})
}

func (s *Set) reach(folder string, reached map[string]bool) {
	k := s.read(folder)
	if k == nil || len(reached) > maxKustomizations {
		return
	}
	for _, included := range slices.Concat(k.bases, k.pluginFolders) {
		if !reached[included] {
			reached[included] = true
			s.reach(included, reached)
		}
	}
}

// Build makes the objects of the kustomization in a folder, which results call name.
// It reads no file outside top, unless that is below the kustomization that names it.
func (s *Set) Build(ctx context.Context, folder, name, top string) *Overlay {
	o := &Overlay{name: name, root: s.read(folder), inputs: map[string]*source{}}
	p := &plan{Set: s, Overlay: o, top: top, files: map[string][]byte{}}
	if o.obstacle = p.gather(o.root, nil); o.obstacle != nil {
		return o
	}
	if err := p.run(ctx); err != nil {
		o.obstacle = &obstacle{o.root.file.path, 1, explain(err)}
		return o
	}
	for path := range p.files {
		o.Used = append(o.Used, input.RealPath(path))
	}
	return o
}

// plan is all that the library gets to see in one build.
type plan struct {
	*Set
	*Overlay
	top   string
	files map[string][]byte
	// bytes and resources count what has been gathered.
	bytes, resources int
}

func (p *plan) gather(k *kustomization, above []*kustomization) *obstacle {
	at := func(written string, format string, args ...any) *obstacle {
		return &obstacle{k.file.path, k.file.lineOf(written), fmt.Errorf(format, args...)}
	}
	switch {
	case k.obstacle != nil:
		return k.obstacle
	case slices.Contains(above, k):
		return at("", "the kustomization includes itself")
	case len(p.layers)+len(above) >= maxKustomizations:
		return at("", "it includes more than the limit of %d kustomizations", maxKustomizations)
	}
	for _, folder := range k.bases {
		base := p.read(folder)
		if base == nil {
			return at("", "the folder %q has no kustomization", p.nameOf(folder))
		}
		if obstacle := p.gather(base, append(above, k)); obstacle != nil {
			return obstacle
		}
	}
	p.layers = append(p.layers, k)
	p.files[k.file.path], p.inputs[k.file.path] = k.file.text, k.file
	for _, u := range k.uses {
		if real := input.RealPath(u.path); !isBelow(real, k.folder) && !isBelow(real, p.top) || slices.Contains(strings.Split(filepath.ToSlash(real), "/"), ".git") {
			return at(u.written, "%.200q is outside the repository's files", u.written)
		}
		if obstacle := p.add(u); obstacle != nil && obstacle.line == 0 {
			return at(u.written, "%.200q %w", u.written, obstacle.cause)
		} else if obstacle != nil {
			return obstacle
		}
		if p.bytes += len(p.files[u.path]); p.bytes > maxBytes {
			return at(u.written, "its files have more than the limit of %d MiB", maxBytes>>20)
		}
		if p.resources > maxObjects {
			return at(u.written, "its resources have more than the limit of %d objects", maxObjects)
		}
	}
	p.bytes += len(k.file.text)
	return nil
}

func (p *plan) add(u use) *obstacle {
	if u.as != GeneratorInput {
		file := p.source(u.path)
		p.files[u.path], p.inputs[u.path] = file.text, file
		if u.as == Resource {
			p.resources += len(file.objects)
		}
		return file.obstacle
	}
	if _, isRead := p.files[u.path]; !isRead {
		var err error
		if p.files[u.path], err = input.ReadBytes(u.path, maxBytes); err != nil {
			return &obstacle{cause: err}
		}
	}
	return nil
}

func isBelow(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// library is held during a build, as the library keeps its OpenAPI schema in a global variable.
var library sync.Mutex

func (p *plan) run(ctx context.Context) (err error) {
	library.Lock()
	defer library.Unlock()
	defer recoverInto(&err)
	if slices.ContainsFunc(p.layers, func(k *kustomization) bool { return len(k.OpenAPI) > 0 }) {
		defer openapi.ResetOpenAPI()
	}
	if p.files[p.root.file.path], err = withOrigins(p.root); err != nil {
		return err
	}
	options := krusty.MakeDefaultOptions()
	// As for Flux. The plan has its own bounds.
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(plannedFiles{filesys.MakeFsOnDisk(), ctx, p.files}, p.root.folder)
	if err != nil {
		return err
	}
	for _, r := range built.Resources() {
		if err := p.keep(r); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) keep(r *resource.Resource) error {
	origin, err := r.GetOrigin()
	if err == nil && !slices.Contains(p.root.BuildMetadata, types.OriginAnnotations) {
		err = r.SetOrigin(nil)
	}
	if err != nil {
		return err
	}
	made := builtObject{path: p.root.file.path}
	if origin != nil && origin.Path+origin.ConfiguredIn != "" {
		made.path = filepath.Join(p.root.folder, origin.Path+origin.ConfiguredIn)
	}
	if p.inputs[made.path] == nil {
		// A base was reached through a link.
		made.path = filepath.Join(input.RealPath(filepath.Dir(made.path)), filepath.Base(made.path))
	}
	made.json, err = r.MarshalJSON()
	p.objects = append(p.objects, made)
	return err
}

// withOrigins asks the library to note the file of each object.
func withOrigins(k *kustomization) ([]byte, error) {
	var fields map[string]json.RawMessage
	text, err := yaml.YAMLToJSON(k.file.text)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	if err == nil {
		fields["buildMetadata"], err = json.Marshal(append(slices.Clone(k.BuildMetadata), types.OriginAnnotations))
	}
	if err != nil {
		return nil, err
	}
	text, err = json.Marshal(fields)
	// The library must read what was examined.
	return changedByYAML.ReplaceAllFunc(text, func(character []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(character)[0]) }), err
}

// changedByYAML are the characters that JSON leaves bare, and that YAML then refuses or takes for a line's end.
var changedByYAML = regexp.MustCompile(`[\x7f-\x9f\x{feff}\x{fffe}\x{ffff}]`)

// plannedFiles gives the library each file as it was when it was examined, and no other.
type plannedFiles struct {
	filesys.FileSystem
	ctx   context.Context
	files map[string][]byte
}

func (f plannedFiles) ReadFile(path string) ([]byte, error) {
	text, planned := f.files[path]
	if !planned || f.ctx.Err() != nil {
		return nil, errors.Join(fs.ErrNotExist, f.ctx.Err())
	}
	return text, nil
}
