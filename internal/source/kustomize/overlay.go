package kustomize

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

// Overlay is what one kustomization makes, or why it makes nothing.
type Overlay struct {
	// Used are the real paths of the files that went into it, if it was built.
	Used []string

	name string
	root *kustomization
	// layers are its kustomizations, in the order in which they apply.
	layers   []*kustomization
	inputs   map[string]*source
	objects  []builtObject
	obstacle *obstacle
}

type builtObject struct {
	json []byte
	// path is the file that it started in.
	path string
}

// nameOf gives a path as the user would write it.
func (o *Overlay) nameOf(path string) string {
	if relative, err := filepath.Rel(o.root.folder, path); err == nil {
		return filepath.Join(o.name, relative)
	}
	return path
}

// Mentions says whether an object has one of these words.
func (o *Overlay) Mentions(words ...string) bool {
	return slices.ContainsFunc(o.objects, func(made builtObject) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(made.json, []byte(word)) })
	})
}

// Documents are the objects, each at the place where it started, or else one fault.
func (o *Overlay) Documents() []*input.Document {
	if o.obstacle != nil {
		fault := fmt.Errorf("cannot be built: %w", o.obstacle.cause)
		return []*input.Document{{File: o.nameOf(o.obstacle.path), Line: o.obstacle.line, Overlay: o.name, Fault: fault}}
	}
	files := &parsedFiles{Overlay: o, documents: map[string][]*input.Document{}}
	var documents []*input.Document
	for _, made := range o.objects {
		d := &input.Document{File: o.nameOf(made.path), Overlay: o.name}
		if len(made.json) > yamljson.MaxBytes {
			d.Fault = yamljson.TooLarge(int64(len(made.json)))
		} else {
			d.SetJSON(made.json)
			start := o.startOf(d, made.path)
			d.Line, d.Origin = start.line, origin{files, made.path, start}
		}
		documents = append(documents, d)
	}
	return documents
}

// startOf finds an object in its file, or the generator that made it. Kustomize may
// have given it another namespace, and added to its name at both ends.
func (o *Overlay) startOf(d *input.Document, path string) object {
	file := o.inputs[path]
	if file == nil {
		return object{}
	}
	var best object
	bestScore := -1
	consider := func(candidate object) {
		score := 0
		if strings.Contains(d.Name, candidate.name) {
			score = 2 * len(candidate.name)
		}
		if candidate.namespace == d.Namespace {
			score++
		}
		if candidate.kind == d.Kind && score > bestScore {
			best, bestScore = candidate, score
		}
	}
	for _, candidate := range file.objects {
		consider(candidate)
	}
	if bestScore >= 0 {
		return best
	}
	for _, k := range o.layers {
		if k.file != file {
			continue
		}
		for _, generator := range k.ConfigMapGenerator {
			consider(object{kind: "ConfigMap", namespace: generator.Namespace, name: generator.Name})
		}
		for _, generator := range k.SecretGenerator {
			consider(object{kind: "Secret", namespace: generator.Namespace, name: generator.Name})
		}
	}
	return object{name: best.name, line: file.lineOf(best.name)}
}
