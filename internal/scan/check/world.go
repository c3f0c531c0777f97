package check

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/embedded"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
	"github.com/fieldgate/fieldgate/validators/knative"
)

var (
	namespaceKind = schema.GroupKind{Kind: "Namespace"}
	configMapKind = schema.GroupKind{Kind: "ConfigMap"}
)

// world is what must be known before the first object is judged.
type world struct {
	builtin.Options
	namespaces [][]byte
	stdin      io.Reader
	// faults are the documents of the flags' files that could not be used.
	faults []scan.Result
	// unusable says the same of CRDs among the inputs, which get their result in their turn.
	unusable map[position]error
}

type position struct {
	file, name string
	line       int
}

func positionOf(d *input.Document) position { return position{d.File, d.Name, d.Line} }

// learn reads the CRD flags, and then the CRDs, Namespaces and Knative settings
// among the inputs. Of two with one name, the later counts.
func (r *run) learn(inputs *input.Files) (*world, error) {
	w := &world{stdin: r.Stdin, unusable: map[position]error{}}
	w.Options = builtin.Options{Now: r.Now, CRDs: customresource.NewCatalog(), Knative: knative.NewSettings()}
	if err := w.readFlag("--crds", r.CRDs, input.CRDKind.Kind, putCRD(w.CRDs)); err != nil {
		return nil, err
	}
	if len(r.CandidateCRDs) > 0 {
		w.CandidateCRDs = customresource.NewCatalog()
	}
	if err := w.readFlag("--candidate-crds", r.CandidateCRDs, input.CRDKind.Kind, putCRD(w.CandidateCRDs)); err != nil {
		return nil, err
	}

	words := append(knative.ConfigMaps(), input.CRDKind.Kind)
	if len(r.Policies) > 0 {
		words = append(words, namespaceKind.Kind)
	}
	for d := range inputs.Documents(words...) {
		switch kind := d.GroupKind(); {
		case d.JSON == nil:
		case kind == input.CRDKind:
			if err := w.CRDs.Put(d.JSON); err != nil {
				w.unusable[positionOf(d)] = err
			}
		case kind == namespaceKind:
			w.namespaces = append(w.namespaces, d.JSON)
		case kind == configMapKind:
			w.learnKnative(d)
		}
	}
	return w, nil
}

func putCRD(catalog *customresource.Catalog) func(*input.Document) (bool, error) {
	return func(d *input.Document) (bool, error) {
		if d.GroupKind() != input.CRDKind {
			return false, nil
		}
		return true, catalog.Put(d.JSON)
	}
}

// learnKnative leaves the ConfigMap's faults to the validator, which judges it in its turn.
func (w *world) learnKnative(d *input.Document) {
	var configMap corev1.ConfigMap
	if json.Unmarshal(d.JSON, &configMap) == nil && knative.IsSettings(&configMap) {
		_, _ = w.Knative.Put(configMap.Name, configMap.Data)
	}
}

// readFlag offers take each object in a flag's files. That it takes none is misuse.
func (w *world) readFlag(flag string, paths []string, wanted string, take func(*input.Document) (bool, error)) error {
	if len(paths) == 0 {
		return nil
	}
	files := input.Open(paths, w.stdin)
	defer files.Close()
	found, hint := false, ""
	for d := range files.Documents() {
		taken, err := false, d.Fault
		if d.JSON != nil {
			taken, err = take(d)
		}
		found = found || taken
		if err != nil {
			w.faults = append(w.faults, unchecked(d, fmt.Errorf("%s: %w", flag, err)))
			hint += fmt.Sprintf("\n%s: %v", d.Place(), err)
		}
	}
	if !found {
		return fmt.Errorf("%s: found no %s in %s%s", flag, wanted, strings.Join(paths, ", "), hint)
	}
	return nil
}

func (w *world) startGatekeeper(ctx context.Context, set *validators.Set, paths []string) (*embedded.Gatekeeper, error) {
	var policies [][]byte
	err := w.readFlag("--policies", paths, "constraint", func(d *input.Document) (bool, error) {
		policies = append(policies, d.JSON)
		return d.GroupKind().Group == "constraints.gatekeeper.sh", nil
	})
	if err != nil {
		return nil, err
	}
	gatekeeper, err := embedded.Start(ctx, set, policies, w.namespaces)
	if err != nil {
		return nil, fmt.Errorf("--policies: %w", err)
	}
	return gatekeeper, nil
}
