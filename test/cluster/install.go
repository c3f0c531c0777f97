package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"
)

// Namespace is where fieldgate is installed.
const Namespace = "fieldgate-system"

// Installation stands in for what a cluster does with fieldgate's manifests: it
// runs the commands of the Deployment and the Jobs under their ServiceAccounts,
// mounts their volumes, and spreads connections over the ready replicas.
type Installation struct {
	// URL leads to the replicas, as the Service would.
	URL string

	cluster *Cluster
	// rolledOut is the UID and generation of the Deployment that the replicas run.
	rolledOut string
	mounts    []mount

	mutex    sync.Mutex
	replicas []*Server
}

const restrictedNamespace = `
apiVersion: v1
kind: Namespace
metadata:
  name: fieldgate-system
  labels: {pod-security.kubernetes.io/enforce: restricted}
`

// Install runs helm install on the chart, with values in YAML.
func (c *Cluster) Install(ctx context.Context, values string) (*Installation, error) {
	i, err := c.NewInstallation(ctx)
	if err != nil {
		return nil, err
	}
	return i, i.Upgrade(ctx, values)
}

// NewInstallation prepares the namespace and the URL, and installs nothing.
func (c *Cluster) NewInstallation(ctx context.Context) (*Installation, error) {
	listener, err := net.Listen("tcp", FreeAddress())
	if err != nil {
		return nil, err
	}
	c.onStop(func() { _ = listener.Close() })
	i := &Installation{cluster: c, URL: "https://localhost:" + portOf(listener.Addr().String()) + "/validate"}
	go i.balance(listener)
	return i, c.ApplyYAML(ctx, restrictedNamespace)
}

// Upgrade runs helm upgrade --install with values in YAML.
func (i *Installation) Upgrade(ctx context.Context, values string) error {
	return i.helm(ctx, values, "upgrade", "--install", "fieldgate", Path("manifests", "chart"), "--reset-values", "--values=-",
		"--set=provider.url="+i.URL, "--set=gatekeeper.service.port="+i.cluster.Gatekeeper.Port)
}

// Uninstall runs helm uninstall.
func (i *Installation) Uninstall(ctx context.Context) error {
	return i.helm(ctx, "", "uninstall", "fieldgate")
}

func (i *Installation) helm(ctx context.Context, stdin string, args ...string) error {
	helm, err := Tool("helm")
	if err != nil {
		return err
	}
	return i.During(ctx, func(ctx context.Context) error {
		command := i.cluster.Command(ctx, helm, append(args, "--namespace="+Namespace, "--kubeconfig="+i.cluster.Kubeconfig)...)
		command.Stdin = strings.NewReader(stdin)
		if printed, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("helm %s: %w: %s", args[0], err, printed)
		}
		return nil
	})
}

// During runs the Deployment and Jobs that a change brings, and then waits until
// the replicas are ready.
func (i *Installation) During(ctx context.Context, change func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- change(ctx) }()
	for changing := true; changing; {
		select {
		case err := <-done:
			if err != nil {
				return err
			}
			changing = false
		case <-time.After(300 * time.Millisecond):
		}
		if err := i.runWorkloads(ctx); err != nil {
			return err
		}
	}
	return i.WaitReady(ctx)
}

// Replicas are the processes of the Deployment.
func (i *Installation) Replicas() []*Server {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.replicas
}

// WaitReady waits for every replica.
func (i *Installation) WaitReady(ctx context.Context) error {
	for _, replica := range i.Replicas() {
		if err := replica.WaitReady(ctx, replica.Ready); err != nil {
			return err
		}
	}
	return nil
}

// Kill ends every replica at once.
func (i *Installation) Kill() {
	for _, replica := range i.Replicas() {
		replica.Kill()
	}
}

// Restart brings back the replicas after Kill.
func (i *Installation) Restart(ctx context.Context) error {
	var err error
	for _, replica := range i.Replicas() {
		err = errors.Join(err, replica.Restart())
	}
	return errors.Join(err, i.WaitReady(ctx))
}
