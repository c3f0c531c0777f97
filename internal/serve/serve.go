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

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators/customresource"
	"github.com/fieldgate/fieldgate/validators/knative"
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

	CRDs, CandidateCRDs []string
	WatchCRDs           bool
	KnativeNamespace    string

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
	client dynamic.Interface
	// awaited must all return nil before a verdict can be right.
	awaited []func() error
}

// Run serves until the context ends, then drains.
func Run(ctx context.Context, options Options) error {
	s := &server{Options: options}
	if err := s.checkTLSFlags(); err != nil {
		return err
	}
	if s.Cluster != nil {
		var err error
		if s.client, err = dynamic.NewForConfig(s.Cluster); err != nil {
			return err
		}
	}
	// The watches outlast the signal, as requests are still answered while draining.
	upkeep, endUpkeep := context.WithCancel(context.WithoutCancel(ctx))
	defer endUpkeep()

	world, err := s.followWorld(upkeep)
	if err != nil {
		return err
	}
	set, err := builtin.NewSet(world)
	if err != nil {
		return err
	}
	s.Limits.Ready, s.Limits.Logger = s.ready, s.Logger
	answerer, err := provider.New(set, s.Limits)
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

// followWorld returns what the validators judge against, and keeps it current.
func (s *server) followWorld(ctx context.Context) (builtin.Options, error) {
	world := builtin.Options{CRDs: customresource.NewCatalog(), Knative: knative.NewSettings()}
	fromFiles, err := loadCRDs(world.CRDs, s.CRDs)
	if err != nil {
		return world, fmt.Errorf("--crds: %w", err)
	}
	if len(s.CandidateCRDs) > 0 {
		world.CandidateCRDs = customresource.NewCatalog()
		if err := followCRDFiles(ctx, world.CandidateCRDs, s.CandidateCRDs, s.Logger); err != nil {
			return world, fmt.Errorf("--candidate-crds: %w", err)
		}
	}
	if s.Cluster == nil {
		return world, nil
	}
	if s.WatchCRDs {
		synced, err := followClusterCRDs(ctx, s.Cluster, world.CRDs, fromFiles, s.Logger)
		if err != nil {
			return world, err
		}
		s.awaited = append(s.awaited, synced)
	}
	if s.KnativeNamespace != "" {
		for _, name := range knative.ConfigMaps() {
			s.awaited = append(s.awaited, s.followKnative(ctx, world.Knative, name))
		}
	}
	return world, nil
}

func (s *server) ready() error {
	for _, awaited := range s.awaited {
		if err := awaited(); err != nil {
			return err
		}
	}
	return nil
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
