package shoot

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

func TestProperties(t *testing.T) {
	mutator, err := mutate.New[v1beta1.Shoot](mutate.Hints{"kubernetes.version": `[1.33.5, 1.34.3, 1.36.0, "1.35", "1"]`})
	if err != nil {
		t.Fatal(err)
	}
	rng, seeds := rand.New(rand.NewPCG(6, 6)), validatortest.Reviews(t, New())
	reviews := slices.Clone(seeds)
	// Under other parameters, an object of an unknown version is rightly unchecked.
	seeds = slices.DeleteFunc(seeds, func(review validators.Review) bool { return bytes.Contains(review.Object, []byte(`/v0"`)) })
	for i := range 1000 {
		review := seeds[rng.IntN(len(seeds))]
		var object map[string]any
		if err := json.Unmarshal(review.Object, &object); err != nil {
			t.Fatal(err)
		}
		target := object
		if template, isSet := object["spec"].(map[string]any)["shootTemplate"].(map[string]any); isSet {
			target = template
		}
		mutator.MutateAt(rng, target, i)
		mutator.Mutate(rng, target)
		if review.Object, err = json.Marshal(object); err != nil {
			t.Fatal(err)
		}
		review.Manifest, review.Parameters = i%3 == 0, []byte([]string{`{"profile": "strict"}`, `{"kubernetesVersion": "1.36"}`}[i%2])
		reviews = append(reviews, review)
	}
	validatortest.Properties(t, NewAt(midNovember), reviews)
}

func TestNoFaultHidesAnother(t *testing.T) {
	type rules = []*validators.Rule
	byProfile := rules{
		ruleOfferedProvider, ruleOfferedRegion, ruleOfferedZone, ruleOfferedKubernetes, ruleOfferedRestriction, ruleNodeLimit, ruleZonePinning, ruleOfferedMachineType,
		ruleOfferedVolumeType, ruleVolumeMinimum, ruleReservation, ruleOfferedImage, ruleImageRuntime, ruleImageKubelet, ruleLiveMigration,
	}
	validatortest.Independence(t, New(),
		// What a profile, an image or a volume type asks is known only once it is found.
		validatortest.Prerequisite{Rule: ruleCloudProfile, Of: byProfile},
		validatortest.Prerequisite{Rule: ruleNotFound, Of: byProfile},
		validatortest.Prerequisite{Rule: ruleCloudProfileChange, Of: rules{ruleLiveMigration}},
		validatortest.Prerequisite{Rule: ruleMachineImage, Of: rules{ruleImageKubelet, ruleImageRuntime}},
		validatortest.Prerequisite{Rule: ruleOfferedImage, Of: rules{ruleImageKubelet, ruleImageRuntime}},
		validatortest.Prerequisite{Rule: ruleOfferedVolumeType, Of: rules{ruleVolumeMinimum}},
		// A negative minimum lowers the sum, and a move during a migration is no change of the rest.
		validatortest.Prerequisite{Rule: ruleWorkerSize, Of: rules{ruleNodeLimit}},
		validatortest.Prerequisite{Rule: ruleSeedNameChange, Of: rules{ruleChangeDuringMigration}},
		// Only a Shoot with IPv4 is compared with its seed's networks.
		validatortest.Prerequisite{Rule: ruleIPFamilies, Of: rules{ruleSeedNetworks}},
		// What a Kubernetes version has, and how far it is from another, needs the version.
		validatortest.Prerequisite{Rule: ruleVersion, Of: rules{rulePlugin, ruleRemovedField, ruleUpgradePath, ruleWorkerSkew}},
		validatortest.Prerequisite{Rule: ruleDeferred, Of: rules{rulePlugin, ruleRemovedField, ruleWorkerSkew}},
		// That example is on a version that still has the gate.
		validatortest.Prerequisite{Rule: ruleLegacyWorkerSkew, Of: rules{ruleFeatureGate}},
		// The room for nodes is worked out from the mask and the pools' maximums.
		validatortest.Prerequisite{Rule: ruleNodeMask, Of: rules{ruleTotalNodes}},
		validatortest.Prerequisite{Rule: rulePodsPerNode, Of: rules{ruleTotalNodes}},
		validatortest.Prerequisite{Rule: ruleSystemPools, Of: rules{ruleTotalNodes}},
		// A pool's name is what pairs it with its old self, and with the status.
		validatortest.Prerequisite{Rule: ruleWorkerName, Of: rules{ruleInPlaceChange, ruleInPlacePending}},
	)
}

func FuzzShoot(f *testing.F) {
	for _, review := range validatortest.Reviews(f, New()) {
		f.Add([]byte(review.Object), []byte(review.OldObject), review.Operation == validators.Stored || review.SubResource != "", review.Manifest)
	}
	set := ruletest.Set(f, New())
	f.Fuzz(func(t *testing.T, object, old []byte, withStatus, manifest bool) {
		review := validators.Review{Operation: validators.Create, Manifest: manifest, Object: object, OldObject: old, Parameters: []byte(`{"profile": "strict"}`)}
		switch {
		case len(old) > 0 && withStatus:
			review.Operation, review.SubResource = validators.Update, validators.StatusSubResource
		case len(old) > 0:
			review.Operation = validators.Update
		case withStatus:
			review.Operation = validators.Stored
		}
		if verdict := set.Review(t.Context(), review); strings.Contains(verdict.Reason, "panicked") {
			t.Fatal(verdict.Reason)
		}
	})
}

// BenchmarkScale creates a Shoot with many pools, and updates one in which every pool has an old fault.
func BenchmarkScale(b *testing.B) {
	set := ruletest.Set(b, New())
	withPools := func(count, variant int, unit string) []byte {
		pools, names := make([]string, count), make([]string, count)
		for i := range pools {
			names[i] = fmt.Sprintf("pool%d-%d", variant, i)
			pools[i] = fmt.Sprintf(`{name: %s, minimum: 1, maximum: 3, zones: [zone-%d], volume: {size: %s}, kubernetes: {version: 1.34.%[2]d},
				taints: [{key: pool, effect: NoSchedule}], machine: {type: large, image: {name: gardenlinux, version: 1877.4.0}}}`, names[i], i, fmt.Sprint(50+variant, unit))
		}
		return ruletest.JSON(b, sample, "spec.provider.workers: ["+strings.ReplaceAll(strings.Join(pools, ","), "\n", "")+"]",
			operationPath+": rollout-workers="+strings.Join(names, ","))
	}
	for _, factor := range []int{1, 10} {
		ruletest.Measure(b, fmt.Sprintf("%dx", factor), set, validators.Valid, func(n int) validators.Review {
			return validators.Review{Operation: validators.Create, Object: withPools(30*factor, n, "Gi")}
		})
		ruletest.Measure(b, fmt.Sprintf("faulty-%dx", factor), set, validators.Invalid, func(n int) validators.Review {
			return ruletest.Unchanged(withPools(30*factor, n, "G"))
		})
	}
}
