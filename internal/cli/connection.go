package cli

import (
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// connectionFlags choose a cluster and a namespace for audit and report.
type connectionFlags struct {
	kubeconfig, context, namespace string
	allNamespaces                  bool
	timeout                        time.Duration
}

func (f *connectionFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "`file` that names the cluster (default: as for kubectl)")
	flags.StringVar(&f.context, "context", "", "`name` of the kubeconfig context (default: the current one)")
	flags.DurationVar(&f.timeout, "request-timeout", time.Minute, "how long to wait for each reply of the API server; 0 is for ever")
	flags.StringVarP(&f.namespace, "namespace", "n", "", "only objects in this namespace")
	flags.BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "objects in all namespaces and in none (the default)")
}

func (f *connectionFlags) chosenNamespace() string {
	if f.allNamespaces {
		return ""
	}
	return f.namespace
}

func (f *connectionFlags) config() (*rest.Config, error) {
	config, err := kube.Config(f.kubeconfig, f.context)
	if err != nil {
		return nil, err
	}
	config.Timeout = f.timeout
	// The server would warn of each deprecated version that is listed.
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}
