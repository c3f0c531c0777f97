package gardenlet

import (
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestReleases(t *testing.T) {
	set, err := validators.NewSet(New())
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ release, change, want string }{
		{"", "featureGates.VPAInPlaceUpdates: true", "warning: is gone from Gardener 1.148 on; remove it"},
		{"v1.148.2", "featureGates.VPAInPlaceUpdates: true", "error: is gone from Gardener 1.148 on; remove it"},
		{"1.146", "featureGates.VPAInPlaceUpdates: false", "error: is locked to true from Gardener 1.146 on; remove it"},
		{"1.145", "featureGates.VPAInPlaceUpdates: false", ""},
		{"1.154", "featureGates.DisableNginxIngressInSeed: false", ""},
		{"1.147", "featureGates.RemoveHTTPProxyLegacyPort: true", "error: needs Gardener 1.148 or later; remove it"},
		{"1.148", "featureGates.RemoveHTTPProxyLegacyPort: false", ""},
		{"1.150", "featureGates.Teleport: true", "error: a gardenlet has no such feature gate; remove it"},
		{"", "seedConfig.spec.dns.ingressDomain: a.example.com", "warning: is gone by Gardener 1.155; use ingress.domain"},
		{"1.155", "seedConfig.spec.dns.ingressDomain: a.example.com", "error: is gone by Gardener 1.155; use ingress.domain"},
		{"1.150", "seedConfig.spec.settings.shootDNS: {}", "warning: was not checked, and is gone by Gardener 1.155, perhaps by 1.150; remove it"},
		{"1.15", "logLevel: info", `gardenlet: parameters.gardenerVersion must be a release from "1.140" to "1.155", in quotes, not "1.15"`},
		{"1.156", "logLevel: info", `gardenlet: parameters.gardenerVersion must be a release from "1.140" to "1.155", in quotes, not "1.156"`},
	} {
		verdict := set.Review(t.Context(), validators.Review{
			Operation:  validators.Stored,
			Object:     ruletest.JSON(t, sampleConfiguration, test.change),
			Parameters: []byte(`{"gardenerVersion": "` + test.release + `"}`),
		})
		var got []string
		for _, finding := range append(verdict.Errors, verdict.Warnings...) {
			got = append(got, string(finding.Severity)+": "+finding.Message)
		}
		if got := verdict.Reason + strings.Join(got, "\n"); got != test.want {
			t.Errorf("%s in %q: got %q, want %q", test.change, test.release, got, test.want)
		}
	}
}

func TestRemovedGatesInAManifest(t *testing.T) {
	for gate, want := range map[string]validators.Result{"VPAInPlaceUpdates": validators.Valid, "HVPA": validators.Invalid, "Teleport": validators.Invalid} {
		verdict := ruletest.Set(t, New()).Review(t.Context(), validators.Review{
			Operation: validators.Create, Manifest: true, Object: ruletest.JSON(t, sampleConfiguration, "featureGates."+gate+": true"),
		})
		if verdict.Result != want || len(verdict.Errors)+len(verdict.Warnings) != 1 {
			t.Errorf("%s: want %s with one finding, got %+v", gate, want, verdict)
		}
	}
}
