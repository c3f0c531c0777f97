package shoot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

func worldOf(t testing.TB, objects string) validators.World {
	t.Helper()
	world, err := example.World(landscape.Needs(), objects)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestTheClockDecidesExpiry(t *testing.T) {
	review := validators.Review{Operation: validators.Create, Object: ruletest.JSON(t, sample, "spec.kubernetes.version: 1.35.1"), World: worldOf(t, awsProfile)}
	expiry := time.Date(2025, 6, 30, 23, 59, 59, 0, time.UTC)
	for now, want := range map[time.Time]validators.Result{expiry: validators.Valid, expiry.Add(time.Second): validators.Invalid} {
		if verdict := ruletest.Set(t, NewAt(func() time.Time { return now })).Review(t.Context(), review); verdict.Result != want {
			t.Errorf("at %s: got %+v", now, verdict)
		}
	}
}

// Nothing tells what Gardener chose for the old manifest, so that must not decide a refusal.
func TestTwoManifestsAreCompletedAlike(t *testing.T) {
	const open = "spec.kubernetes.version: \"1.35\"\nspec.provider.workers[0].machine: {type: m6i.large}"
	set, world := ruletest.Set(t, New()), worldOf(t, awsProfile)
	for _, change := range []string{"spec.purpose: testing", "spec.kubernetes.version: 1.35.1"} {
		verdict := set.Review(t.Context(), validators.Review{
			Operation: validators.Update, Manifest: true, World: world,
			Object: ruletest.JSON(t, sample, open, change), OldObject: ruletest.JSON(t, sample, open),
		})
		if verdict.Result != validators.Valid {
			t.Errorf("%s: got %+v", change, verdict)
		}
	}
}

func TestExportsHaveNothingSecret(t *testing.T) {
	const everywhere = `
metadata.annotations: {note: hidden}
spec.caBundle: hidden
spec.providerConfig: {token: hidden}
spec.machineImages: [{name: a, versions: [{version: 1.0.0, cri: [{name: containerd, containerRuntimes: [{type: b, providerConfig: {token: hidden}}]}]}]}]
spec.provider: {type: aws, providerConfig: {token: hidden}}
spec.backup: {provider: aws, credentialsRef: {name: hidden}, providerConfig: {token: hidden}}
spec.dns: {internal: {domain: a.example, credentialsRef: {name: hidden}}, defaults: [{domain: b.example, credentialsRef: {name: hidden}}]}
spec.owner: {kind: User, name: hidden}
spec.members: [{kind: User, name: hidden}]
status.cloudProfileSpec: {caBundle: hidden}`
	for _, need := range landscape.Needs() {
		exported, err := need.Export(ruletest.JSON(t, "apiVersion: core.gardener.cloud/v1beta1\nmetadata: {name: kept}\nkind: "+need.Kind, everywhere))
		if text := string(exported); err != nil || strings.Contains(text, "hidden") || !strings.Contains(text, "kept") || !strings.Contains(text, need.Kind) {
			t.Errorf("%s: %s, %v", need.Kind, text, err)
		}
	}
}

func TestAnUnreadableProfileIsNoPass(t *testing.T) {
	for _, cpu := range []string{"many", `"1e999999999"`} {
		entry, err := landscape.CloudProfiles.Need.Read(ruletest.JSON(t, awsProfile, "spec.machineTypes[0].cpu: "+cpu))
		if entry.Key != "aws" || err == nil || !strings.Contains(err.Error(), "spec.machineTypes[0].cpu") {
			t.Errorf("%s: key %q, error %v", cpu, entry.Key, err)
		}
	}
}

// BenchmarkLandscape reports what a CloudProfile of 500 machine types and 100 image versions adds to a review.
func BenchmarkLandscape(b *testing.B) {
	var more []string
	for i := 2; i < 500; i++ {
		more = append(more, fmt.Sprintf(`spec.machineTypes[%d]: {name: type-%[1]d, cpu: "4", memory: 16Gi}`, i))
		if i < 100 {
			more = append(more, fmt.Sprintf("spec.machineImages[0].versions[%d]: {version: 2000.%[1]d.0, classification: preview}", i))
		}
	}
	set, world := ruletest.Set(b, New()), worldOf(b, string(ruletest.JSON(b, awsProfile, more...)))
	for name, without := range map[string]validators.Review{
		"create":   {Operation: validators.Create, Object: ruletest.JSON(b, sample)},
		"manifest": {Operation: validators.Create, Manifest: true, Object: ruletest.JSON(b, sample, firstImage+": null")},
		"stored":   {Object: ruletest.JSON(b, sample)},
		"forced":   {Object: ruletest.JSON(b, sample, "spec.kubernetes.version: 1.35.1")},
		"refused":  {Operation: validators.Create, Object: ruletest.JSON(b, sample, firstPool+".machine.type: type-999")},
	} {
		b.Run(name, func(b *testing.B) {
			with := without
			with.World = world
			// The fastest of many rounds is what other work on the machine did not disturb.
			fastest := [2]time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				for i, review := range []validators.Review{without, with} {
					start := time.Now()
					if verdict := set.Review(b.Context(), review); (verdict.Result == validators.Valid) == (name == "refused" && review.World != nil) {
						b.Fatalf("%+v", verdict)
					}
					fastest[i] = min(fastest[i], time.Since(start))
				}
			}
			b.ReportMetric(float64(fastest[1])/float64(fastest[0]), "with/without")
		})
	}
}
