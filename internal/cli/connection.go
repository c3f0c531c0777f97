package cli

import (
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// requestFlags choose a cluster for a command that makes any number of requests.
type requestFlags struct {
	kube.Flags
	timeout time.Duration
}

func (f *requestFlags) register(command *cobra.Command) {
	f.Register(command.Flags())
	command.Flags().DurationVar(&f.timeout, "request-timeout", time.Minute, "how long to wait for each reply of the API server; 0 is for ever")
}

func (f *requestFlags) config() (*rest.Config, error) {
	config, err := f.Config()
	if err != nil {
		return nil, err
	}
	config.Timeout = f.timeout
	// The server would warn of each deprecated version that is listed.
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

// connectionFlags choose a cluster and a namespace for report.
type connectionFlags struct {
	requestFlags
	namespace     string
	allNamespaces bool
}

func (f *connectionFlags) register(command *cobra.Command) {
	f.requestFlags.register(command)
	flags := command.Flags()
	flags.StringVarP(&f.namespace, "namespace", "n", "", "only objects in this namespace")
	flags.BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "objects in all namespaces and in none (the default)")
}

func (f *connectionFlags) chosenNamespace() string {
	if f.allNamespaces {
		return ""
	}
	return f.namespace
}
