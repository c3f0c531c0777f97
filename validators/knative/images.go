package knative

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var imageRules = []*validators.Rule{ruleImage, rulePullPolicy}

var ruleImage = &validators.Rule{
	ID:      "knative/image",
	Summary: "Every container has a well-formed image reference.",
	Refuses: []validators.Example{
		{Change: inApp + ".image: null", Field: inApp + ".image"},
		{Change: inApp + ".image: registry.example.com/Shop/basket", Field: inApp + ".image"},
	},
	Accepts: []validators.Example{{Change: inApp + ".image: basket"}},
}

var rulePullPolicy = &validators.Rule{
	ID:      "knative/pull-policy",
	Summary: "A container's imagePullPolicy is one that Kubernetes has.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{Change: inApp + ".imagePullPolicy: always", Field: inApp + ".imagePullPolicy"}},
	Accepts: []validators.Example{{Change: inApp + ".imagePullPolicy: Always"}},
}

var pullPolicies = []corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}

func checkImage(at fields.Field, container *corev1.Container) {
	if image := at.Under(ruleImage).Child("image"); fields.Present(image, container.Image) && !isImage(container.Image) {
		image.Invalid("must be an image reference such as registry.example.com/team/app:1.0; %s", imageFault(container.Image))
	}
	fields.OneOf(at.Under(rulePullPolicy).Child("imagePullPolicy"), fields.IfSet(&container.ImagePullPolicy), pullPolicies...)
}

func isImage(text string) bool {
	_, err := name.ParseReference(text, name.WeakValidation)
	return err == nil
}

var (
	notInImage = regexp.MustCompile(`[^\w./:@\[\]-]`)
	imageTag   = regexp.MustCompile(`:[^:/]*$`)
)

// imageFault names the cause, which the parser does not. It quotes one character at
// most, as a URL may hold a password.
func imageFault(text string) string {
	tagged, digest, hasDigest := strings.Cut(text, "@")
	tag := imageTag.FindString(tagged)
	repository := strings.TrimSuffix(tagged, tag)
	switch stray := notInImage.FindString(text); {
	case strings.Contains(text, "://"):
		return "leave out the scheme, such as https://"
	case strings.ContainsAny(text, "{}$<>"):
		return "it has a placeholder that was not filled in"
	case stray != "":
		return fmt.Sprintf("it cannot have the character %+q", stray)
	case hasDigest && !isImage("app@"+digest):
		return "what follows @ must be a digest, such as sha256: and 64 lower-case hexadecimal digits"
	case !isImage("app" + tag):
		return "the tag must be 1 to 128 letters, digits, '-', '_' or '.'"
	case !isImage(repository) && isImage(strings.ToLower(repository)):
		return "write the repository in lower case"
	default:
		return "the registry must be HOST or HOST:PORT, and the repository 1 to 255 lower-case letters, digits, '-', '_', '.' or '/'"
	}
}
