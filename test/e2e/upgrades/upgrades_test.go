//go:build e2e

package upgrades

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/test/cluster"
)

var (
	changes = flag.Int("changes", 200, "how many CRD changes to compare")
	seed    = flag.Uint64("seed", 1, "the seed of the changes")
)

// lightServer spares the work that grows with the number of CRDs.
var lightServer = []string{"--watch-cache=false", "--enable-priority-and-fairness=false"}

// fate is what an upgrade does to one object, as predicted or as seen.
type fate struct {
	// UpdateRefused is for an update of an annotation, and CopyRefused for a new object with the same fields.
	UpdateRefused, CopyRefused bool
	// ApplyFails is for a server-side apply, while the object's managedFields name a dropped version.
	ApplyFails bool
	// Lost lists the values that are gone after the update.
	Lost []string
}

// TestUpgradesGoAsPredicted gives each of many kinds one random change of its CRD. It
// asks one audit about them all, and then makes the changes and rewrites the objects.
func TestUpgradesGoAsPredicted(t *testing.T) {
	binary, err := cluster.Fieldgate()
	if err != nil {
		t.Fatal(err)
	}
	c, ctx := cluster.New(t, cluster.Options{APIServerFlags: lightServer}), t.Context()
	upgrades := make([]*upgrade, *changes)
	for i := range upgrades {
		upgrades[i] = randomUpgrade(rand.New(rand.NewPCG(*seed, uint64(i))), i)
	}
	sideBySide(t, "installing", upgrades, func(u *upgrade) error { return u.install(ctx, c) })
	results := predictions(t, c, binary, upgrades)
	sideBySide(t, "upgrading", upgrades, func(u *upgrade) error { return u.carryOut(ctx, c) })

	seen := map[string]int{}
	count := func(outcome string, happened bool) {
		if seen[outcome] += 0; happened {
			seen[outcome]++
		}
	}
	for _, u := range upgrades {
		verdict := results[u.name()]
		if refused := verdict.Result == "invalid"; refused != (u.refusal != nil) || verdict.Result == "unchecked" {
			t.Errorf("%s\nthe server said %v, and fieldgate %+v", u, u.refusal, verdict)
		}
		count("CRDs refused", u.refusal != nil)
		count("CRDs accepted", u.refusal == nil)
		for name, got := range u.fates {
			if diff := cmp.Diff(got, u.predicted(results[name], u.objects[name], got)); diff != "" {
				t.Errorf("%s\n%s: %v\nseen (-) and predicted (+):\n%s%s", u, name, u.objects[name], diff, errorsOf(results[name]))
			}
			count("objects", true)
			count("updates refused", got.UpdateRefused)
			count("updates ratcheted", got.CopyRefused && !got.UpdateRefused)
			count("objects that lose a field", len(got.Lost) > 0)
			count("applies that fail", got.ApplyFails)
		}
	}
	t.Log(seen)
	if slices.Contains(slices.Collect(maps.Values(seen)), 0) {
		t.Errorf("not every outcome was seen: %v", seen)
	}
}

