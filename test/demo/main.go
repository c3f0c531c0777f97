// Command demo runs the test cluster with fieldgate installed and the examples
// loaded, until it is interrupted.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/fieldgate/fieldgate/test/cluster"
)

const values = `
validators:
  customresource:
    groups: [messaging.example.com]
`

const tour = `
The cluster is running. In another terminal, in this folder:

  export KUBECONFIG=%s PATH=%s:$PATH

  fieldgate doctor          # is the installation sound?
  kubectl get constraints   # how much has Gatekeeper's audit found?
  fieldgate report          # what exactly?

  # The namespace shop has opted in with deny:
  kubectl create --dry-run=server -f examples/knative/invalid.yaml
  # With warn, the same objects only draw warnings:
  kubectl label namespace shop fieldgate.dev/enforce=warn --overwrite
  kubectl replace --force -f examples/knative/invalid.yaml

  # Change a value. --reuse-values keeps the addresses that this cluster needs.
  helm upgrade fieldgate manifests/chart -n fieldgate-system --reuse-values --set parameters.profile=strict

Only fieldgate's own Pods run, as processes. Logs are in %s. Ctrl-C ends it all.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	fmt.Println("Building fieldgate, and starting etcd, kube-apiserver and Gatekeeper.")
	binary, err := cluster.Fieldgate()
	if err != nil {
		return err
	}
	c, err := cluster.Start(ctx, cluster.Options{Gatekeeper: true, GatekeeperValues: "auditInterval: 10"})
	if err != nil {
		return err
	}
	defer c.Stop()

	fmt.Println("Storing the examples, and installing the chart.")
	if err := storeExamples(ctx, c); err != nil {
		return err
	}
	release, err := c.Install(ctx, values)
	if err != nil {
		return err
	}
	if err := c.ApplyFiles(ctx, cluster.Path("examples", "namespaces.yaml")); err != nil {
		return err
	}
	programs, err := linkPrograms(c.Dir, binary)
	if err != nil {
		return err
	}
	fmt.Printf(tour, c.Kubeconfig, programs, c.Dir)
	release.Run(ctx, func(err error) { fmt.Fprintln(os.Stderr, "demo:", err) })
	return nil
}

// linkPrograms returns a folder for PATH, with fieldgate and helm.
func linkPrograms(parent, fieldgate string) (string, error) {
	helm, err := cluster.Tool("helm")
	dir := filepath.Join(parent, "bin")
	return dir, errors.Join(err, os.Mkdir(dir, 0o700), os.Symlink(fieldgate, filepath.Join(dir, "fieldgate")), os.Symlink(helm, filepath.Join(dir, "helm")))
}

// storeExamples stores the objects under CRDs that take anything, and only then
// applies the real ones. That is how invalid objects come to be in a cluster.
func storeExamples(ctx context.Context, c *cluster.Cluster) error {
	examples, err := cluster.ParseFiles(cluster.Path("examples", "*", "*.yaml"))
	if err != nil {
		return err
	}
	var crds []*cluster.Object
	var stored, refused int
	for _, object := range examples {
		if object.GetKind() == "CustomResourceDefinition" {
			crds = append(crds, object)
		}
		if object.GetNamespace() == "" {
			continue
		}
		if err := prepare(ctx, c, object); err != nil {
			return err
		}
		object.SetResourceVersion("")
		if c.Create(ctx, object).Err == nil {
			stored++
		} else {
			refused++
		}
	}
	fmt.Printf("Stored %d objects. The API server refused %d others, or had one of that name.\n", stored, refused)
	return c.Apply(ctx, crds...)
}

// prepare makes the object's namespace, and a CRD if its kind is not served.
func prepare(ctx context.Context, c *cluster.Cluster, object *cluster.Object) error {
	if _, err := c.Resource(object); err != nil {
		crd := cluster.LooseCRD(object.GetAPIVersion(), object.GetKind(), strings.ToLower(object.GetKind())+"s")
		if err := c.ApplyYAML(ctx, crd); err != nil {
			return err
		}
	}
	return c.Apply(ctx, cluster.Ref("v1", "Namespace", "", object.GetNamespace()))
}
