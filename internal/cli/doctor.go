package cli

import (
	"cmp"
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
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/doctor"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/text/printable"
)

func newDoctorCommand() *cobra.Command {
	var connection installationFlags
	var cluster doctor.Cluster
	var host kube.Flags
	var format string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether fieldgate works in a cluster, and how to mend it",
		Long: `Say whether the Provider, the templates and the constraints are loaded on every
Gatekeeper pod, whether the certificates are right, whether verdicts arrive at admission
and in audit, whether Gatekeeper fails open, which status writes are routed and who else
sees them, and which namespaces have opted in. Nothing is changed: the one write is a dry run.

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
				cluster.Probe = func(ctx context.Context) error { return constraints.Probe(ctx, config) }
				if cluster.Metadata, err = metadata.NewForConfig(config); err != nil {
					return err
				}
				if cluster.Host, err = hostClient(host, connection.Kubeconfig); err != nil {
					return err
				}
				return printDiagnosis(command.OutOrStdout(), format, doctor.Examine(ctx, cluster))
			})
		},
	}
	connection.register(command, time.Minute)
	flags := command.Flags()
	flags.StringVarP(&format, "output", "o", "text", "`format`: text, json")
	flags.StringVar(&cluster.GatekeeperWebhook, "gatekeeper-webhook", "", "`name` of Gatekeeper's ValidatingWebhookConfiguration (default: the one that fieldgate runs with)")
	flags.StringVar(&cluster.GatekeeperNamespace, "gatekeeper-namespace", "", "Gatekeeper's `namespace` (default: that of its webhook's Service)")
	flags.StringVar(&host.Kubeconfig, "host-kubeconfig", "", "`file` that names the cluster that runs Gatekeeper's and fieldgate's pods, if that is another")
	flags.StringVar(&host.CurrentContext, "host-context", "", "`context` of that cluster")
	return command
}

// hostClient is nil if no flag names a host.
func hostClient(host kube.Flags, usualKubeconfig string) (dynamic.Interface, error) {
	if host.Kubeconfig == "" && host.CurrentContext == "" {
		return nil, nil
	}
	host.Kubeconfig = cmp.Or(host.Kubeconfig, usualKubeconfig)
	config, err := host.Config()
	if err != nil {
		return nil, fmt.Errorf("the host cluster: %w", err)
	}
	return dynamic.NewForConfig(config)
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
