package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan/check"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/repository"
	"github.com/fieldgate/fieldgate/internal/source/vars"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

type checkCommand struct {
	review  reviewFlags
	output  outputFlags
	options check.Options
	// excludes are globs, and variables the paths of files.
	excludes, variables []string
}

func newCheckCommand() *cobra.Command {
	c := &checkCommand{}
	command := &cobra.Command{
		Use:   "check [PATH | -]...",
		Short: "Check the objects in files, folders or standard input",
		Long: `Check the objects in YAML and JSON files, folders or standard input. No cluster is contacted.

A document with metadata.uid is judged as a stored object, and any other as a manifest to
create. CRDs, Namespaces and Knative's ConfigMaps among the inputs count wherever they stand.

Exit status: 0 passed, 1 something is invalid or violates a constraint, or what --fail-on names,
2 misuse, no Kubernetes object in the input, or something could not be checked.`,
		Example: `  # A folder of manifests, with the CRDs of its custom resources
  fieldgate check deploy/ --crds crds/

  # A repository, with what its kustomizations make
  fieldgate check . --kustomize --defer-vars

  # What Helm would apply
  helm template ./chart | fieldgate check -

  # A change, as an update of what is in the cluster
  fieldgate check shoot.yaml --old <(kubectl get -f shoot.yaml -o yaml)

  # Only what new CRDs would break
  fieldgate check deploy/ --crds crds/ --candidate new-crds/ --fail-on new

  # Which Deployments could become Knative Services
  fieldgate check deploy/ --validator knative

  # Test constraints through Gatekeeper's framework
  fieldgate check deploy/ --policies policies/`,
		RunE: c.run,
	}
	c.review.register(command)
	c.output.register(command)
	flags := command.Flags()
	flags.StringArrayVar(&c.options.Old, "old", nil, "file or folder of earlier states; an object with one is judged as an update")
	flags.StringVar(&c.options.SubResource, "subresource", "", "judge updates as writes to this subresource, such as status")
	flags.StringVar(&c.options.As, "as", "", "judge every object as a manifest or as stored (default: stored if it has a uid)")
	flags.StringArrayVar(&c.options.Policies, "policies", nil, "file or folder of Gatekeeper constraints and templates to evaluate too")
	flags.StringArrayVar(&c.excludes, "exclude", nil, "leave out the paths that match this `glob`, in which ** crosses folders; repeatable")
	flags.BoolVar(&c.options.Repository.Kustomize, "kustomize", false, "build each kustomization that no other one includes, and judge what it makes")
	flags.StringArrayVar(&c.variables, "vars", nil, "fill in ${NAME} as Flux does, from a `file` of NAME=VALUE, a mapping or a ConfigMap; repeatable")
	flags.BoolVar(&c.options.DeferVariables, "defer-vars", false, "let findings that rest on a ${NAME} be warnings")
	completeWith(command, "as", check.AsManifest, check.AsStored)
	_ = command.RegisterFlagCompletionFunc("subresource", completeFromSet(cobra.ShellCompDirectiveNoFileComp, subResources))
	return command
}

func (c *checkCommand) run(command *cobra.Command, paths []string) error {
	silenceLibraries()
	judge, change, err := c.review.judge(command, false)
	if err != nil {
		return err
	}
	c.options.Judge = judge
	if err := c.complete(command, paths, judge.World.Set()); err != nil {
		return err
	}
	c.output.gate.OnlyChangeIsNew = change != "" && len(c.options.Old) == 0
	results, err := c.output.newResults(command, judge.World.Set(), report.Options{
		Policies: len(c.options.Policies) > 0, Change: change, Run: runFacts(command, judge, pathsInWords(c.options.Paths)),
	})
	if err != nil {
		return err
	}
	collectGarbageLessOften()
	if err := check.Run(command.Context(), c.options, results); err != nil {
		return err
	}
	if err := c.review.waivers.finish(results); err != nil {
		return err
	}

	status := conclude(results)
	if _, isStatus := errors.AsType[exitStatus](status); status != nil && !isStatus {
		return status
	}
	switch {
	case results.Violations > 0 && !command.Flags().Changed("fail-on"):
		// A constraint that refuses an object for want of a verdict has done its job.
		return exitInvalid
	case results.Judged() > 0:
	case results.Summary.Skipped == results.NotKubernetes:
		return fmt.Errorf("nothing to check: found no Kubernetes object in %s", strings.Join(c.options.Paths, ", "))
	case len(results.SkippedKinds) == 0 && len(results.SkippedFiles) > 0:
		command.PrintErrln("fieldgate: warning: nothing was checked, as a tool has yet to complete these files")
	case len(c.options.Policies) == 0:
		command.PrintErrln("fieldgate: warning: nothing was checked, as every object was skipped; custom resources need their CRDs, from --crds")
	}
	return status
}

// complete fills the options from the flags, and refuses those that cannot work together.
func (c *checkCommand) complete(command *cobra.Command, paths []string, set *validators.Set) error {
	o := &c.options
	o.Paths, o.Related, o.Stdin = paths, c.review.related, command.InOrStdin()
	if len(paths) == 0 {
		if stdin, _ := o.Stdin.(*os.File); isTerminal(stdin) {
			return errors.New("name the files or folders to check, or - for standard input")
		}
		o.Paths = []string{input.Stdin}
	}
	sources := [][]string{o.Paths, o.Old, o.Policies, o.Related.With, o.Related.CRDs, o.Related.Candidate, o.Related.CandidateCRDs}
	readers := slices.DeleteFunc(sources, func(paths []string) bool {
		return !slices.Contains(paths, input.Stdin)
	})
	switch {
	case len(readers) > 1:
		return errors.New("standard input can be read only once")
	case o.As != "" && o.As != check.AsManifest && o.As != check.AsStored:
		return fmt.Errorf("unknown value %q for --as; use manifest or stored", o.As)
	case o.SubResource != "" && !slices.Contains(subResources(set), o.SubResource):
		return fmt.Errorf("unknown subresource %q; %s", o.SubResource, suggest.Choice(o.SubResource, subResources(set)))
	case o.SubResource != "" && len(o.Old) == 0:
		return errors.New("--subresource needs --old, as a write to a subresource is an update")
	}
	if stdout, isFile := command.OutOrStdout().(*os.File); isFile {
		if info, err := stdout.Stat(); err == nil && info.Mode().IsRegular() {
			o.Repository.Output = info
		}
	}
	return c.completeRepository(&o.Repository)
}

func (c *checkCommand) completeRepository(options *repository.Options) (err error) {
	if options.Exclude, err = repository.NewExclusion(c.excludes); err != nil {
		return fmt.Errorf("--exclude: %w", err)
	}
	if len(c.variables) > 0 {
		if options.Variables, err = vars.Read(c.variables); err != nil {
			return fmt.Errorf("--vars: %w", err)
		}
	}
	return nil
}

func subResources(set *validators.Set) []string {
	names := []string{validators.StatusSubResource}
	for _, d := range set.Describe() {
		names = append(names, d.SubResources...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// collectGarbageLessOften suits a short run that keeps little and allocates much.
func collectGarbageLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
}
