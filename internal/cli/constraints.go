package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
)

func newConstraintsCommand() *cobra.Command {
	var cluster installationFlags
	command := &cobra.Command{
		Use:   "constraints",
		Short: "Apply or remove fieldgate's constraints, as the chart's Jobs do",
		// Without these, cobra would answer a misspelt subcommand with help and status 0.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	// Helm waits five minutes for a hook.
	cluster.register(command, 4*time.Minute)
	command.AddCommand(&cobra.Command{
		Use:   "apply PATH...",
		Short: "Apply the constraints in files, and prune those that an earlier run applied",
		Long: `Delete the constraints that an earlier run applied and the files no longer hold.
Then wait until the Provider has a caBundle and Gatekeeper has made the templates'
CRDs, apply the files' constraints, and wait until Gatekeeper has loaded them.
If the chart's probe is among them, add no other until it has got a verdict.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			wanted, err := constraints.Read(paths)
			if err != nil {
				return err
			}
			return cluster.connected(command.Context(), func(ctx context.Context, config *rest.Config, client dynamic.Interface) error {
				probe := func(ctx context.Context) error { return constraints.Probe(ctx, config) }
				return constraints.Installer{Client: client, Probe: probe, Progress: command.OutOrStdout()}.Apply(ctx, wanted)
			})
		},
	}, &cobra.Command{
		Use:   "remove",
		Short: "Delete every constraint of fieldgate's templates, whoever made it",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return cluster.connected(command.Context(), func(ctx context.Context, _ *rest.Config, client dynamic.Interface) error {
				return constraints.Installer{Client: client, Progress: command.OutOrStdout()}.Remove(ctx)
			})
		},
	})
	return command
}
