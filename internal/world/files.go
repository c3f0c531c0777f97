package world

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/repository"
	"github.com/fieldgate/fieldgate/validators"
)

// Paths name files of related objects. The CRD flags take CRDs alone.
type Paths struct {
	With, CRDs               []string
	Candidate, CandidateCRDs []string
}

// Register adds the flags that give the paths.
func (p *Paths) Register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&p.With, "with", nil, "file or folder at this `path` with objects to judge others by, such as CRDs; they override a cluster's (repeatable)")
	flags.StringArrayVar(&p.Candidate, "candidate", nil, "file or folder at this `path` with such objects as they will be after a planned change (repeatable)")
	flags.StringArrayVar(&p.CRDs, "crds", nil, "as --with, for the CRDs at this `path` alone")
	flags.StringArrayVar(&p.CandidateCRDs, "candidate-crds", nil, "as --candidate, for the CRDs at this `path` alone")
}

// Fault is a related object, or a file of them, that cannot be used. A cluster's
// object has no File.
type Fault struct {
	*input.Document
	Err error
}

// flag is the paths of one flag.
type flag struct {
	name      string
	paths     []string
	onlyCRDs  bool
	candidate bool
}

func (p Paths) flags() []flag {
	return slices.DeleteFunc([]flag{
		{name: "--candidate", paths: p.Candidate, candidate: true},
		{name: "--candidate-crds", paths: p.CandidateCRDs, onlyCRDs: true, candidate: true},
		{name: "--with", paths: p.With},
		{name: "--crds", paths: p.CRDs, onlyCRDs: true},
	}, func(f flag) bool { return len(f.paths) == 0 })
}

// ReadFiles loads what can be loaded, and returns the rest as faults. The error says
// that a flag gave nothing. Each, if not nil, sees every object in the files, the
// candidates first, and may return validators.ErrSkip to leave one out.
func (w *World) ReadFiles(paths Paths, stdin io.Reader, each func(d *input.Document, candidate bool) error) ([]Fault, error) {
	var faults []Fault
	candidates := w.newLayer()
	for _, f := range paths.flags() {
		into, files := w.files, input.Open(f.paths, stdin)
		if f.candidate {
			into, w.candidateFiles = candidates, append(w.candidateFiles, files)
			w.candidates.Store(&candidates)
		} else {
			defer files.Close()
		}
		taken, failed := w.read(f, into, files, each)
		faults = append(faults, failed...)
		// The export of a cluster that has nothing to export is no misuse.
		if taken == 0 && (f.onlyCRDs || f.candidate || len(failed) > 0) {
			return nil, errors.Join(w.foundNothing(f), Placed(failed))
		} else if taken == 0 {
			w.note(w.foundNothing(f).Error())
		}
	}
	return faults, nil
}

// Candidates reads the documents of the candidates' files again.
func (w *World) Candidates() iter.Seq[*input.Document] {
	return func(yield func(*input.Document) bool) {
		for _, files := range w.candidateFiles {
			for d := range files.Documents() {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// Close releases what ReadFiles keeps for Candidates.
func (w *World) Close() {
	for _, files := range w.candidateFiles {
		files.Close()
	}
}

// Load is ReadFiles for a server, which takes empty folders and no faults: the objects
// of a CRD that was left out would pass in silence. It swaps all candidates at once.
func (w *World) Load(paths Paths) (count int, err error) {
	var candidates layer
	for _, f := range paths.flags() {
		into := w.files
		if f.candidate {
			if candidates == nil {
				candidates = w.newLayer()
			}
			into = candidates
		}
		files := input.Open(f.paths, nil)
		taken, failed := w.read(f, into, files, nil)
		files.Close()
		if count += taken; len(failed) > 0 {
			return 0, fmt.Errorf("%s: %w", f.name, Placed(failed))
		}
	}
	if candidates != nil {
		w.candidates.Store(&candidates)
	}
	return count, nil
}

func (w *World) read(f flag, into layer, files *input.Files, each func(*input.Document, bool) error) (taken int, faults []Fault) {
	repository.DropPatches(files)
	for d := range files.Documents() {
		err := d.Fault
		if d.JSON != nil && (!f.onlyCRDs || d.GroupKind() == input.CRDKind) {
			if each != nil {
				err = each(d, f.candidate)
			}
			var entry validators.Entry[any]
			if err == nil {
				entry, err = w.put(into, d)
			}
			if errors.Is(err, validators.ErrSkip) {
				continue
			}
			taken++
			w.Warn(d.Kind, d.Name, entry.Warnings)
		}
		if err != nil {
			faults = append(faults, Fault{d, flagError{f.name, err}})
		}
	}
	return taken, faults
}

// flagError is a fault that names the flag that gave its file.
type flagError struct {
	flag  string
	cause error
}

func (e flagError) Error() string { return e.flag + ": " + e.cause.Error() }
func (e flagError) Unwrap() error { return e.cause }

// Placed names each fault with its file and line. It is nil if there are none.
func Placed(faults []Fault) error {
	var all []error
	for _, fault := range faults {
		all = append(all, fmt.Errorf("%s: %w", fault.Place(), errors.Unwrap(fault.Err)))
	}
	return errors.Join(all...)
}

func (w *World) foundNothing(f flag) error {
	wanted := input.CRDKind.Kind
	if !f.onlyCRDs {
		wanted = "object that others are judged by (" + strings.Join(w.Words(), ", ") + ")"
	}
	return fmt.Errorf("%s: found no %s in %s", f.name, wanted, strings.Join(f.paths, ", "))
}

// Words has at least one word of every related object's text.
func (w *World) Words() []string {
	var words []string
	for _, need := range w.needs {
		if words = append(words, need.Names...); len(need.Names) == 0 {
			words = append(words, need.Kind)
		}
	}
	return words
}

// Add takes a related object from among those to be judged, and passes over any other
// document. It fails only if no lookup will ever tell of the object's fault.
func (w *World) Add(d *input.Document) error {
	if entry, err := w.put(w.files, d); entry.Key == "" && !errors.Is(err, validators.ErrSkip) {
		return err
	}
	return nil
}

// put offers a document to each need, and returns what the first to refuse or take it said.
func (w *World) put(into layer, d *input.Document) (entry validators.Entry[any], err error) {
	err = validators.ErrSkip
	for _, need := range w.needs {
		if d.JSON == nil || d.GroupKind() != need.GroupKind() || len(need.Names) > 0 && !slices.Contains(need.Names, d.Name) {
			continue
		}
		read, readErr := into[need].Put(d.Namespace, d.Name, d.JSON)
		if !errors.Is(readErr, validators.ErrSkip) && (err == nil || errors.Is(err, validators.ErrSkip)) {
			entry, err = read, readErr
		}
	}
	return entry, err
}
