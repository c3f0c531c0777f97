package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/doctor"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/text/printable"
)

func newDoctorCommand() *cobra.Command {
	var connection installationFlags
	var cluster doctor.Cluster
	var format string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether fieldgate works in a cluster, and how to mend it",
		Long: `Say whether the Provider, the templates and the constraints are loaded on every
Gatekeeper pod, whether the caBundle is right, whether Gatekeeper fails open, which
status writes are routed and who else sees them, and which namespaces have opted in.
Nothing is changed.

Exit status: 0 no fault (there may be warnings), 1 a fault, 2 no fault was found but
something could not be checked.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if format != "text" && format != "json" {
				return fmt.Errorf("unknown output format %q; use text or json", format)
			}
			return connection.connected(command.Context(), func(ctx context.Context, config *rest.Config, client dynamic.Interface) error {
				discoverer, err := discovery.NewDiscoveryClientForConfig(config)
				if err != nil {
					return err
				}
				// One error says more than the same one from every check.
				if err := discoverer.RESTClient().Get().AbsPath("/version").Do(ctx).Error(); err != nil {
					return fmt.Errorf("cannot reach the cluster: %w", err)
				}
				cluster.Client, cluster.Mapper = client, restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(discoverer))
				return printDiagnosis(command.OutOrStdout(), format, doctor.Examine(ctx, cluster))
			})
		},
	}
	connection.register(command, time.Minute)
	flags := command.Flags()
	flags.StringVarP(&format, "output", "o", "text", "`format`: text, json")
	flags.StringVar(&cluster.GatekeeperWebhook, "gatekeeper-webhook", kube.GatekeeperWebhook, "`name` of Gatekeeper's ValidatingWebhookConfiguration")
	flags.StringVar(&cluster.GatekeeperNamespace, "gatekeeper-namespace", "", "Gatekeeper's `namespace` (default: that of its webhook's Service)")
	return command
}

// printDiagnosis returns the exit status that the findings call for.
func printDiagnosis(out io.Writer, format string, findings []doctor.Finding) error {
	var text strings.Builder
	if format == "json" {
		encoder := json.NewEncoder(&text)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(map[string][]doctor.Finding{"findings": findings}); err != nil {
			return err
		}
	} else {
		for _, finding := range findings {
			fmt.Fprintf(&text, "%-10s%-15s%s\n", finding.Status, finding.Check, printable.Line(finding.Message, maxErrorLineBytes))
			if finding.Fix != "" {
				fmt.Fprintf(&text, "%25sfix: %s\n", "", printable.Line(finding.Fix, maxErrorLineBytes))
			}
		}
	}
	has := func(status doctor.Status) bool {
		return slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == status })
	}
	switch _, err := io.WriteString(out, text.String()); {
	case err != nil:
		return err
	case has(doctor.Fault):
		return exitInvalid
	case has(doctor.Unchecked):
		return exitTrouble
	}
	return nil
}
