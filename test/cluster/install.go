package cluster

import (
	"context"
	"errors"
	"net"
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
	mounts    []*mount
	// jobFailure is that of the latest Job, with the end of its log.
	jobFailure error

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
	return i.UpgradeTo(ctx, Path("manifests", "chart"), values)
}

// UpgradeTo is Upgrade for the chart in any folder.
func (i *Installation) UpgradeTo(ctx context.Context, chart, values string) error {
	args := []string{"upgrade", "--install", "fieldgate", chart, "--reset-values", "--values=-", "--set=provider.url=" + i.URL}
	if g := i.cluster.Gatekeeper; g != nil {
		args = append(args, "--set=gatekeeper.service.port="+g.Port)
	}
	return i.Helm(ctx, values, args...)
}

// Uninstall runs helm uninstall.
func (i *Installation) Uninstall(ctx context.Context) error {
	return i.Helm(ctx, "", "uninstall", "fieldgate")
}

// Helm runs helm in fieldgate's namespace, and the workloads that it brings.
func (i *Installation) Helm(ctx context.Context, stdin string, args ...string) error {
	return i.During(ctx, func(ctx context.Context) error {
		_, err := i.cluster.Helm(ctx, stdin, append(args, "--namespace="+Namespace)...)
		return err
	})
}

// During runs the Deployment and Jobs that a change brings, and then waits until
// the replicas are ready and Gatekeeper has loaded the constraints.
func (i *Installation) During(ctx context.Context, change func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	i.jobFailure = nil
	done := make(chan error, 1)
	go func() { done <- change(ctx) }()
	for changing := true; changing; {
		select {
		case err := <-done:
			if err != nil {
				return errors.Join(err, i.jobFailure)
			}
			changing = false
		case <-time.After(workloadPeriod):
		}
		if err := i.runWorkloads(ctx); err != nil {
			return err
		}
	}
	if i.jobFailure != nil {
		return i.jobFailure
	}
	if err := i.WaitReady(ctx); err != nil {
		return err
	}
	return i.cluster.waitConstraintsLoaded(ctx)
}

const workloadPeriod = 300 * time.Millisecond

// Run runs the workloads that others bring, until the context ends.
func (i *Installation) Run(ctx context.Context, failed func(error)) {
	for ; ctx.Err() == nil; time.Sleep(workloadPeriod) {
		i.jobFailure = nil
		err := i.runWorkloads(ctx)
		if err = errors.Join(err, i.jobFailure, i.SyncVolumes(ctx)); err != nil && ctx.Err() == nil {
			failed(err)
		}
	}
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
