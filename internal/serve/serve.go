// Package serve runs the provider with what it needs from files and from a cluster.
package serve

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
)

// Options are the flags of fieldgate serve, whose help describes them.
type Options struct {
	Listen, HealthListen string

	TLSCert, TLSKey string
	TLSSecret       string
	TLSNames        []string
	Provider        string
	CAOverlap       time.Duration

	ClientCA                         string
	ClientNames                      []string
	InsecureSkipClientVerification   bool
	GatekeeperWebhook, StatusWebhook string

	Set *validators.Set
	world.Paths
	WatchCRDs           bool
	WatchLandscape      bool
	KnativeNamespace    string
	CandidatesNamespace string
	AuditConstraint     string

	// Cluster is nil if none is to be contacted.
	Cluster *rest.Config
	// Limits has no Ready and no Logger.
	Limits provider.Options
	Logger *slog.Logger
}

// server is one run of the provider.
type server struct {
	Options
	// client is nil without a cluster.
	client  dynamic.Interface
	watches []*cluster.Watch
	loaded  *loadedCandidates
}

// Run serves until the context ends, then drains.
func Run(ctx context.Context, options Options) error {
	s := &server{Options: options}
	if err := s.checkTLSFlags(); err != nil {
		return err
	}
	if s.Cluster != nil {
		var err error
		if s.Cluster, err = kube.Impatient(s.Cluster); err != nil {
			return err
		}
		if s.client, err = dynamic.NewForConfig(s.Cluster); err != nil {
			return err
		}
	}
	// The watches outlast the signal, as requests are still answered while draining.
	upkeep, endUpkeep := context.WithCancel(context.WithoutCancel(ctx))
	defer endUpkeep()

	related := world.New(s.Set)
	if err := s.followWorld(upkeep, related); err != nil {
		return err
	}
	s.Limits.Ready, s.Limits.Logger = s.ready, s.Logger
	answerer, err := provider.New(related.Set(), s.Limits)
	if err != nil {
		return err
	}
	listeners, err := s.listen()
	if err != nil {
		return err
	}
	settings, err := s.followCertificates(upkeep)
	if err != nil {
		listeners.Provider.Close()
		listeners.Health.Close()
		return err
	}
	return answerer.Serve(ctx, listeners, settings)
}

func (s *server) listen() (provider.Listeners, error) {
	main, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return provider.Listeners{}, fmt.Errorf("--listen: %w", err)
	}
	health, err := net.Listen("tcp", s.HealthListen)
	if err != nil {
		main.Close()
		return provider.Listeners{}, fmt.Errorf("--health-listen: %w", err)
	}
	s.Logger.Info("serving probes and metrics", "address", health.Addr().String())
	return provider.Listeners{Provider: main, Health: health}, nil
}
