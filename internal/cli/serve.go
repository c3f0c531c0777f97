package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/candidates"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/serve"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators/knative"
)

func newServeCommand(version string) *cobra.Command {
	var options serve.Options
	var kubeconfig, logLevel string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Answer Gatekeeper as an external data provider",
		Long: `Answer Gatekeeper's POST /validate over mutual TLS, and /healthz, /readyz and
/metrics over plain HTTP. Logs are JSON, on standard error. SIGTERM drains.

Given certificate files, serve needs no cluster. It contacts one only in a pod or
with --kubeconfig, and then follows its CRDs and Knative's ConfigMaps. Candidate CRDs are
reloaded when their files change, and count for constraints with crds: candidate.`,
		Example: `  fieldgate serve --tls-cert tls.crt --tls-key tls.key --client-ca gatekeeper.crt --crds crds/`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			var level slog.Level
			if level.UnmarshalText([]byte(logLevel)) != nil {
				return fmt.Errorf("unknown --log-level %q; use debug, info, warn or error", logLevel)
			}
			options.Logger = slog.New(slog.NewJSONHandler(command.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
			klog.SetSlogLogger(options.Logger)
			if options.Cluster, err = clusterToServe(kubeconfig, options.Logger); err != nil {
				return err
			}
			if options.Set, err = newSet(command.Context(), nil); err != nil {
				return err
			}
			options.Logger.Info("starting", "version", version, "cluster", options.Cluster != nil)
			collectGarbageByHeapSize(command.Context())
			return serve.Run(command.Context(), options)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Listen, "listen", ":8443", "`address` of /validate")
	flags.StringVar(&options.HealthListen, "health-listen", ":8080", "`address` of /healthz, /readyz and /metrics")
	flags.StringVar(&kubeconfig, "kubeconfig", "", "`file` that names the cluster; a pod needs none")

	flags.StringVar(&options.TLSCert, "tls-cert", "", "PEM `file` of the server certificate, reloaded when it changes")
	flags.StringVar(&options.TLSKey, "tls-key", "", "PEM `file` of its key")
	flags.StringVar(&options.TLSSecret, "tls-secret", "", "make and rotate the server certificate in the Secret `namespace/name` instead")
	flags.StringArrayVar(&options.TLSNames, "tls-name", nil, "DNS `name` for that certificate (repeatable)")
	flags.StringVar(&options.Provider, "provider", "", "keep the caBundle of the Provider with this `name` current; with --tls-cert the CA is ca.crt beside it, or else the end of its chain")
	flags.DurationVar(&options.CAOverlap, "ca-overlap", 10*time.Minute, "how long a replaced CA, fieldgate's or Gatekeeper's, is still trusted")

	flags.StringVar(&options.ClientCA, "client-ca", "", "PEM `file` of the CAs of client certificates, reloaded when it changes")
	flags.StringVar(&options.GatekeeperWebhook, "gatekeeper-webhook", kube.GatekeeperWebhook, "without --client-ca, trust the caBundle of the ValidatingWebhookConfiguration with this `name`")
	flags.StringArrayVar(&options.ClientNames, "client-name", nil, "accept only client certificates with this `name` (repeatable); without --client-ca the default is "+kube.GatekeeperClientName)
	flags.BoolVar(&options.InsecureSkipClientVerification, "insecure-skip-client-verification", false, "let anyone call, with no client certificate")
	flags.StringVar(&options.StatusWebhook, "status-webhook", "", "keep Gatekeeper's CA in the ValidatingWebhookConfiguration with this `name`")

	options.Register(flags)
	flags.StringVar(&options.CandidatesNamespace, candidates.Flag, "", "follow the CRDs that fieldgate candidates load stores in this `namespace`")
	flags.BoolVar(&options.WatchCRDs, "watch-crds", true, "follow the cluster's CRDs")
	flags.StringVar(&options.AuditConstraint, "audit-constraint", "", "keep the kinds of those CRDs in the FieldgateCustomResource with this `name`, while it has the annotation "+constraints.FollowsCRDs+"=true")
	flags.BoolVar(&options.WatchLandscape, "watch-landscape", false, "follow Gardener's CloudProfiles, NamespacedCloudProfiles, Seeds and Projects")
	flags.StringVar(&options.KnativeNamespace, "knative-namespace", knative.Namespace, "follow Knative Serving's ConfigMaps in this `namespace`; empty for none")

	flags.DurationVar(&options.Limits.Deadline, "deadline", provider.DefaultDeadline, "longest time to answer a request; keep it under the Provider's timeout")
	flags.IntVar(&options.Limits.MaxConcurrent, "max-concurrent", 0, "ordinary admission reviews that run at once (default two for each CPU)")
	flags.DurationVar(&options.Limits.DrainDelay, "drain-delay", 250*time.Millisecond, "how long to go on accepting connections after SIGTERM")
	flags.StringVar(&logLevel, "log-level", "info", "lowest `level` to log: debug, info, warn or error")
	return command
}

// clusterToServe never falls back on $KUBECONFIG or ~/.kube/config.
func clusterToServe(kubeconfig string, logger *slog.Logger) (*rest.Config, error) {
	if kubeconfig != "" {
		return (&kube.Flags{Kubeconfig: kubeconfig}).Config()
	}
	config, err := kube.InPod()
	if err != nil && !errors.Is(err, rest.ErrNotInCluster) {
		logger.Warn("running without the cluster: the pod has no ServiceAccount token", "error", err)
	}
	return config, nil
}