func sideBySide(t *testing.T, phase string, upgrades []*upgrade, work func(*upgrade) error) {
	var group errgroup.Group
	group.SetLimit(16)
	start := time.Now()
	for _, u := range upgrades {
		group.Go(func() error {
			if err := work(u); err != nil {
				return fmt.Errorf("%s: %w", u, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Logf("%s took %s", phase, time.Since(start).Round(time.Second))
}

// predictions has the results of one audit with all the candidates, by name.
func predictions(t *testing.T, c *cluster.Cluster, binary string, upgrades []*upgrade) map[string]scan.Result {
	var candidates []byte
	for _, u := range upgrades {
		crd, err := u.crd(u.candidate).MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		candidates = append(candidates, crd...)
	}
	var report struct{ Results []scan.Result }
	// Discovery learns of new kinds a little later than they are served.
	err := cluster.Eventually(t.Context(), func(ctx context.Context) error {
		audit := c.Command(ctx, binary, "audit", "--kubeconfig", c.Kubeconfig, "--validator", "customresource", "--candidate", "-", "-o", "json")
		audit.Stdin, audit.Stderr = bytes.NewReader(candidates), t.Output()
		printed, failure := audit.Output()
		if err := json.Unmarshal(printed, &report); err != nil {
			return errors.Join(failure, err)
		}
		objects := slices.DeleteFunc(slices.Clone(report.Results), func(r scan.Result) bool { return r.Kind != "Part" })
		if len(objects) != len(upgrades)*objectsOfAKind {
			return fmt.Errorf("only %d objects have a result", len(objects))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	results := map[string]scan.Result{}
	for _, result := range report.Results {
		results[result.Name] = result
	}
	return results
}

// predicted reads a result as an operator would. Of a loss it can only be seen what an accepted update brings about.
func (u *upgrade) predicted(result scan.Result, object map[string]any, seen fate) (want fate) {
	if result.Result == "unchecked" || result.Result == "" {
		return fate{Lost: []string{"no verdict: " + result.Reason}}
	}
	for _, f := range result.Errors {
		switch f.Rule {
		case "customresource/unknown-field":
			for leaf := range leavesOf(object, "") {
				if fieldpath.Within(leaf, withDots(f.Field)) && !seen.UpdateRefused {
					want.Lost = append(want.Lost, leaf)
				}
			}
		case "customresource/version":
			want.ApplyFails = want.ApplyFails || u.drops && f.Field != "apiVersion" && !u.applyEndsEarly[result.Name]
		default:
			want.CopyRefused = want.CopyRefused || f.Rule != "customresource/cel-transition"
			want.UpdateRefused = want.UpdateRefused || f.BlocksUpdates != nil && *f.BlocksUpdates
		}
	}
	slices.Sort(want.Lost)
	want.Lost = slices.Compact(want.Lost)
	return want
}

func errorsOf(result scan.Result) (text string) {
	for _, f := range result.Errors {
		text += fmt.Sprintf("%s: %s: %s; blocks updates: %t\n", f.Rule, f.Field, f.Message, f.BlocksUpdates != nil && *f.BlocksUpdates)
	}
	return text
}

var subscript = regexp.MustCompile(`\[(\w+)]`)

func withDots(path string) string { return subscript.ReplaceAllString(path, ".$1") }

// leavesOf has the paths of an object's scalars, outside its metadata.
func leavesOf(value any, at string) map[string]bool {
	leaves := map[string]bool{}
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if at != "" || key == "spec" || key == "extra" {
				maps.Copy(leaves, leavesOf(member, strings.TrimPrefix(at+"."+key, ".")))
			}
		}
	case []any:
		for i, item := range value {
			maps.Copy(leaves, leavesOf(item, fmt.Sprint(at, ".", i)))
		}
	default:
		leaves[at] = true
	}
	return leaves
}

func (u *upgrade) resource(c *cluster.Cluster, version string) dynamic.ResourceInterface {
	return c.Dynamic.Resource(schema.GroupVersionResource{Group: u.group(), Version: version, Resource: "parts"}).Namespace("default")
}

func (u *upgrade) object(version, name string, fields map[string]any) *cluster.Object {
	object := cluster.Ref(u.group()+"/"+version, "Part", "default", name)
	maps.Copy(object.Object, fields)
	return object
}

func crdsOf(c *cluster.Cluster) dynamic.ResourceInterface {
	return c.Dynamic.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
}

func (u *upgrade) install(ctx context.Context, c *cluster.Cluster) error {
	first := u.today
	if u.earlier != nil {
		first = u.earlier
	}
	if _, err := crdsOf(c).Create(ctx, u.crd(first), metav1.CreateOptions{}); err != nil {
		return err
	}
	for name, fields := range u.objects {
		err := cluster.Eventually(ctx, func(ctx context.Context) error {
			_, err := u.resource(c, u.writtenAs[name]).Apply(ctx, name, u.object(u.writtenAs[name], name, fields), metav1.ApplyOptions{FieldManager: "author"})
			return err
		})
		if err != nil {
			return err
		}
	}
	if u.earlier != nil {
		return u.changeTo(ctx, c, u.today)
	}
	return nil
}

func (u *upgrade) changeTo(ctx context.Context, c *cluster.Cluster, versions crdVersions) error {
	spec, err := json.Marshal(u.crd(versions).Object["spec"])
	if err != nil {
		return err
	}
	_, err = crdsOf(c).Patch(ctx, u.name(), types.JSONPatchType, fmt.Appendf(nil, `[{"op":"replace","path":"/spec","value":%s}]`, spec), metav1.PatchOptions{})
	return err
}

// carryOut applies the candidate and, if the server takes it, rewrites each object.
func (u *upgrade) carryOut(ctx context.Context, c *cluster.Cluster) error {
	err := u.changeTo(ctx, c, u.candidate)
	if u.refusal = err; apierrors.IsInvalid(err) {
		return nil
	} else if err != nil {
		return err
	}
	// Every candidate has a new version, which is served once all of it is in force.
	err = cluster.Eventually(ctx, func(ctx context.Context) error {
		_, err := u.resource(c, markerVersion).List(ctx, metav1.ListOptions{})
		return err
	})
	for name := range u.objects {
		if err == nil {
			u.fates[name], err = u.rewrite(ctx, c, name)
		}
	}
	return err
}

// rewrite goes through the version that clients prefer today, the storage version, and that of the object's author.
func (u *upgrade) rewrite(ctx context.Context, c *cluster.Cluster, name string) (seen fate, err error) {
	dryRun, storage := []string{metav1.DryRunAll}, u.candidate.storage()
	refuses := func(_ *cluster.Object, answer error) bool {
		if !apierrors.IsInvalid(answer) {
			err = errors.Join(err, answer)
		}
		return answer != nil
	}
	annotation := func(version string) []byte {
		return fmt.Appendf(nil, `{"metadata": {"annotations": {"rewritten": %q}}}`, version)
	}
	versions := slices.Compact(slices.Sorted(slices.Values([]string{u.today.preferred(), storage, u.writtenAs[name]})))
	versions = slices.DeleteFunc(versions, func(version string) bool { return !u.candidate.serves(version) })
	for _, version := range versions {
		parts := u.resource(c, version)
		seen.CopyRefused = refuses(parts.Create(ctx, u.object(version, "copy", u.objects[name]), metav1.CreateOptions{DryRun: dryRun})) || seen.CopyRefused
		seen.UpdateRefused = refuses(parts.Patch(ctx, name, types.MergePatchType, annotation(version), metav1.PatchOptions{DryRun: dryRun})) || seen.UpdateRefused
	}
	_, applyErr := u.resource(c, storage).Apply(ctx, name, u.object(storage, name, nil), metav1.ApplyOptions{FieldManager: "other", DryRun: dryRun})
	seen.ApplyFails = applyErr != nil && strings.Contains(applyErr.Error(), "invalid group/version")
	// A value of the wrong type ends an apply before it reads managedFields.
	u.applyEndsEarly[name] = applyErr != nil && !seen.ApplyFails && !apierrors.IsInvalid(applyErr)
	if err != nil || seen.UpdateRefused {
		return seen, err
	}

	for _, version := range versions {
		if _, err := u.resource(c, version).Patch(ctx, name, types.MergePatchType, annotation(version), metav1.PatchOptions{}); err != nil {
			return seen, err
		}
	}
	stored, err := u.resource(c, markerVersion).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return seen, err
	}
	kept := leavesOf(stored.Object, "")
	for leaf := range leavesOf(u.objects[name], "") {
		if !kept[leaf] {
			seen.Lost = append(seen.Lost, leaf)
		}
	}
	slices.Sort(seen.Lost)
	return seen, nil
}
