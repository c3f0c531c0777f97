package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// installationFlags choose a cluster for doctor and constraints.
type installationFlags struct {
	kube.Flags
	timeout time.Duration
}

func (f *installationFlags) register(command *cobra.Command, timeout time.Duration) {
	flags := command.PersistentFlags()
	f.Register(flags)
	flags.DurationVar(&f.timeout, "timeout", timeout, "when to give up")
}

// connected does work against the cluster, within the timeout.
func (f *installationFlags) connected(ctx context.Context, work func(context.Context, *rest.Config, dynamic.Interface) error) error {
	config, err := f.Config()
	if err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	return work(ctx, config, client)
}
