package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const profileToday = `apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: local}
spec:
  type: local
  kubernetes: {versions: [{version: 1.36.1}, {version: 1.35.4}, {version: 1.33.5}]}
  machineImages: [{name: crust, versions: [{version: 2.1.0}]}]
  machineTypes: [{name: medium, cpu: "4", memory: 16Gi}]
  regions: [{name: north}]
`

func shootOn(name, version string) string {
	return `apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: ` + name + `, namespace: garden-shop, uid: "1"}
spec:
  cloudProfile: {name: local}
  credentialsBindingName: account
  region: north
  kubernetes: {version: ` + version + `}
  networking: {type: calico}
  provider: {type: local, workers: [{name: main, minimum: 3, maximum: 5, machine: {type: medium, image: {name: crust, version: 2.1.0}}}]}
`
}

func TestACandidateCloudProfile(t *testing.T) {
	const expiring = `, expirationDate: "2026-11-30T00:00:00Z"}`
	for name, test := range map[string]struct {
		from, to string
		status   int
		want     []string
	}{
		"forces":  {"1.35.4}", "1.35.4" + expiring, 0, []string{"recent valid: forced-update", "local valid"}},
		"strands": {"1.33.5}", "1.33.5" + expiring, 1, []string{"old invalid: forced-update-fails", "local valid"}},
		"makes unchangeable": {"2.1.0}", "2.1.0, kubeletVersionConstraint: '>= 1.34'}", 1,
			[]string{"old invalid: forced-update-fails image-kubelet", "local valid"}},
		"removes a version in use": {"{version: 1.35.4}, ", "", 1,
			[]string{"recent valid: cloudprofile-in-use forced-update", "local invalid: cloudprofile-in-use"}},
		"removes a version that other Shoots may use": {"{version: 1.36.1}, ", "", 0, []string{"local valid: cloudprofile-in-use"}},
		"sets a limit that Shoots are over": {"type: local", "type: local\n  limits: {maxNodesTotal: 2}", 1,
			[]string{"recent invalid: cloudprofile-in-use node-limit", "old invalid: cloudprofile-in-use node-limit", "local invalid: cloudprofile-in-use"}},
		"is invalid by itself": {"1.36.1}", "1.36.1" + expiring, 1, []string{"local invalid: cloudprofile-newest-kubernetes"}},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{
				"today.yaml": profileToday, "next.yaml": strings.Replace(profileToday, test.from, test.to, 1),
				"shoots.yaml": documents(shootOn("recent", "1.35.4"), shootOn("old", "1.33.5")),
			})
			outcome := runCommand(t, "", strings.Fields("check shoots.yaml next.yaml --with today.yaml --candidate next.yaml --now 2026-11-15T00:00:00Z --fail-on new -o json")...)
			var got []string
			for _, result := range outcome.report(t).Results {
				var rules []string
				for _, f := range slices.Concat(result.Errors, result.Warnings) {
					if rules = append(rules, strings.TrimPrefix(f.Rule, "shoot/")); !f.New {
						t.Errorf("%s is not marked as new", f.Message)
					}
				}
				if slices.Sort(rules); len(rules) > 0 || result.Kind == "CloudProfile" {
					got = append(got, strings.TrimSuffix(result.Name+" "+string(result.Result)+": "+strings.Join(rules, " "), ": "))
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" || outcome.status != test.status {
				t.Errorf("status %d; wanted (-) and got (+):\n%s%s", outcome.status, diff, outcome.stderr)
			}
		})
	}
}

func TestANamespacedCloudProfileStandsInTheWayOfItsParent(t *testing.T) {
	inFolder(t, map[string]string{
		"next.yaml": strings.Replace(profileToday, ", {version: 1.33.5}", "", 1), "shoot.yaml": shootOn("recent", "1.35.4"),
		"today.yaml": documents(profileToday, `apiVersion: core.gardener.cloud/v1beta1
kind: NamespacedCloudProfile
metadata: {name: longer, namespace: garden-shop}
spec: {parent: {kind: CloudProfile, name: local}, kubernetes: {versions: [{version: 1.33.5, expirationDate: "2099-01-01T00:00:00Z"}]}}
`),
	})
	args := strings.Fields("check shoot.yaml --with today.yaml --candidate next.yaml")
	runCommand(t, "", args...).wantText(t, 1, "next.yaml:6", `"garden-shop/longer": this NamespacedCloudProfile uses Kubernetes 1.33.5`)
	runCommand(t, "", append(args, "--set", "exempt=shoot/cloudprofile-in-use")...).wantText(t, 0)
}

func TestGardenerIsSaidToAcceptOnlyWhatWasJudgedInFull(t *testing.T) {
	inFolder(t, map[string]string{
		"today.yaml": profileToday, "shoot.yaml": shootOn("recent", "1.35.4"),
		"more.yaml":    strings.Replace(profileToday, "{version: 1.36.1}", "{version: 1.37.0}, {version: 1.36.1}", 1),
		"fewer.yaml":   strings.Replace(profileToday, "{version: 1.35.4}, ", "", 1),
		"waivers.yaml": "version: 1\nwaivers: [{rule: '*', kind: Shoot, reason: known}]",
	})
	const accepts = "Gardener would accept"
	for flags, want := range map[string]string{
		"--with today.yaml --candidate more.yaml":                                         accepts,
		"--candidate more.yaml":                                                           "judged as a new one",
		"--with today.yaml --candidate fewer.yaml --waivers waivers.yaml":                 "takes away what Shoots use: garden-shop/recent",
		"--with today.yaml --candidate fewer.yaml --set exempt=shoot/cloudprofile-in-use": "forces it to 1.36.1",
	} {
		outcome := runCommand(t, "", strings.Fields("check shoot.yaml "+flags)...)
		if text := outcome.stdout + outcome.stderr; !strings.Contains(text, want) || want != accepts && strings.Contains(text, accepts) {
			t.Errorf("%s: want %q alone, got:\n%s", flags, want, text)
		}
	}
}

func TestSettingsOfAGardenAreNoPlannedChange(t *testing.T) {
	inFolder(t, map[string]string{"all.yaml": documents(
		strings.Replace(profileToday, "1.35.4}", `1.35.4, expirationDate: "2027-01-31T00:00:00Z"}`, 1), shootOn("recent", "1.35.4"))})
	results, _ := planOf(t, "all.yaml --now 2026-11-15T00:00:00Z --set horizonDays=90 --set shoot.featureGates.InPlaceNodeUpdates=true --set gardenerVersion=1.155")
	if warnings := results["recent"].Warnings; len(warnings) != 1 || warnings[0].Rule != "shoot/forced-update" || warnings[0].New {
		t.Errorf("want a forced update that is not new, got %+v", warnings)
	}
	inFolder(t, map[string]string{"shoot.yaml": strings.NewReplacer(`, uid: "1"`, "", "name: main,", "name: main, updateStrategy: AutoInPlaceUpdate,").Replace(shootOn("new", "1.35.4"))})
	if results, _ := planOf(t, "shoot.yaml --set shoot.featureGates.InPlaceNodeUpdates=true --set gardenerVersion=1.155"); results["new"].Result != "valid" || results["new"].NewlyValid {
		t.Errorf("want a Shoot that is valid on both sides, got %+v", results["new"])
	}
}
