package check

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/embedded"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/repository"
)

var namespaceKind = schema.GroupKind{Kind: "Namespace"}

type position struct {
	overlay, file, name string
	line                int
}

func positionOf(d *input.Document) position { return position{d.Overlay, d.File, d.Name, d.Line} }

// load reads all that must be known before the first object is judged. Of two related
// objects with one name the later counts, and the inputs come last.
func (r *run) load(ctx context.Context, inputs *repository.Repository) error {
	var namespaces [][]byte
	keepNamespace := func(d *input.Document, candidate bool) {
		if len(r.Policies) > 0 && !candidate && d.JSON != nil && d.GroupKind() == namespaceKind {
			namespaces = append(namespaces, d.JSON)
		}
	}
	faults, err := r.World.ReadFiles(r.Related, r.Stdin, func(d *input.Document, candidate bool) error {
		keepNamespace(d, candidate)
		return r.candidates.See(d, candidate)
	})
	if err != nil {
		return err
	}
	for _, fault := range faults {
		r.faults = append(r.faults, scan.Unchecked(fault.Document, fault.Err))
	}

	words := r.World.Words()
	if len(r.Policies) > 0 {
		words = append(words, namespaceKind.Kind)
	}
	for d := range inputs.Documents(words...) {
		keepNamespace(d, false)
		if r.candidates.Has(d) {
			continue
		}
		if err := errors.Join(r.candidates.See(d, false), r.World.Add(d)); err != nil {
			r.unusable[positionOf(d)] = err
		}
	}

	if err := r.readOld(ctx, inputs); err != nil {
		return err
	}
	return r.startGatekeeper(ctx, namespaces)
}

func (r *run) readOld(ctx context.Context, inputs *repository.Repository) error {
	options := r.Repository
	options.Exclude = options.Exclude.AlsoAsBelow(r.Paths)
	files := repository.Open(ctx, r.Old, r.Stdin, options)
	defer files.Close()
	r.old.inputs = inputs
	return r.readFlag("--old", r.Old, files.Documents(), "Kubernetes object", r.old.add)
}

// readFlag offers take each object in a flag's files. That it takes none is misuse.
func (r *run) readFlag(flag string, paths []string, documents iter.Seq[*input.Document], wanted string, take func(*input.Document) (bool, error)) error {
	if len(paths) == 0 {
		return nil
	}
	found := false
	var causes strings.Builder
	for d := range documents {
		taken, err := false, d.Fault
		if d.JSON != nil {
			taken, err = take(d)
		}
		found = found || taken
		if err != nil {
			r.faults = append(r.faults, scan.Unchecked(d, fmt.Errorf("%s: %w", flag, err)))
			fmt.Fprintf(&causes, "\n%s: %v", d.Place(), err)
		}
	}
	if !found {
		return fmt.Errorf("%s: found no %s in %s%s", flag, wanted, strings.Join(paths, ", "), &causes)
	}
	return nil
}

func (r *run) startGatekeeper(ctx context.Context, namespaces [][]byte) error {
	var policies [][]byte
	files := input.Open(r.Policies, r.Stdin)
	defer files.Close()
	err := r.readFlag("--policies", r.Policies, files.Documents(), "constraint", func(d *input.Document) (bool, error) {
		policies = append(policies, d.JSON)
		return d.GroupKind().Group == "constraints.gatekeeper.sh", nil
	})
	if err != nil || len(policies) == 0 {
		return err
	}
	if r.gatekeeper, err = embedded.Start(ctx, r.World.Set(), policies, namespaces); err != nil {
		return fmt.Errorf("--policies: %w", err)
	}
	return nil
}
