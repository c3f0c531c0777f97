package serve

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/candidates"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/world"
)

// loadedCandidates follows what fieldgate candidates load has stored. It keeps the last
// good set while a new one cannot be read.
type loadedCandidates struct {
	*server
	world *world.World
	index *kube.Followed[corev1.ConfigMap]
	// digest is that of the set in use, and empty for none. It is nil until the first attempt to read one.
	digest atomic.Pointer[string]
}

func (s *server) followLoadedCandidates(ctx context.Context, w *world.World) {
	s.loaded = &loadedCandidates{server: s, world: w}
	s.Limits.Collectors = append(s.Limits.Collectors, s.loaded)
	if s.client == nil || s.CandidatesNamespace == "" {
		s.loaded.digest.Store(new(""))
		return
	}
	loop := kube.NewLoop("the loaded candidates", s.Logger)
	s.loaded.index = kube.Follow[corev1.ConfigMap](ctx, s.client, kube.ConfigMaps, cache.NewObjectName(s.CandidatesNamespace, candidates.IndexName), loop)
	go loop.Run(ctx, s.loaded.catchUp)
}

func (l *loadedCandidates) catchUp(ctx context.Context) error {
	configMap, err := l.index.Get()
	if err != nil {
		return err
	}
	// A damaged set must not keep a pod from judging by the installed CRDs.
	defer l.digest.CompareAndSwap(nil, new(""))
	index, err := candidates.IndexIn(configMap)
	if err != nil {
		return err
	}
	if index == nil {
		index = &candidates.Index{}
	}
	if index.Digest == l.inUse() {
		return nil
	}
	var crds []json.RawMessage
	if index.Digest != "" {
		if crds, err = candidates.In(l.client, l.CandidatesNamespace).Read(ctx, *index); err != nil {
			return err
		}
	}
	documents := make([]*input.Document, len(crds))
	for i, crd := range crds {
		documents[i] = cluster.Object{JSON: crd}.Document(cluster.CRDs)
	}
	if err := l.world.Deliver(documents); err != nil {
		return err
	}
	l.digest.Store(&index.Digest)
	l.Logger.Info("loaded the candidates", "count", len(crds), "digest", index.Digest)
	return nil
}

func (l *loadedCandidates) inUse() string {
	if digest := l.digest.Load(); digest != nil {
		return *digest
	}
	return ""
}

// ready fails until the first set has been tried, so that a new pod denies no write for want of it.
func (l *loadedCandidates) ready() error {
	if l.digest.Load() != nil {
		return nil
	}
	if _, err := l.index.Get(); err != nil {
		return err
	}
	return kube.Pending("still reading the loaded candidates")
}

var candidateCRDs = prometheus.NewDesc("fieldgate_candidate_crds",
	"Candidate CRDs in use, from files and from fieldgate candidates load, which prints the digest.", []string{"source", "digest"}, nil)

// Describe implements prometheus.Collector.
func (l *loadedCandidates) Describe(to chan<- *prometheus.Desc) { to <- candidateCRDs }

// Collect implements prometheus.Collector.
func (l *loadedCandidates) Collect(to chan<- prometheus.Metric) {
	inFiles, delivered := l.world.CountCandidates(input.CRDKind)
	to <- prometheus.MustNewConstMetric(candidateCRDs, prometheus.GaugeValue, float64(inFiles), "files", "")
	to <- prometheus.MustNewConstMetric(candidateCRDs, prometheus.GaugeValue, float64(delivered), "loaded", l.inUse())
}
