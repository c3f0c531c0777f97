// Package audit judges the stored objects of a cluster.
package audit

import (
	"context"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/scan/coverage"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

// Options say what to audit, and how.
type Options struct {
	scan.Judge
	Cluster *rest.Config
	// Namespaces and NamespaceSelector, if set, also leave out the kinds that have no namespace.
	Namespaces        []string
	NamespaceSelector labels.Selector
	// Kinds, if any, are the only ones to judge, each as KIND[.GROUP].
	Kinds                        []string
	LabelSelector, FieldSelector string
	PageSize                     int
	KnativeNamespace             string
	// Related objects count in place of the cluster's own.
	Related world.Paths
	Stdin   io.Reader
	// Progress, if set, is a terminal on which one line is kept current.
	Progress io.Writer

	// Coverage is filled in with what the run looks at.
	Coverage *coverage.Coverage
	// WantsLabels has those of the namespaces put in it.
	WantsLabels bool
	// OutputGroup, if set, is the API group that the results go to. It is left out.
	OutputGroup string
}

type run struct {
	Options
	client   *cluster.Client
	results  *scan.Results
	progress progress

	crdJudge        scan.Judge
	candidates      scan.Candidates
	storageVersions map[schema.GroupKind]string
	filled          cluster.Filled
	// tenant is set if the user has rights in the chosen namespaces only.
	tenant *tenant
}

// Run adds a result for each object that a validator judges, and an unchecked one for
// whatever it could not read.
func Run(ctx context.Context, options Options, results *scan.Results) error {
	r := &run{Options: options, results: results, progress: progress{to: options.Progress}, crdJudge: options.Only(crdValidator)}
	defer r.progress.clear()
	defer r.candidates.Close()
	defer r.World.Close()
	faults, err := r.World.ReadFiles(r.Related, r.Stdin, r.candidates.See)
	if err != nil {
		return err
	}
	if r.client, err = cluster.Connect(options.Cluster); err != nil {
		return err
	}

	r.progress.show("Finding the kinds to check")
	served, err := r.discover(ctx)
	if err != nil {
		return err
	}
	inScope := slices.DeleteFunc(slices.Clone(served), r.isOutOfScope)
	if err := r.readRelated(ctx, served, inScope, faults); err != nil {
		return err
	}

	r.progress.show("Checking the candidates")
	if err := r.ReviewCandidates(ctx, &r.candidates, results); err != nil {
		return err
	}
	r.storageVersions = r.candidates.StorageVersions()
	kinds := r.listed(inScope)
	if err := r.reportUnjudged(kinds); err != nil {
		return err
	}
	for i, kind := range kinds {
		if err := r.auditKind(ctx, kind, fmt.Sprintf("%s (kind %d of %d)", kind.GroupKind(), i+1, len(kinds))); err != nil {
			return err
		}
	}
	if err := r.reportUnseen(len(kinds)); err != nil {
		return err
	}
	if err := r.ReviewProfiles(ctx, results, r.sawAllShoots(kinds)); err != nil {
		return err
	}
	results.Notes = append(results.Notes, r.World.Notes()...)
	return context.Cause(ctx)
}

func (r *run) sawAllShoots(listed []cluster.Resource) bool {
	return r.Coverage.IsWholeCluster() && !r.Coverage.Selective && r.results.Summary.Unchecked == 0 &&
		slices.ContainsFunc(listed, func(kind cluster.Resource) bool { return kind.GroupKind() == scan.ShootKind })
}

// discover settles the namespaces, and returns the cluster's kinds but for those that are left out.
func (r *run) discover(ctx context.Context) ([]cluster.Resource, error) {
	served, unreachable, err := r.client.Discover(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	for _, kind := range served {
		r.Coverage.Served[kind.GroupKind()] = true
	}
	r.Coverage.Selective = r.LabelSelector != "" || r.FieldSelector != ""
	if err := r.chooseNamespaces(ctx); err != nil {
		return nil, err
	}
	if err := r.requireKinds(served, len(unreachable) == 0); err != nil {
		return nil, err
	}
	if !r.Coverage.IsWholeCluster() && r.client.Forbids(ctx, cluster.CRDs) {
		r.tenant = &tenant{forbidden: map[schema.GroupKind][]string{}}
	}
	served = slices.DeleteFunc(served, func(kind cluster.Resource) bool { return r.results.LeavesOut(kind.GroupKind()) })
	return served, r.reportUnreachable(unreachable)
}

func (r *run) readRelated(ctx context.Context, served, inScope []cluster.Resource, faults []world.Fault) error {
	r.filled = r.client.Fill(ctx, r.World, served, inScope, cluster.Filling{
		Validator: r.Validator, KnativeNamespace: r.KnativeNamespace, LeftAlone: builtin.IsLeftAlone,
		EachCRD:    func(o cluster.Object) error { return r.seeCRD(ctx, o) },
		Namespaces: r.Coverage.Namespaces, NamespaceRights: r.tenant != nil,
	})
	for _, d := range r.World.Set().Describe() {
		r.Coverage.Partial[d.Name] = slices.ContainsFunc(d.Needs, func(need *validators.Need) bool { return slices.Contains(r.filled.Unread, need) })
	}
	if r.judgesCRDs() {
		r.cover(cluster.CRDs, crdValidator)
	}
	for _, fault := range append(faults, r.filled.Faults...) {
		if err := r.addRunGap(scan.Unchecked(fault.Document, fault.Err)); err != nil {
			return err
		}
	}
	r.suggestNamespace()
	return nil
}

func (r *run) addRunGap(gap scan.Result) error {
	r.Coverage.AddRunGap(&gap)
	return r.results.AddGap(gap)
}

// cover records the validators that judge a kind.
func (r *run) cover(kind cluster.Resource, asked ...string) {
	r.Coverage.Asked[kind.GroupKind()] = append(r.Coverage.Asked[kind.GroupKind()], asked...)
}

const crdValidator = "customresource"

func (r *run) judgesCRDs() bool {
	return r.Coverage.IsWholeCluster() && !r.isOutOfScope(cluster.CRDs) && (r.Validator == "" || r.Validator == crdValidator)
}

// seeCRD pairs an installed CRD with its candidate, and judges its stored versions.
func (r *run) seeCRD(ctx context.Context, o cluster.Object) error {
	if r.candidates.Awaits(o.Name) {
		return r.candidates.See(o.Document(cluster.CRDs), false)
	}
	if !r.judgesCRDs() {
		return nil
	}
	if result := review(ctx, r.crdJudge, cluster.CRDs, o); result.Result != validators.Skipped {
		return r.results.Add(result)
	}
	return nil
}
