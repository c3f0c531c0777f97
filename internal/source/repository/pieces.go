package repository

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/kustomize"
)

// piecesOf decides what a file is.
func (r *Repository) piecesOf(file *input.File) iter.Seq[piece] {
	only := func(p piece) iter.Seq[piece] { return func(yield func(piece) bool) { yield(p) } }
	use, in := r.folders.kustomizations.UseOf(file.RealPath), r.folders.known[filepath.Dir(file.RealPath)]
	wasMet := file.RealPath != "" && !file.Named
	switch {
	case r.overlays[file] != nil:
		return only(r.overlays[file])
	case r.built[file.RealPath]:
		return func(func(piece) bool) {}
	case wasMet && in.inTemplates && hasActions(file):
		return only(wholeFile{File: file, is: input.HelmTemplate})
	case use == kustomize.GeneratorInput:
		return only(wholeFile{File: file, is: input.GeneratorInput})
	case use == kustomize.Patch:
		return only(wholeFile{File: file, is: input.Patch, isYAML: true})
	case use == kustomize.Settings:
		return only(wholeFile{File: file, isYAML: true})
	case wasMet && use == kustomize.Unused && in.isChart && strings.HasPrefix(filepath.Base(file.Name), "values") && !beginsAsObject(file):
		return only(wholeFile{File: file})
	}
	isManifest := sync.OnceValue(func() bool { return !wasMet || use == kustomize.Resource || mayBeManifest(file) })
	return func(yield func(piece) bool) {
		for c := range file.Chunks() {
			if !yield(chunk{c, isManifest}) {
				return
			}
		}
	}
}

// chunk is a document, whose faults count only if its file is meant for Kubernetes.
type chunk struct {
	input.Chunk
	isManifest func() bool
}

func (c chunk) Documents() []*input.Document {
	documents := c.Chunk.Documents()
	for i, d := range documents {
		if d.Fault != nil && !c.isManifest() {
			documents[i] = &input.Document{File: d.File, Line: d.Line}
		}
	}
	return documents
}

// wholeFile holds no object that could be judged.
type wholeFile struct {
	*input.File
	is input.Incomplete
	// isYAML says that the tool which reads it fails on a syntax error.
	isYAML bool
}

func (wholeFile) Mentions(...string) bool { return false }

func (f wholeFile) Documents() []*input.Document {
	if f.isYAML {
		for chunk := range f.Chunks() {
			for _, d := range chunk.Documents() {
				if _, isMalformed := errors.AsType[*yamljson.Error](d.Fault); isMalformed || d.Line == 0 {
					return []*input.Document{d}
				}
			}
		}
	}
	return []*input.Document{{File: f.Name, Line: 1, Incomplete: f.is}}
}

// The signs of a manifest. They forgive case, quotes and what a paste puts between key and value.
var (
	versionSign = regexp.MustCompile(`(?i)apiVersion\W{0,9}([\w.-]+/)?v\d`)
	keySigns    = []*regexp.Regexp{
		regexp.MustCompile(`(?i)apiVersion["']?\s*:`),
		regexp.MustCompile(`\b[Kk]ind["']?\s*:\W{0,9}([A-Z]|\{\{)`),
		regexp.MustCompile(`\bmetadata["']?\s*:`),
		regexp.MustCompile(`\bspec["']?\s*:`),
	}
	objectStart = regexp.MustCompile(`(?m)^apiVersion:`)
)

// mayBeManifest also holds for what cannot be read as text, such as a file under git-crypt.
func mayBeManifest(file *input.File) bool {
	signs := map[*regexp.Regexp]bool{}
	found, err := search(file, func(text []byte) bool {
		for _, sign := range keySigns {
			if !signs[sign] && sign.Match(text) {
				signs[sign] = true
			}
		}
		return len(signs) >= 2 || versionSign.Match(text) || bytes.IndexByte(text, 0) >= 0
	})
	return found || err != nil
}

// hasActions tells a template from a file that Helm passes on as it is.
func hasActions(file *input.File) bool {
	found, _ := search(file, func(text []byte) bool { return bytes.Contains(text, []byte("{{")) })
	return found
}

func beginsAsObject(file *input.File) bool {
	found, err := search(file, objectStart.Match)
	return found || err != nil
}

// search offers a file's text in blocks that overlap, until one is what it looks for.
func search(file *input.File, isIt func(text []byte) bool) (found bool, err error) {
	const blockBytes, overlap = 64 << 10, 512
	err = file.Read(func(text *io.SectionReader) error {
		block := make([]byte, min(text.Size(), blockBytes+overlap))
		for start := int64(0); start < text.Size() && !found; start += blockBytes {
			n, err := text.ReadAt(block, start)
			if err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			found = isIt(block[:n])
		}
		return nil
	})
	return found, err
}
