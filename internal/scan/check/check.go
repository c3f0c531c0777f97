// Package check judges the objects in files.
package check

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/embedded"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/repository"
	"github.com/fieldgate/fieldgate/internal/stream/parallel"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

// The values of Options.As.
const (
	AsManifest = "manifest"
	AsStored   = "stored"
)

// Options say what to check, and how.
type Options struct {
	scan.Judge
	// Paths are the objects to judge. In any list of paths, "-" is Stdin.
	Paths, Old, Policies []string
	Related              world.Paths
	Stdin                io.Reader
	// Repository says how Paths and Old are read.
	Repository repository.Options
	// DeferVariables makes a warning of an error that rests on a ${NAME}.
	DeferVariables bool

	// As is AsManifest, AsStored, or empty to tell by each object's metadata.uid.
	As          string
	SubResource string
}

type run struct {
	Options
	old        *oldObjects
	candidates scan.Candidates
	gatekeeper *embedded.Gatekeeper
	// faults are the documents of the flags' files that could not be used.
	faults []scan.Result
	// unusable says the same of related objects among the inputs, which get their result in their turn.
	unusable map[position]error
	// charts are looked for when the first document that Helm rendered is met.
	charts func() repository.Charts
}

// Run adds a result for each document, in the order of the input.
func Run(ctx context.Context, options Options, results *scan.Results) error {
	r := &run{Options: options, old: newOldObjects(options), unusable: map[position]error{}, charts: sync.OnceValue(repository.FindCharts)}
	defer r.old.close()
	defer r.candidates.Close()
	defer r.World.Close()
	files := repository.Open(ctx, options.Paths, options.Stdin, options.Repository)
	defer files.Close()
	if err := r.load(ctx, files); err != nil {
		return err
	}
	if r.gatekeeper != nil {
		defer r.gatekeeper.Close()
	}

	if err := r.add(r.faults, results.AddGap); err != nil {
		return err
	}
	if err := r.ReviewCandidates(ctx, &r.candidates, results); err != nil {
		return err
	}
	for judged := range parallel.Map(files.Parts(), func(part repository.Part) []scan.Result { return r.judgePart(ctx, part) }) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := r.add(judged, results.Add); err != nil {
			return err
		}
	}
	if err := r.ReviewProfiles(ctx, results, false); err != nil {
		return err
	}
	results.Notes = append(results.Notes, r.World.Notes()...)
	if files.Excluded > 0 {
		results.Note("files and folders left out by --exclude: %d", files.Excluded)
	}
	if len(r.Old) > 0 && !r.old.paired.Load() {
		results.Note("no object in --old has the kind, namespace and name of one in the input, so no update was checked")
	}
	return nil
}

func (r *run) add(results []scan.Result, to func(scan.Result) error) error {
	for _, result := range results {
		if r.gatekeeper != nil && result.Violations == nil {
			result.Violations = []scan.Violation{}
		}
		if err := to(result); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) judgePart(ctx context.Context, part repository.Part) []scan.Result {
	var results []scan.Result
	for _, d := range part.Documents() {
		if !scan.GetsOwnVerdict(d.GroupKind()) || !r.candidates.Has(d) || len(r.Old) > 0 {
			if d.Template != "" {
				d.Template = r.charts().FileOf(d.Template)
			}
			results = append(results, r.judge(ctx, d))
		}
	}
	return results
}

func (r *run) judge(ctx context.Context, d *input.Document) scan.Result {
	if d.Fault != nil {
		return scan.Unchecked(d, d.Fault)
	}
	result := scan.ResultFor(d)
	if d.JSON == nil {
		result.Result, result.Reason = validators.Skipped, cmp.Or(d.Incomplete.Reason(), "not a Kubernetes object")
		return result
	}

	review, unpaired := r.reviewOf(d)
	ctx = r.expectWaiting(ctx, d, review)
	r.Review(ctx, review, &result)
	// A related object that cannot be used needs no second word if its findings say why.
	if err := r.unusable[positionOf(d)]; err != nil && result.Result != validators.Invalid {
		return scan.Unchecked(d, err)
	}
	if unpaired != nil && result.Result != validators.Skipped {
		return scan.Unchecked(d, unpaired)
	}
	if r.gatekeeper != nil {
		var err error
		if result.Violations, err = r.gatekeeper.Evaluate(ctx, review); err != nil {
			result.Result, result.Reason = validators.Unchecked, "the constraints could not be evaluated: "+err.Error()
		}
	}
	if isJudged(&result) {
		r.setAside(ctx, d, review, &result)
		nameFilledVariables(d, result.Errors)
		nameFilledVariables(d, result.Warnings)
		r.warnOfFile(ctx, d, &result)
	}
	locate(d, result.Errors)
	locate(d, result.Warnings)
	locate(d, result.Waived)
	return result
}

func isJudged(result *scan.Result) bool {
	return result.Result == validators.Valid || result.Result == validators.Invalid
}

func locate(d *input.Document, findings []scan.Finding) {
	for i := range findings {
		finding := &findings[i]
		if finding.Line > 0 {
			continue
		}
		at := d.Locate(finding.Field)
		finding.Line, finding.Source = at.Line, at.Source
		// Nothing tells what an unknown field is for, and a password may be a plain word.
		if _, isText := d.Resolve(finding.Field).Value.(string); isText && strings.HasSuffix(finding.Rule, "/unknown-field") {
			finding.Source = ""
		}
		if at.File != d.File {
			finding.File = at.File
		}
	}
}

// reviewOf also returns a usable review with an error, which is about its old object.
func (r *run) reviewOf(d *input.Document) (validators.Review, error) {
	review := validators.Review{Object: d.JSON}
	review.Manifest = r.As == AsManifest || r.As == "" && d.UID == ""
	old, err := r.old.find(d)
	switch {
	case old != nil:
		review.Operation, review.OldObject, review.SubResource = validators.Update, old, r.SubResource
	case review.Manifest:
		review.Operation = validators.Create
	}
	// A CRD among the inputs is there for the sake of its objects.
	if old == nil && r.SubResource != "" && d.GroupKind() != input.CRDKind {
		err = cmp.Or(err, errors.New("--subresource needs an object of the same kind, namespace and name in --old"))
	}
	return review, err
}
