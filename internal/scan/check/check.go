// Package check judges the objects in files.
package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/embedded"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/stream/parallel"
	"github.com/fieldgate/fieldgate/validators"
)

// The values of Options.As.
const (
	AsManifest = "manifest"
	AsStored   = "stored"
)

// Options say what to check, and how.
type Options struct {
	// Paths are the objects to judge. In any list of paths, "-" is Stdin.
	Paths                              []string
	CRDs, CandidateCRDs, Old, Policies []string
	Stdin                              io.Reader

	// As is AsManifest, AsStored, or empty to tell by each object's metadata.uid.
	As                     string
	Validator, SubResource string
	Parameters             json.RawMessage
	Now                    func() time.Time
}

type run struct {
	Options
	results    *scan.Results
	unusable   map[position]error
	set        *validators.Set
	old        *oldObjects
	gatekeeper *embedded.Gatekeeper
}

// Run adds a result to the report for each document, in the order of the input.
func Run(ctx context.Context, options Options, results *scan.Results) error {
	r := &run{Options: options, results: results}
	files := input.Open(options.Paths, options.Stdin)
	defer files.Close()

	world, err := r.learn(files)
	if err != nil {
		return err
	}
	r.unusable = world.unusable
	if r.set, err = builtin.NewSet(world.Options); err != nil {
		return err
	}
	r.old = newOldObjects()
	defer r.old.close()
	if err := world.readFlag("--old", r.Old, "Kubernetes object", r.old.add); err != nil {
		return err
	}
	if len(r.Policies) > 0 {
		if r.gatekeeper, err = world.startGatekeeper(ctx, r.set, r.Policies); err != nil {
			return err
		}
		defer r.gatekeeper.Close()
	}

	if err := r.add(world.faults); err != nil {
		return err
	}
	for results := range parallel.Map(files.Chunks(), func(chunk input.Chunk) []scan.Result { return r.judgeChunk(ctx, chunk) }) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := r.add(results); err != nil {
			return err
		}
	}
	if len(r.Old) > 0 && !r.old.paired.Load() {
		results.Note("no object in --old has the kind, namespace and name of one in the input, so no update was checked")
	}
	return nil
}

func (r *run) add(results []scan.Result) error {
	for _, result := range results {
		if r.gatekeeper != nil && result.Violations == nil {
			result.Violations = []scan.Violation{}
		}
		if err := r.results.Add(result); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) judgeChunk(ctx context.Context, chunk input.Chunk) []scan.Result {
	var results []scan.Result
	for _, d := range chunk.Documents() {
		results = append(results, r.judge(ctx, d))
	}
	return results
}

func (r *run) judge(ctx context.Context, d *input.Document) scan.Result {
	if err := cmp.Or(d.Fault, r.unusable[positionOf(d)]); err != nil {
		return unchecked(d, err)
	}
	result := resultFor(d)
	if d.JSON == nil {
		result.Result, result.Reason = validators.Skipped, "not a Kubernetes object"
		return result
	}

	review, unpaired := r.reviewOf(d)
	result.SetVerdict(r.set.Review(ctx, review))
	if unpaired != nil && result.Result != validators.Skipped {
		return unchecked(d, unpaired)
	}
	locate(d, result.Errors)
	locate(d, result.Warnings)

	if r.gatekeeper != nil {
		violations, err := r.gatekeeper.Evaluate(ctx, review)
		if err != nil {
			result.Result, result.Reason = validators.Unchecked, "the constraints could not be evaluated: "+err.Error()
		}
		for _, violation := range violations {
			result.Violations = append(result.Violations, scan.Violation(violation))
		}
	}
	return result
}

// reviewOf also returns a usable review with an error, which is about its old object.
func (r *run) reviewOf(d *input.Document) (validators.Review, error) {
	review := validators.Review{Validator: r.Validator, Object: d.JSON, Parameters: r.Parameters}
	review.Manifest = r.As == AsManifest || r.As == "" && d.UID == ""
	old, err := r.old.find(d)
	switch {
	case old != nil:
		review.Operation, review.OldObject, review.SubResource = validators.Update, old, r.SubResource
	case review.Manifest:
		review.Operation = validators.Create
	}
	if old == nil && r.SubResource != "" {
		err = cmp.Or(err, errors.New("--subresource needs an object of the same kind, namespace and name in --old"))
	}
	return review, err
}
