package serve

import (
	"context"
	"errors"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/reload"
	"github.com/fieldgate/fieldgate/internal/world"
)

// followWorld loads what the validators judge by, and keeps it current.
func (s *server) followWorld(ctx context.Context, w *world.World) error {
	if s.CandidatesNamespace != "" && s.Cluster == nil {
		return errors.New("--candidates-namespace needs a cluster")
	}
	if s.AuditConstraint != "" && (s.Cluster == nil || !s.WatchCRDs) {
		return errors.New("--audit-constraint needs a cluster, and --watch-crds")
	}
	if _, err := w.Load(world.Paths{With: s.With, CRDs: s.CRDs}); err != nil {
		return err
	}
	if err := s.followCandidates(ctx, w); err != nil {
		return err
	}
	s.followLoadedCandidates(ctx, w)
	for _, note := range w.Notes() {
		s.Logger.Warn(note)
	}
	if s.Cluster == nil {
		return nil
	}
	client, err := cluster.Connect(s.Cluster)
	if err != nil {
		return err
	}
	s.watches, err = client.Follow(ctx, w, cluster.Filling{KnativeNamespace: s.KnativeNamespace, WithoutCRDs: !s.WatchCRDs, WithoutLandscape: !s.WatchLandscape}, s.Logger)
	s.Limits.Collectors = append(s.Limits.Collectors, ages(s.watches)...)
	if err == nil && s.AuditConstraint != "" {
		s.keepAuditedKinds(ctx, w)
	}
	return err
}

func (s *server) keepAuditedKinds(ctx context.Context, w *world.World) {
	loop := kube.NewLoop("the kinds of "+s.AuditConstraint, s.Logger)
	constraints.KeepKinds(ctx, s.client, s.AuditConstraint, loop, func() ([]schema.GroupKind, error) {
		// A replica that has read only some CRDs would take the others out.
		if err := s.ready(); err != nil {
			return nil, kube.Pending(err.Error())
		}
		return slices.DeleteFunc(w.ClusterKinds(), func(kind schema.GroupKind) bool {
			return builtin.IsLeftAlone(kind.Group)
		}), nil
	})
}

// followCandidates keeps the last good ones after a change that cannot be read.
func (s *server) followCandidates(ctx context.Context, w *world.World) error {
	paths := slices.Concat(s.Candidate, s.CandidateCRDs)
	if len(paths) == 0 {
		return nil
	}
	candidates := reload.New(func() (int, error) {
		count, err := w.Load(world.Paths{Candidate: s.Candidate, CandidateCRDs: s.CandidateCRDs})
		if err == nil {
			s.Logger.Info("loaded the candidates", "count", count)
		}
		return count, err
	}, paths...)
	round := func(context.Context) error {
		_, err := candidates.Current()
		return err
	}
	if err := round(ctx); err != nil {
		return err
	}
	go kube.NewLoop("the candidates", s.Logger).Run(ctx, round)
	return nil
}

// ages has one gauge for each kind, however many validators need it.
func ages(watches []*cluster.Watch) []prometheus.Collector {
	byKind := map[string][]*cluster.Watch{}
	for _, watch := range watches {
		byKind[watch.Kind()] = append(byKind[watch.Kind()], watch)
	}
	var gauges []prometheus.Collector
	for kind, watches := range byKind {
		gauges = append(gauges, prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "fieldgate_related_objects_age_seconds", ConstLabels: prometheus.Labels{"kind": kind},
			Help: "Time since the objects that others are judged by were last known to equal the cluster's, by kind.",
		}, func() (seconds float64) {
			for _, watch := range watches {
				seconds = max(seconds, watch.Age().Seconds())
			}
			return seconds
		}))
	}
	return gauges
}

// ready says why a verdict could not be right yet.
func (s *server) ready() error {
	for _, watch := range s.watches {
		if err := watch.Synced(); err != nil {
			return err
		}
	}
	return s.loaded.ready()
}
