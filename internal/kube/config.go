package kube

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // A kubeconfig may sign in with OIDC.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Flags are kubectl's, for the cluster and the user.
type Flags struct {
	Kubeconfig string
	clientcmd.ConfigOverrides
}

// Register leaves --namespace and --request-timeout to each command, and out the
// password, which no API server takes any more.
func (f *Flags) Register(flags *pflag.FlagSet) {
	flags.StringVar(&f.Kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "`file` that names the cluster (default: as for kubectl)")
	names, none := clientcmd.RecommendedConfigOverrideFlags(""), clientcmd.FlagInfo{}
	names.ContextOverrideFlags.Namespace, names.Timeout = none, none
	names.AuthOverrideFlags.Username, names.AuthOverrideFlags.Password = none, none
	clientcmd.BindOverrideFlags(&f.ConfigOverrides, flags, names)
}

// Config finds a cluster as kubectl does: in the file given, else in $KUBECONFIG
// or ~/.kube/config, else around the pod.
func (f *Flags) Config() (*rest.Config, error) {
	config, err := f.loader().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured: give --kubeconfig a file that names one")
	}
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	// In a pod, client-go would drop --as without a word.
	if as := f.AuthInfo; as.Impersonate != "" && config.Impersonate.UserName == "" {
		config.Impersonate = rest.ImpersonationConfig{UserName: as.Impersonate, UID: as.ImpersonateUID, Groups: as.ImpersonateGroups}
	}
	return unthrottled(config), nil
}

func (f *Flags) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.Kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &f.ConfigOverrides)
}

// Name is the context and the server's host, as in "production at api.example.com".
// It is empty if Config fails.
func (f *Flags) Name() string {
	config, err := f.Config()
	if err != nil {
		return ""
	}
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return ""
	}
	// In a pod there is no kubeconfig, and so no context.
	kubeconfig, _ := f.loader().RawConfig()
	return strings.TrimSpace(cmp.Or(f.CurrentContext, kubeconfig.CurrentContext) + " at " + server.Host)
}

// InPod returns the cluster that the process runs in, or rest.ErrNotInCluster.
func InPod() (*rest.Config, error) {
	config, err := rest.InClusterConfig()
	if err != nil {
		return nil, err
	}
	return unthrottled(config), nil
}

// unthrottled leaves fairness to the API server: at the client's default of five
// requests a second, reading a thousand CRDs would take minutes.
func unthrottled(config *rest.Config) *rest.Config {
	config.QPS = -1
	return config
}
