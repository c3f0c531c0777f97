package gardenlet

import (
	"strings"

	gardenerv1 "github.com/gardener/gardener/pkg/apis/core/v1"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var deploymentRules = []*validators.Rule{ruleDeployment, ruleImage, ruleChart}

var ruleDeployment = &validators.Rule{
	ID:      "gardenlet/deployment",
	Summary: "The gardenlet's deployment has counts that are not negative, and a valid service account name, labels and annotations.",
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.replicaCount: -1", Field: "spec.deployment.replicaCount"}},
	Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.replicaCount: 3"}},
}

func deployment(at fields.Field, deployment *management.GardenletDeployment) {
	at = at.Under(ruleDeployment)
	fields.AtLeast(at.Child("replicaCount"), deployment.ReplicaCount, 0)
	fields.AtLeast(at.Child("revisionHistoryLimit"), deployment.RevisionHistoryLimit, 0)
	if deployment.ServiceAccountName != nil {
		fields.Is(at.Child("serviceAccountName"), *deployment.ServiceAccountName, fields.Subdomain)
	}
	fields.Labels(at.Child("podLabels"), deployment.PodLabels)
	fields.Annotations(at.Child("podAnnotations"), deployment.PodAnnotations)
	if deployment.Image != nil {
		image(at.Under(ruleImage).Child("image"), deployment.Image)
	}
}

var ruleImage = &validators.Rule{
	ID:      "gardenlet/image",
	Summary: "The gardenlet's image is given by ref or by repository and tag, with a known pull policy.",
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.image: {ref: registry.example.com/gardenlet, tag: v1.155.2}", Field: "spec.deployment.image"}},
	Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.image: {repository: registry.example.com/gardenlet, tag: v1.155.2}"}},
}

func image(at fields.Field, image *management.Image) {
	for name, value := range map[string]*string{"ref": image.Ref, "repository": image.Repository, "tag": image.Tag} {
		if value != nil && *value == "" {
			at.Child(name).Invalid("is empty; give it a value or remove it")
		}
	}
	if image.Ref != nil && (image.Repository != nil || image.Tag != nil) {
		at.Forbidden("give either ref, or repository and tag")
	}
	fields.OneOf(at.Child("pullPolicy"), image.PullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
}

var ruleChart = &validators.Rule{
	ID:      "gardenlet/chart",
	Summary: "A Gardenlet's chart is given by ref, or by repository with a tag or a SHA-256 digest.",
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.helm.ociRepository: {repository: registry.example.com/chart}", Field: "spec.deployment.helm.ociRepository"}},
	Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.deployment.helm.ociRepository: {repository: registry.example.com/chart, tag: v1.155.2}"}},
}

func chart(at fields.Field, chart gardenerv1.OCIRepository) {
	at = at.Under(ruleChart)
	switch {
	case !isGiven(chart.Ref) && !isGiven(chart.Repository):
		at.Required("must locate the gardenlet's chart, by ref or by repository")
	case chart.Ref != nil:
		for name, value := range map[string]*string{"repository": chart.Repository, "tag": chart.Tag, "digest": chart.Digest} {
			if isGiven(value) {
				at.Child(name).Forbidden("remove it or ref; ref is the whole reference")
			}
		}
	default:
		if !isGiven(chart.Tag) && !isGiven(chart.Digest) {
			at.Required("needs a tag or a digest beside the repository")
		}
		if chart.Digest != nil && !strings.HasPrefix(*chart.Digest, "sha256:") {
			at.Child("digest").Invalid("must have the form sha256:HEX")
		}
	}
}
