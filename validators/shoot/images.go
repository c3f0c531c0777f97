package shoot

import (
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	verificationPolicy    = "imagePullCredentialsVerificationPolicy"
	verificationAllowlist = "preloadedImagesVerificationAllowlist"
	allowlisting          = "spec.provider.workers[1].kubernetes: null\n" + kubeletPath + "." + verificationPolicy + ": NeverVerifyAllowlistedImages\n"
)

var (
	ruleImageCollection = &validators.Rule{
		ID:      "shoot/kubelet-image-gc",
		Summary: "The kubelet's image collection has a low threshold below the high one, and no negative age.",
		Why:     "In spec.kubernetes.kubelet the thresholds default to 40 and 50.",
		Refuses: examples{set(kubeletPath+".imageGCLowThresholdPercent", "60")},
		Accepts: examples{set(kubeletPath, "{imageGCLowThresholdPercent: 60, imageGCHighThresholdPercent: 80}")},
	}
	ruleImagePulls = &validators.Rule{
		ID:      "shoot/kubelet-image-pulls",
		Summary: "The kubelet's limits on image pulls are in range, and pulls are not both serial and parallel.",
		Refuses: examples{below(".maxParallelImagePulls", set(kubeletPath, "{serializeImagePulls: true, maxParallelImagePulls: 4}"))},
		Accepts: examples{set(kubeletPath+".maxParallelImagePulls", "4")},
	}
	ruleImageVerification = &validators.Rule{
		ID:      "shoot/kubelet-image-verification",
		Summary: "A policy for verifying pull credentials is known and runs on Kubernetes 1.35 or later, and its allowlist names repositories.",
		Refuses: examples{
			given(on134, set(kubeletPath+"."+verificationPolicy, "AlwaysVerify")),
			given(allowlisting, set(kubeletPath+"."+verificationAllowlist+"[0]", "registry.example.com/pause:3.10")),
		},
		Accepts: examples{given(allowlisting, set(kubeletPath+"."+verificationAllowlist, "[registry.example.com/pause, registry.example.com/base/*]"))},
	}
)

func (c *check) imageCollection(at *field.Path, k *v1beta1.KubeletConfig) {
	s, low, high := c.section(ruleImageCollection, at), k.ImageGCLowThresholdPercent, k.ImageGCHighThresholdPercent
	s.lastsAtLeast("imageMinimumGCAge", inWholeSeconds(k.ImageMinimumGCAge), 0)
	s.lastsAtLeast("imageMaximumGCAge", inWholeSeconds(k.ImageMaximumGCAge), 0)
	between(s, "imageGCLowThresholdPercent", low, 0, 100)
	between(s, "imageGCHighThresholdPercent", high, 0, 100)
	if low != nil && high != nil && *low >= *high {
		s.forbidden("imageGCLowThresholdPercent", "is %d, and must be below imageGCHighThresholdPercent, which is %d", *low, *high)
	}
}

func inWholeSeconds(d *metav1.Duration) *metav1.Duration {
	return &metav1.Duration{Duration: valueOf(d).Truncate(time.Second)}
}

func (c *check) imagePulls(at *field.Path, k *v1beta1.KubeletConfig) {
	s := c.section(ruleImagePulls, at)
	atLeast(s, "registryPullQPS", k.RegistryPullQPS, 0)
	atLeast(s, "registryBurst", k.RegistryBurst, 0)
	atLeast(s, "maxParallelImagePulls", k.MaxParallelImagePulls, 1)
	if valueOf(k.SerializeImagePulls) && valueOf(k.MaxParallelImagePulls) > 1 {
		s.forbidden("maxParallelImagePulls", "above 1 it needs serializeImagePulls: false")
	}
}

func (c *check) imageVerification(at *field.Path, k *v1beta1.KubeletConfig, versions []version) {
	s, policy := c.section(ruleImageVerification, at), k.ImagePullCredentialsVerificationPolicy
	if policy != nil {
		oneOf(s, verificationPolicy, policy, v1beta1.AlwaysVerify, v1beta1.NeverVerify, v1beta1.NeverVerifyAllowlistedImages, v1beta1.NeverVerifyPreloadedImages)
		if i := slices.IndexFunc(versions, func(v version) bool { return v.before(35) }); i >= 0 {
			s.forbidden(verificationPolicy, "needs Kubernetes 1.35, and these settings are for a kubelet on %s; upgrade first", versions[i].text)
		}
		if isTurnedOff(k.FeatureGates, "KubeletEnsureSecretPulledImages") {
			s.forbidden(verificationPolicy, "needs the gate KubeletEnsureSecretPulledImages; remove one of the two")
		}
	}
	if k.PreloadedImagesVerificationAllowlist != nil && valueOf(policy) != v1beta1.NeverVerifyAllowlistedImages {
		s.forbidden(verificationAllowlist, "needs %s: %s", verificationPolicy, v1beta1.NeverVerifyAllowlistedImages)
		return
	}
	for i, pattern := range k.PreloadedImagesVerificationAllowlist {
		if !isRepositoryPattern(pattern) {
			c.Invalid(ruleImageVerification, at.Child(verificationAllowlist).Index(i), "must be an image without tag or digest, or a prefix followed by /*")
		}
	}
}

func isRepositoryPattern(pattern string) bool {
	if prefix, isWildcard := strings.CutSuffix(pattern, "/*"); isWildcard {
		return prefix != "" && !strings.Contains(prefix, "*") && pattern == strings.TrimSpace(pattern)
	}
	image, err := reference.Parse(pattern)
	named, isNamed := image.(reference.Named)
	return err == nil && isNamed && reference.IsNameOnly(named)
}
