package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators/knative"
)

func newExportCommand() *cobra.Command {
	var connection requestFlags
	var filling cluster.Filling
	command := &cobra.Command{
		Use:   "export",
		Short: "Print the objects that a cluster's others are judged by, for --with",
		Long: `Print a cluster's related objects, such as its CRDs and Knative's settings, one to a line as
JSON. With them, check judges files as that cluster would, without access to it.

Each is cut down to what a validator reads, so the output is not for kubectl apply. It has
no descriptions, annotations or webhook addresses, and Secrets are never read.

Exit status: 0 all was printed, 2 misuse or something could not be read.`,
		Example: `  fieldgate export --context production > production.jsonl
  fieldgate check deploy/ --with production.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			set, err := newSet(command.Context(), nil)
			if err != nil {
				return err
			}
			if names := validatorNames(set); filling.Validator != "" && !slices.Contains(names, filling.Validator) {
				return fmt.Errorf("unknown validator %q; %s", filling.Validator, suggest.Choice(filling.Validator, names))
			}
			config, err := connection.config()
			if err != nil {
				return err
			}
			client, err := cluster.Connect(config)
			if err != nil {
				return err
			}
			count, err := client.Export(command.Context(), command.OutOrStdout(), set, filling)
			if err == nil && count == 0 {
				command.PrintErrln("fieldgate: warning: the cluster has no object that others are judged by")
			}
			return err
		},
	}
	connection.register(command)
	command.Flags().StringVar(&filling.Validator, "validator", "", "only what this validator needs")
	command.Flags().StringVar(&filling.KnativeNamespace, "knative-namespace", knative.Namespace, "namespace of Knative Serving's ConfigMaps")
	return command
}
