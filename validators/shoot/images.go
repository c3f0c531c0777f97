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
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	verificationPolicy    = "imagePullCredentialsVerificationPolicy"
	verificationAllowlist = "preloadedImagesVerificationAllowlist"
	allowlisting          = "spec.provider.workers[1].kubernetes: null\n" + kubeletPath + "." + verificationPolicy + ": NeverVerifyAllowlistedImages\n"
)

var (
	imageRules = []*validators.Rule{ruleImageCollection, ruleImagePulls, ruleImageVerification}

	ruleImageCollection = &validators.Rule{
		ID:      "shoot/kubelet-image-gc",
		Summary: "The kubelet's image collection has a low threshold below the high one, and no negative age.",
		Why:     "In spec.kubernetes.kubelet the thresholds default to 40 and 50.",
		Refuses: []validators.Example{{Change: kubeletPath + ".imageGCLowThresholdPercent: 60", Field: kubeletPath + ".imageGCLowThresholdPercent"}},
		Accepts: []validators.Example{{Change: kubeletPath + ": {imageGCLowThresholdPercent: 60, imageGCHighThresholdPercent: 80}"}},
	}
	ruleImagePulls = &validators.Rule{
		ID:      "shoot/kubelet-image-pulls",
		Summary: "The kubelet's limits on image pulls are in range, and pulls are not both serial and parallel.",
		Refuses: []validators.Example{{Change: kubeletPath + ": {serializeImagePulls: true, maxParallelImagePulls: 4}", Field: kubeletPath + ".maxParallelImagePulls"}},
		Accepts: []validators.Example{{Change: kubeletPath + ".maxParallelImagePulls: 4"}},
	}
	ruleImageVerification = &validators.Rule{
		ID:      "shoot/kubelet-image-verification",
		Summary: "A policy for verifying pull credentials is known and runs on Kubernetes 1.35 or later, and its allowlist names repositories.",
		Refuses: []validators.Example{
			{Before: on134, Change: kubeletPath + "." + verificationPolicy + ": AlwaysVerify", Field: kubeletPath + "." + verificationPolicy},
			{Before: allowlisting, Change: kubeletPath + "." + verificationAllowlist + "[0]: registry.example.com/pause:3.10", Field: kubeletPath + "." + verificationAllowlist + "[0]"},
		},
		Accepts: []validators.Example{{Before: allowlisting, Change: kubeletPath + "." + verificationAllowlist + ": [registry.example.com/pause, registry.example.com/base/*]"}},
	}
)

func (c *check) imageCollection(at *field.Path, k *v1beta1.KubeletConfig) {
	f, low, high := c.field(ruleImageCollection, at), k.ImageGCLowThresholdPercent, k.ImageGCHighThresholdPercent
	fields.DurationAtLeast(f.Child("imageMinimumGCAge"), inWholeSeconds(k.ImageMinimumGCAge), 0)
	fields.DurationAtLeast(f.Child("imageMaximumGCAge"), inWholeSeconds(k.ImageMaximumGCAge), 0)
	fields.Between(f.Child("imageGCLowThresholdPercent"), low, 0, 100)
	fields.Between(f.Child("imageGCHighThresholdPercent"), high, 0, 100)
	if low != nil && high != nil && *low >= *high {
		f.Child("imageGCLowThresholdPercent").Forbidden("is %d, and must be below imageGCHighThresholdPercent, which is %d", *low, *high)
	}
}

func inWholeSeconds(d *metav1.Duration) *metav1.Duration {
	return &metav1.Duration{Duration: valueOf(d).Truncate(time.Second)}
}

func (c *check) imagePulls(at *field.Path, k *v1beta1.KubeletConfig) {
	f := c.field(ruleImagePulls, at)
	fields.AtLeast(f.Child("registryPullQPS"), k.RegistryPullQPS, 0)
	fields.AtLeast(f.Child("registryBurst"), k.RegistryBurst, 0)
	fields.AtLeast(f.Child("maxParallelImagePulls"), k.MaxParallelImagePulls, 1)
	if valueOf(k.SerializeImagePulls) && valueOf(k.MaxParallelImagePulls) > 1 {
		f.Child("maxParallelImagePulls").Forbidden("above 1 it needs serializeImagePulls: false")
	}
}

func (c *check) imageVerification(at *field.Path, k *v1beta1.KubeletConfig, versions []version) {
	f, policy := c.field(ruleImageVerification, at), k.ImagePullCredentialsVerificationPolicy
	if policy != nil {
		fields.OneOf(f.Child(verificationPolicy), policy, v1beta1.AlwaysVerify, v1beta1.NeverVerify, v1beta1.NeverVerifyAllowlistedImages, v1beta1.NeverVerifyPreloadedImages)
		if i := slices.IndexFunc(versions, func(v version) bool { return v.before(35) }); i >= 0 {
			f.Child(verificationPolicy).Forbidden("needs Kubernetes 1.35, and these settings are for a kubelet on %s; upgrade first", versions[i].text)
		}
		if isTurnedOff(k.FeatureGates, "KubeletEnsureSecretPulledImages") {
			f.Child(verificationPolicy).Forbidden("needs the gate KubeletEnsureSecretPulledImages; remove one of the two")
		}
	}
	if k.PreloadedImagesVerificationAllowlist != nil && valueOf(policy) != v1beta1.NeverVerifyAllowlistedImages {
		f.Child(verificationAllowlist).Forbidden("needs %s: %s", verificationPolicy, v1beta1.NeverVerifyAllowlistedImages)
	}
	for i, pattern := range k.PreloadedImagesVerificationAllowlist {
		if f := f.Child(verificationAllowlist).Index(i); !isRepositoryPattern(pattern) {
			f.Invalid("must be an image without tag or digest, or a prefix followed by /*")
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
