package gardenlet

import (
	"strings"

	gardenerv1 "github.com/gardener/gardener/pkg/apis/core/v1"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var deploymentRules = []*validators.Rule{ruleDeployment, ruleImage, ruleChart}

var (
	ruleDeployment = &validators.Rule{
		ID:      "gardenlet/deployment",
		Summary: "The gardenlet's deployment has counts that are not negative, and a valid service account name, labels and annotations.",
		Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.replicaCount: -1", Field: "spec.deployment.replicaCount"}},
		Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.replicaCount: 3"}},
	}
	ruleImage = &validators.Rule{
		ID:      "gardenlet/image",
		Summary: "The gardenlet's image is given by ref or by repository and tag, with a known pull policy.",
		Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.image: {ref: registry.example.com/gardenlet, tag: v1.155.2}", Field: "spec.deployment.image"}},
		Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.image: {repository: registry.example.com/gardenlet, tag: v1.155.2}"}},
	}
	ruleChart = &validators.Rule{
		ID:      "gardenlet/chart",
		Summary: "A Gardenlet's chart is given by ref, or by repository with a tag or a SHA-256 digest.",
		Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.helm.ociRepository: {repository: registry.example.com/chart}", Field: "spec.deployment.helm.ociRepository"}},
		Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.helm.ociRepository: {repository: registry.example.com/chart, tag: v1.155.2}"}},
	}
)

func (c check) deployment(at *field.Path, deployment *management.GardenletDeployment) {
	notNegative(c, ruleDeployment, at.Child("replicaCount"), deployment.ReplicaCount)
	notNegative(c, ruleDeployment, at.Child("revisionHistoryLimit"), deployment.RevisionHistoryLimit)
	if deployment.ServiceAccountName != nil {
		gardener.DNSSubdomain(c.Check, ruleDeployment, at.Child("serviceAccountName"), *deployment.ServiceAccountName)
	}
	c.labels(ruleDeployment, at.Child("podLabels"), deployment.PodLabels)
	c.annotations(ruleDeployment, at.Child("podAnnotations"), deployment.PodAnnotations)
	if deployment.Image != nil {
		c.image(at.Child("image"), deployment.Image)
	}
}

func (c check) image(at *field.Path, image *management.Image) {
	for name, value := range map[string]*string{"ref": image.Ref, "repository": image.Repository, "tag": image.Tag} {
		if value != nil && *value == "" {
			c.Invalid(ruleImage, at.Child(name), "is empty; give it a value or remove it")
		}
	}
	if image.Ref != nil && (image.Repository != nil || image.Tag != nil) {
		c.Forbidden(ruleImage, at, "give either ref, or repository and tag")
	}
	if image.PullPolicy != nil {
		gardener.OneOf(c.Check, ruleImage, at.Child("pullPolicy"), *image.PullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	}
}

func (c check) chart(at *field.Path, chart gardenerv1.OCIRepository) {
	given := func(value *string) bool { return value != nil && *value != "" }
	switch {
	case !given(chart.Ref) && !given(chart.Repository):
		c.Required(ruleChart, at, "must locate the gardenlet's chart, by ref or by repository")
	case chart.Ref != nil:
		for name, value := range map[string]*string{"repository": chart.Repository, "tag": chart.Tag, "digest": chart.Digest} {
			if given(value) {
				c.Forbidden(ruleChart, at.Child(name), "remove it or ref; ref is the whole reference")
			}
		}
	default:
		if !given(chart.Tag) && !given(chart.Digest) {
			c.Required(ruleChart, at, "needs a tag or a digest beside the repository")
		}
		if chart.Digest != nil && !strings.HasPrefix(*chart.Digest, "sha256:") {
			c.Invalid(ruleChart, at.Child("digest"), "must have the form sha256:HEX")
		}
	}
}
