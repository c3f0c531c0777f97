package scan

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/stream/parallel"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
	"github.com/fieldgate/fieldgate/validators"
)

// Candidates pairs the CRDs of a planned change with the installed ones of their names.
// The zero value has none. Close it after use.
type Candidates struct {
	byName map[string]*candidate
	// places are those of all candidates, CRDs or not.
	places map[place]bool
	// hasOther says of each candidate whether a document of today's has its kind and name.
	hasOther map[place]bool
	texts    spool.Spool
	// notes tell of the candidates that a later one has replaced.
	notes []string
}

type candidate struct {
	place
	digest         [sha256.Size]byte
	planned, today outline
	// offset and size are those of the installed CRD's text. The size is 0 if there is none.
	offset, size int64
}

type place struct {
	file, kind, name string
	line             int
}

func placeOf(d *input.Document) place {
	file, _ := filepath.Abs(d.File)
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	return place{file, d.Kind, d.Name, d.Line}
}

func anywhere(d *input.Document) place { return place{kind: d.Kind, name: d.Name} }

// outline is what a plan needs to know of a CRD.
type outline struct {
	Spec struct {
		Group string `json:"group"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
		Versions []struct {
			Name    string `json:"name"`
			Served  bool   `json:"served"`
			Storage bool   `json:"storage"`
		} `json:"versions"`
		Conversion struct {
			Strategy string `json:"strategy"`
		} `json:"conversion"`
	} `json:"spec"`
}

func outlineOf(crd json.RawMessage) (o outline) {
	_ = decode.Plain(crd, &o) // The validator says what is wrong with a CRD.
	return o
}

func (o outline) kind() schema.GroupKind {
	return schema.GroupKind{Group: o.Spec.Group, Kind: o.Spec.Names.Kind}
}

func (o outline) hasWebhook() bool { return o.Spec.Conversion.Strategy == "Webhook" }

// Close removes the temporary file, if there is one.
func (c *Candidates) Close() { _ = c.texts.Close() }

// See takes note of any document, the candidates first. Of two with one name the later
// counts, but a candidate that is given again as today's hides no other: that is validators.ErrSkip.
func (c *Candidates) See(d *input.Document, isCandidate bool) error {
	if c.places == nil {
		c.byName, c.places, c.hasOther = map[string]*candidate{}, map[place]bool{}, map[place]bool{}
	}
	switch hasOther, known := c.hasOther[anywhere(d)]; {
	case isCandidate:
		c.places[placeOf(d)], c.hasOther[anywhere(d)] = true, false
	case known && !c.Has(d):
		c.hasOther[anywhere(d)] = true
	case hasOther:
		return validators.ErrSkip
	}
	switch known := c.byName[d.Name]; {
	case d.JSON == nil || d.GroupKind() != input.CRDKind:
	case isCandidate:
		later := &candidate{place: placeOf(d), digest: sha256.Sum256(d.JSON), planned: outlineOf(d.JSON)}
		if c.byName[d.Name] = later; known != nil && known.digest != later.digest {
			c.notes = append(c.notes, fmt.Sprintf("the candidate CRD %s at %s:%d replaces an earlier one that differs, which was not judged", d.Name, d.File, d.Line))
		}
	case known != nil:
		known.today, known.offset, known.size = outlineOf(d.JSON), c.texts.Size(), int64(len(d.JSON))
		_, err := c.texts.Write(d.JSON)
		return err
	}
	return nil
}

// Has says whether a document is itself a candidate, as when their folder lies within another.
func (c *Candidates) Has(d *input.Document) bool {
	_, known := c.hasOther[anywhere(d)]
	return known && c.places[placeOf(d)]
}

// Unpaired lists the candidate CRDs that have no installed one so far.
func (c *Candidates) Unpaired() (names []string) {
	for name, known := range c.byName {
		if known.size == 0 {
			names = append(names, name)
		}
	}
	return names
}

// Awaits says whether the CRD of this name has a candidate, and has not been seen yet.
func (c *Candidates) Awaits(name string) bool {
	return c.byName[name] != nil && c.byName[name].size == 0
}

// StorageVersions gives today's storage version of each kind that has a candidate, if it
// is served and no webhook converts. Only that version shows all that is stored.
func (c *Candidates) StorageVersions() map[schema.GroupKind]string {
	versions := map[schema.GroupKind]string{}
	for _, known := range c.byName {
		for _, version := range known.today.Spec.Versions {
			if version.Storage && version.Served && !known.today.hasWebhook() && !known.planned.hasWebhook() {
				versions[known.today.kind()] = version.Name
			}
		}
	}
	return versions
}

// ReviewCandidates judges each candidate CRD as an update of the installed one, and adds
// the results of those that have something to tell.
func (j Judge) ReviewCandidates(ctx context.Context, c *Candidates, results *Results) error {
	if len(c.byName) == 0 {
		return nil
	}
	if j.Validator != "" && j.Validator != crdValidator {
		results.Note("the candidate CRDs and what they do were not judged, because of --validator %s", j.Validator)
		return nil
	}
	j, results.Notes = j.Only(crdValidator), append(results.Notes, c.notes...)
	documents := func(yield func(*input.Document) bool) {
		for d := range j.World.Candidates() {
			if known := c.byName[d.Name]; known != nil && known.place == placeOf(d) && !yield(d) {
				return
			}
		}
	}
	type judged struct {
		*input.Document
		result Result
	}
	for one := range parallel.Map(documents, func(d *input.Document) judged { return judged{d, j.reviewCandidate(ctx, c, d)} }) {
		result := one.result
		result.markAsCandidate(one.Document)
		results.Plan.addCandidate(one.Name, c.byName[one.Name].planned, serversVerdict(result))
		if result.Result == validators.Unchecked || len(result.Errors)+len(result.Warnings)+len(result.Waived) > 0 {
			if err := results.AddCandidate(result); err != nil {
				return err
			}
		}
	}
	if len(c.Unpaired()) == len(c.byName) {
		results.Note("no candidate CRD has the name of an installed one that was read, so each was judged as a new CRD")
	}
	return context.Cause(ctx)
}

// serversVerdict leaves the waivers aside, of which the API server knows nothing.
func serversVerdict(r Result) validators.Result {
	if slices.ContainsFunc(r.Waived, func(f Finding) bool { return f.Severity == validators.SeverityError }) {
		return validators.Invalid
	}
	return r.Result
}

// markAsCandidate places the findings, and counts them as the planned change's.
func (r *Result) markAsCandidate(d *input.Document) {
	for _, findings := range [][]Finding{r.Errors, r.Warnings} {
		for i, f := range findings {
			findings[i].New, findings[i].Line = !f.Preexisting, d.LineOf(f.Field)
		}
	}
	r.NewlyInvalid = r.Result == validators.Invalid
}

func (j Judge) reviewCandidate(ctx context.Context, c *Candidates, d *input.Document) Result {
	review := validators.Review{Operation: validators.Create, Object: d.JSON}
	if known := c.byName[d.Name]; known.size > 0 {
		review.Operation, review.OldObject = validators.Update, make([]byte, known.size)
		if _, err := io.ReadFull(io.NewSectionReader(c.texts.Reader(), known.offset, known.size), review.OldObject); err != nil {
			return Unchecked(d, err)
		}
	}
	result := ResultFor(d)
	result.SetVerdict(j.verdictIn(ctx, j.Scenario, review))
	return result
}
