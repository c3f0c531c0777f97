package input

import (
	"errors"
	"fmt"
	"iter"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/stream/parallel"
)

// CRDKind is the kind of a CustomResourceDefinition.
var CRDKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// Documents parses the files on all cores and yields their documents in order.
// With words, it leaves out the chunks that mention none of them.
func (f *Files) Documents(words ...string) iter.Seq[*Document] {
	chunks := func(yield func(Chunk) bool) {
		for chunk := range f.Chunks() {
			if (len(words) == 0 || chunk.Mentions(words...)) && !yield(chunk) {
				return
			}
		}
	}
	return ParseAll(chunks, Chunk.Documents)
}

// ParseAll parses parts on all cores, and yields their documents in order.
func ParseAll[Part any](parts iter.Seq[Part], parse func(Part) []*Document) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		for documents := range parallel.Map(parts, parse) {
			for _, document := range documents {
				if !yield(document) {
					return
				}
			}
		}
	}
}

// CRDs returns the CustomResourceDefinitions under paths, as JSON. The error names
// every document that could not be read; the others are still returned.
func CRDs(paths ...string) ([][]byte, error) {
	files := Open(paths, nil)
	defer files.Close()
	var objects [][]byte
	var faults []error
	for d := range files.Documents() {
		if d.Fault != nil {
			faults = append(faults, fmt.Errorf("%s: %w", d.Place(), d.Fault))
		} else if d.JSON != nil && d.GroupKind() == CRDKind {
			objects = append(objects, d.JSON)
		}
	}
	return objects, errors.Join(faults...)
}
