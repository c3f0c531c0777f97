// Package openreports publishes an audit's findings in its cluster, as the Reports and
// ClusterReports of openreports.io.
package openreports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	api "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/scan/coverage"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	managedByLabel   = "app.kubernetes.io/managed-by"
	nameLabel        = "fieldgate.dev/report"
	changeAnnotation = "fieldgate.dev/change"

	todaysName = "fieldgate"
	whatIfName = "fieldgate-what-if"

	concurrentNamespaces = 8
)

// Options say which Reports a run keeps current.
type Options struct {
	// Change is the planned change in words, if there is one.
	Change string
	// Suffix, if set, keeps the Reports apart from those of other runs.
	Suffix string
}

// name is that of the Reports, and their source.
func (o Options) name() (string, error) {
	name := todaysName
	if o.Change != "" {
		name = whatIfName
	}
	if o.Suffix == "" {
		return name, nil
	}
	name += "-" + o.Suffix
	if len(validation.IsDNS1123Label(name)) > 0 {
		return "", fmt.Errorf("cannot name Reports %q: use at most 63 small letters, digits and hyphens", name)
	}
	if o.Change == "" && strings.HasPrefix(name, whatIfName) {
		return "", fmt.Errorf("the name %s is for a planned change, and this run has none", name)
	}
	return name, nil
}

// Publisher gathers the results of one audit, and then writes what has changed.
type Publisher struct {
	name, change string
	started      time.Time
	coverage     *coverage.Coverage
	store        store

	// found has the results by namespace.
	found map[string][]api.ReportResult
	// verdicts has those of the objects for which the coverage does not speak.
	verdicts map[object]validators.Result
}

// New fails if the cluster cannot hold Reports.
func New(ctx context.Context, config *rest.Config, covered *coverage.Coverage, options Options) (*Publisher, error) {
	p, err := newPublisher(covered, options)
	if err != nil {
		return nil, err
	}
	if p.store, err = newStore(config, p.labels().String()); err != nil {
		return nil, err
	}
	return p, p.store.requireCRDs(ctx)
}

func newPublisher(covered *coverage.Coverage, options Options) (*Publisher, error) {
	name, err := options.name()
	return &Publisher{
		name: name, change: shown(options.Change), started: time.Now(), coverage: covered,
		found: map[string][]api.ReportResult{}, verdicts: map[object]validators.Result{},
	}, err
}

func (p *Publisher) labels() labels.Set {
	return labels.Set{managedByLabel: "fieldgate", nameLabel: p.name}
}

// Add takes a result of the audit.
func (p *Publisher) Add(r *scan.Result) error {
	namespaces := []string{r.Namespace}
	if p.coverage.ConcernsAll(r) {
		if namespaces = p.coverage.Namespaces; p.coverage.IsWholeCluster() {
			namespaces = []string{""}
		}
	} else if p.coverage.Selective || r.Result == validators.Unchecked {
		p.verdicts[object{r.GroupKind(), r.Namespace, r.Name}] = r.Result
	}
	results := p.resultsOf(r)
	for _, namespace := range namespaces {
		if len(results) > 0 {
			p.found[namespace] = append(p.found[namespace], results...)
		}
	}
	return nil
}

// Finish does nothing: Publish comes before it, so that the run's notes can tell of it.
func (p *Publisher) Finish(*scan.Totals) error { return nil }

// Publish makes the cluster's Reports say what the audit found. It goes on after a namespace
// that fails, and returns in words what it did.
func (p *Publisher) Publish(ctx context.Context) (string, error) {
	namespaces := p.coverage.Namespaces
	var listing error
	if p.coverage.IsWholeCluster() {
		namespaces, listing = p.store.namespaces(ctx)
		namespaces = slices.AppendSeq(append(namespaces, ""), maps.Keys(p.found))
		slices.Sort(namespaces)
		namespaces = slices.Compact(namespaces)
	}
	outcomes := make([]outcome, len(namespaces))
	var group errgroup.Group
	group.SetLimit(concurrentNamespaces)
	for i, namespace := range namespaces {
		group.Go(func() error {
			outcomes[i] = p.publishIn(ctx, namespace)
			return nil
		})
	}
	_ = group.Wait() // The errors are in the outcomes.

	var total outcome
	failed := 0
	for i, o := range outcomes {
		total.written, total.deleted = total.written+o.written, total.deleted+o.deleted
		total.unchanged, total.kept = total.unchanged+o.unchanged, total.kept+o.kept
		if o.err != nil {
			if failed++; failed == 1 {
				total.err = fmt.Errorf("%s: %w", cmp.Or(namespaces[i], "the ClusterReport"), o.err)
			}
		}
	}
	if failed > 1 {
		total.err = fmt.Errorf("%d of %d Reports are out of date, such as %w", failed, len(namespaces), total.err)
	}
	return p.inWords(total), errors.Join(listing, total.err)
}

func (p *Publisher) inWords(total outcome) string {
	words := fmt.Sprintf("Reports named %s: %d written, %d deleted, %d unchanged", p.name, total.written, total.deleted, total.unchanged)
	if total.kept > 0 {
		words += fmt.Sprintf("; earlier results that stay, as this run did not check them: %d", total.kept)
	}
	return words
}
