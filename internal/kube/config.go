package kube

import (
	"errors"
	"fmt"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Config finds a cluster as kubectl does: in the file given, else in $KUBECONFIG
// or ~/.kube/config, else around the pod. An empty context means the current one.
func Config(kubeconfig, context string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	overrides := &clientcmd.ConfigOverrides{CurrentContext: context}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured: give --kubeconfig a file that names one")
	}
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	return unthrottled(config), nil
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
