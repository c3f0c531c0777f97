package admission

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

// TestMutantsOfMaintenance makes a fifth of the mutants that the flags ask for.
func TestMutantsOfMaintenance(t *testing.T) {
	source, validator, g := newMaintenanceSource(), shoot.New(), newGarden()
	now := ruletest.Set(t, validator)
	// Five days ago, all that is PAST was still to come.
	earlier := ruletest.Set(t, shoot.NewAt(func() time.Time { return time.Now().AddDate(0, 0, -5) }))
	tally, made, failures := map[string]int{}, 0, 0
	for i, rng := range run.Mutants() {
		if made++; made > run.Count/5 {
			break
		}
		s := source.next(t.Context(), rng, g)
		c := maintenanceCase{maintained: g.maintain(t.Context(), s.shoot()), tally: tally}
		c.review = validators.Review{Operation: validators.Stored, Object: encoded(s.shoot()), World: newWorld(validator.Describe().Needs, s, false)}
		c.compare(t.Context(), now, earlier)
		if len(c.differences) > 0 {
			if failures++; failures <= 5 {
				t.Errorf("mutant %d: %s\nGardener's refusal: %v\nin %s", i, strings.Join(c.differences, "\n"), c.refusal, encoded(s))
			}
		}
	}
	t.Logf("%d mutants differ; compared: %v", failures, tally)
	for _, sort := range []string{"forced", "stranded", "refused", "foreseen", "removed", "mended"} {
		if run.IsCI() && tally[sort] < 20 {
			t.Errorf("only %d are %s; add choices that lead there", tally[sort], sort)
		}
	}
}

type maintenanceCase struct {
	*maintained
	review      validators.Review
	tally       map[string]int
	differences []string
}

func (c *maintenanceCase) differ(format string, args ...any) {
	c.differences = append(c.differences, fmt.Sprintf(format, args...))
}

func (c *maintenanceCase) judge(ctx context.Context, set *validators.Set, parameters string) []validators.Finding {
	c.review.Parameters = []byte(parameters)
	verdict := set.Review(ctx, c.review)
	if verdict.Result == validators.Unchecked {
		c.differ("unchecked: %s", verdict.Reason)
	}
	return slices.Concat(verdict.Errors, verdict.Warnings)
}

func (c *maintenanceCase) forecast(ctx context.Context, set *validators.Set, days int) []validators.Finding {
	return slices.DeleteFunc(c.judge(ctx, set, fmt.Sprintf(`{"horizonDays": %d}`, days)), func(f validators.Finding) bool { return f.Maintenance.Window == "" })
}

func (c *maintenanceCase) compare(ctx context.Context, now, earlier *validators.Set) {
	want := c.forced(ctx)
	for _, outcome := range want {
		c.tally[strings.Fields(outcome)[0]]++
	}
	findings := c.forecast(ctx, now, 0)
	c.compareVersions(findings, want, time.Now())
	c.compareCleanups(findings)

	// What Gardener does today could be foreseen, unless something else had to happen first.
	expiry, auto := time.Now().AddDate(0, 0, -2), c.before.Spec.Maintenance.AutoUpdate
	if len(want) > 0 && !auto.KubernetesVersion && (auto.MachineImageVersion == nil || !*auto.MachineImageVersion) {
		findings = c.forecast(ctx, earlier, 4)
		if !slices.ContainsFunc(findings, func(f validators.Finding) bool { return windowOf(f).Before(expiry.Add(-time.Hour)) }) {
			c.tally["foreseen"]++
			c.compareVersions(findings, want, expiry)
		}
	}
	if target := c.tried.Spec.Kubernetes.Version; !strings.HasPrefix(c.before.Spec.Kubernetes.Version, target[:len("1.34")]) {
		c.compareMarks(c.judge(ctx, now, fmt.Sprintf(`{"kubernetesVersion": %q}`, target)))
	}
}

func windowOf(f validators.Finding) time.Time {
	window, err := time.Parse(time.RFC3339, f.Maintenance.Window)
	check(err)
	return window
}

func (c *maintenanceCase) compareVersions(findings []validators.Finding, want map[string]string, due time.Time) {
	got, open := map[string]string{}, gardenerutils.EffectiveShootMaintenanceTimeWindow(c.before)
	for _, f := range findings {
		got[f.Field] = forcedOutcome(f.Severity == validators.SeverityWarning, f.Maintenance.Version)
		// The hour allows for the time that this test takes.
		if window := windowOf(f); !open.Contains(window) || open.Contains(window.Add(-time.Second)) || window.Sub(due) < -time.Hour || window.Sub(due) > 24*time.Hour {
			c.differ("%s is not when the first window after %s opens", window, due)
		}
	}
	if !maps.Equal(got, want) {
		c.differ("we foresee %v, and Gardener does %v\n%v", got, want, findings)
	}
}

var namedCleanup = regexp.MustCompile(`(?:removes|replaces) (?:the admission plugin )?([^ ,]+)`)

func (c *maintenanceCase) compareCleanups(findings []validators.Finding) {
	if !slices.ContainsFunc(findings, func(f validators.Finding) bool { return f.Severity == validators.SeverityWarning }) {
		return
	}
	var got []string
	for _, f := range findings {
		for _, match := range namedCleanup.FindAllStringSubmatch(f.Message, -1) {
			got = append(got, match[1])
		}
	}
	nginx := func(shoot *v1beta1.Shoot) bool { return v1beta1helper.NginxIngressEnabled(shoot.Spec.Addons) }
	said := slices.ContainsFunc(findings, func(f validators.Finding) bool {
		return strings.Contains(f.Message, "disables spec.addons.nginxIngress")
	})
	if done := nginx(c.before) && !nginx(c.tried) && c.tried.Spec.Addons != nil; said != done {
		c.differ("nginx is disabled: we say %t, and Gardener %t", said, done)
	}
	want := c.removed()
	c.tally["removed"] += len(want)
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		c.differ("we say that %v go, and Gardener removes %v", got, want)
	}
}

func (c *maintenanceCase) compareMarks(findings []validators.Finding) {
	removed := c.removed()
	for _, f := range findings {
		name := f.Field
		if f.Rule == "shoot/admission-plugin" {
			name = strings.Fields(f.Message)[0]
		}
		if f.Severity == validators.SeverityError && f.Maintenance.Mends != slices.Contains(removed, name) {
			c.differ("%v, and Gardener removes %v", f, removed)
		}
		if f.Maintenance.Mends {
			c.tally["mended"]++
		}
	}
}
