package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/candidates"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/world"
)

type candidatesCommand struct {
	cluster   installationFlags
	namespace string
	force     bool
}

func newCandidatesCommand() *cobra.Command {
	c := &candidatesCommand{}
	command := &cobra.Command{
		Use:   "candidates",
		Short: "Load candidate CRDs into a running installation, or remove them",
		// Without these, cobra would answer a misspelt subcommand with help and status 0.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	c.cluster.register(command, 5*time.Minute)
	command.PersistentFlags().StringVarP(&c.namespace, "namespace", "n", "fieldgate-system", "`namespace` of the installation")
	load := &cobra.Command{
		Use:   "load PATH...",
		Short: "Replace the candidate CRDs with those in files, folders or standard input",
		Long: `Replace the candidate CRDs with those in files, folders or standard input. Running pods
take them in within seconds, for the constraints that have the parameter crds: candidate.

Each is first judged as an update of the installed CRD.

Exit status: 0 loaded, 1 the API server would refuse one, so none was loaded, 2 misuse or a failure.`,
		Example: `  fieldgate candidates load new-crds/`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			return c.cluster.connected(command.Context(), func(ctx context.Context, config *rest.Config, client dynamic.Interface) error {
				return c.load(ctx, command, paths, config, client)
			})
		},
	}
	load.Flags().BoolVar(&c.force, "force", false, "load them even if the API server would refuse one")
	command.AddCommand(load, &cobra.Command{
		Use:   "remove",
		Short: "Remove the loaded candidate CRDs",
		Long: `Remove the loaded candidate CRDs. Take the parameter crds: candidate off the constraints
first: without candidates they get no verdict, which denies writes where they are enforced.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.cluster.connected(command.Context(), func(ctx context.Context, _ *rest.Config, client dynamic.Interface) error {
				return c.remove(ctx, command, client)
			})
		},
	})
	return command
}

func (c *candidatesCommand) load(ctx context.Context, command *cobra.Command, paths []string, config *rest.Config, client dynamic.Interface) error {
	deployments, err := kube.List[appsv1.Deployment](ctx, client.Resource(kube.Deployments).Namespace(c.namespace), kube.ProviderSelector)
	// A cluster that serves no Deployments is judged from another.
	isRemote := apierrors.IsNotFound(err)
	if err != nil && !isRemote {
		return err
	}
	if !isRemote && !slices.ContainsFunc(deployments, candidates.AreFollowedBy) {
		return fmt.Errorf("no fieldgate Deployment in the namespace %s runs with --%s=%[1]s; name its namespace with -n, or upgrade the release", c.namespace, candidates.Flag)
	}
	crds, err := judgedCandidates(ctx, command, paths, config)
	if errors.Is(err, exitInvalid) && !c.force {
		command.PrintErrln("fieldgate: nothing was loaded, as the API server would refuse a candidate; mend it, or give --force")
		return err
	} else if err != nil && !errors.Is(err, exitInvalid) {
		return err
	}
	index, err := candidates.In(client, c.namespace).Write(ctx, crds)
	if err == nil {
		_, err = fmt.Fprintf(command.OutOrStdout(), "loaded candidate CRDs: %d, with the digest %s; they count for constraints with crds: candidate\n", index.CRDs, index.Digest)
	}
	return err
}

// judgedCandidates reports on the CRDs in files, and returns them cut down as for an export.
func judgedCandidates(ctx context.Context, command *cobra.Command, paths []string, config *rest.Config) ([]json.RawMessage, error) {
	set, err := newSet(ctx, nil)
	if err != nil {
		return nil, err
	}
	client, err := cluster.Connect(config)
	if err != nil {
		return nil, err
	}
	judge := scan.Judge{World: world.New(set), Scenario: scan.Scenario{Planned: true}}
	defer judge.World.Close()
	var pairs scan.Candidates
	defer pairs.Close()
	var crds []json.RawMessage
	faults, err := judge.World.ReadFiles(world.Paths{CandidateCRDs: paths}, command.InOrStdin(), func(d *input.Document, _ bool) error {
		crd, err := judge.World.Export(d)
		crds = append(crds, crd)
		return errors.Join(err, pairs.See(d, true))
	})
	if err = errors.Join(err, world.Placed(faults)); err != nil {
		return nil, err
	}
	for _, name := range pairs.Unpaired() {
		installed, err := client.CRD(ctx, name)
		if err == nil && installed != nil {
			err = pairs.See(cluster.Object{JSON: installed, Name: name}.Document(cluster.CRDs), false)
		}
		if err != nil {
			return nil, err
		}
	}

	sink, err := report.New("text", command.OutOrStdout(), report.Options{FindingsOnly: true})
	if err != nil {
		return nil, err
	}
	results := scan.NewResults(sink, scan.Gate{FailOn: []string{scan.FailOnInvalid}})
	if err := judge.ReviewCandidates(ctx, &pairs, results); err != nil {
		return nil, err
	}
	// No object was judged, so there is no plan to show.
	results.Plan = scan.Plan{}
	return crds, conclude(results)
}

func (c *candidatesCommand) remove(ctx context.Context, command *cobra.Command, client dynamic.Interface) error {
	wasLoaded, err := candidates.In(client, c.namespace).Remove(ctx)
	switch {
	case err != nil:
	case wasLoaded:
		_, err = fmt.Fprintln(command.OutOrStdout(), "removed the candidate CRDs; a constraint that still has crds: candidate now gets no verdict")
	default:
		_, err = fmt.Fprintln(command.OutOrStdout(), "no candidate CRDs were loaded in the namespace", c.namespace)
	}
	return err
}
