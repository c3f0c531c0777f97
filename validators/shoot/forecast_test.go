package shoot

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

const ageingProfile = `apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: aws}
spec:
  type: aws
  kubernetes:
    versions:
      - {version: 1.36.1}
      - {version: 1.35.2, expirationDate: "2026-11-30T23:59:59Z"}
      - {version: 1.35.1, expirationDate: "2026-11-30T23:59:59Z"}
      - {version: 1.34.3, expirationDate: "2026-11-20T12:00:00Z"}
  machineImages: [{name: gardenlinux, versions: [{version: 1877.4.0, architectures: [amd64, arm64]}]}]
  machineTypes: [{name: m6i.large, cpu: "2", memory: 8Gi}, {name: c7g.2xlarge, cpu: "8", memory: 16Gi, architecture: arm64}]
`

func midNovember() time.Time { return time.Date(2026, time.November, 15, 0, 0, 0, 0, time.UTC) }

func TestForecast(t *testing.T) {
	const (
		manual       = "spec.maintenance.autoUpdate: {kubernetesVersion: false, machineImageVersion: false}\n"
		unpinned     = "spec.provider.workers[1].kubernetes: null\n"
		controlPlane = "spec.kubernetes.version: Kubernetes 1.35.2 expires on 2026-11-30; in the window from 2026-12-01 21:00 UTC, maintenance "
		pool         = "warning spec.provider.workers[1].kubernetes.version: Kubernetes 1.34.3 expires on 2026-11-20; " +
			"in the window from 2026-11-20 21:00 UTC, maintenance forces it to 1.35.2 (which expires on 2026-11-30)"
	)
	for name, test := range map[string]struct {
		change, parameters string
		want               []string
	}{
		"each version in its own window": {manual, "", []string{"warning " + controlPlane + "forces it to 1.36.1", pool}},
		"a short horizon":                {manual, "horizonDays: 10", []string{pool}},
		"no horizon":                     {manual, "horizonDays: 0", nil},
		"upstream refuses nothing":       {manual, "profile: upstream", nil},
		"a deleted Shoot is left alone":  {manual + deleting, "", nil},
		"an automatic update comes first": {unpinned + "spec.kubernetes.version: 1.35.1", "", []string{
			"warning spec.kubernetes.version: Kubernetes 1.35.1 expires on 2026-11-30; " +
				"in the window from 2026-11-15 21:00 UTC, maintenance updates it automatically to 1.35.2 (which expires on 2026-11-30)",
		}},
		"a gate goes on the way": {unpinned + "spec.kubernetes.kubelet.featureGates.TopologyAwareHints: true", "", []string{
			"warning " + controlPlane + "forces it to 1.36.1 and removes spec.kubernetes.kubelet.featureGates.TopologyAwareHints",
		}},
		"an image waits for an earlier pool's machine type": {
			unpinned + "spec.provider.workers[0].machine.type: m4.large\nspec.provider.workers[1].machine.image.version: 1592.9.0", "horizonDays: 0", []string{
				"error spec.provider.workers[1].machine.image.version: gardenlinux 1592.9.0 is not in CloudProfile aws; in the window from 2026-11-15 21:00 UTC, " +
					`maintenance cannot update it, as CloudProfile aws does not have the machine type "m4.large" of the pool "general"; change that type`,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			validator := NewAt(midNovember)
			review, err := example.Review(validator.Describe(), ruleForcedUpdate,
				validators.Example{As: validators.AsStored, With: ageingProfile, Change: test.change, Parameters: test.parameters})
			if err != nil {
				t.Fatal(err)
			}
			verdict := ruletest.Set(t, validator).Review(t.Context(), review)
			var got []string
			for _, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
				got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Field, f.Message))
			}
			if verdict.Reason != "" || !slices.Equal(got, test.want) {
				t.Errorf("got %q %s\nwant %q", got, verdict.Reason, test.want)
			}
		})
	}
}
