package customresource

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/core"
	coreconversion "k8s.io/kubernetes/pkg/apis/core/v1"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// validate returns Kubernetes' errors for a Pod that is made from the fragment.
func (f *podFragment) validate() (field.ErrorList, error) {
	apiserver.SetUp()
	// A Pod's own defaults would copy each faulty limit into the requests.
	template := corev1.PodTemplate{Template: corev1.PodTemplateSpec{Spec: f.Spec}}
	coreconversion.SetObjectDefaults_PodTemplate(&template)
	spec := &template.Template.Spec
	// Admission gives each Pod a service account.
	spec.ServiceAccountName = cmp.Or(spec.ServiceAccountName, "default")
	spec.DeprecatedServiceAccount = spec.ServiceAccountName
	switch grace := f.Spec.TerminationGracePeriodSeconds; {
	case grace == nil:
		// The controller's may be long enough for any sleep in a hook.
		spec.TerminationGracePeriodSeconds = new(int64(math.MaxInt32))
	case *grace < 0:
		// The server does the same to a Pod.
		spec.TerminationGracePeriodSeconds = new(int64(1))
	}

	pod := core.Pod{ObjectMeta: metav1.ObjectMeta{Name: "0", Namespace: "default", Labels: f.Metadata.Labels, Annotations: f.Metadata.Annotations}}
	if err := coreconversion.Convert_v1_PodSpec_To_core_PodSpec(spec, &pod.Spec, nil); err != nil {
		return nil, err
	}
	podutil.DropDisabledPodFields(&pod, nil)
	return corevalidation.ValidatePodCreate(&pod, podutil.GetValidationOptionsFromPodSpecAndMeta(&pod.Spec, nil, &pod.ObjectMeta, nil)), nil
}

// podFault is a fault that the Pod would have if its controller added nothing.
type podFault struct {
	apiserver.Fault
	// pod is the template as it was written, and path leads through it.
	pod  map[string]any
	path string
	// badText is the text that Kubernetes objects to, if any.
	badText string
}

// No merge reaches into a toleration or into one condition of a selector.
var takenWhole = regexp.MustCompile(`^spec\.[\w.\[\]]*?(tolerations|matchExpressions|matchFields)\[\d+\]`)

// unitOf cuts a path short at such an item.
func unitOf(path string) string { return cmp.Or(takenWhole.FindString(path), path) }

// Kubernetes blames these on a field that is written, though another is missing. Only
// their words tell them apart.
var (
	missingFromPod = []string{
		"must specify one of",
		"container not found",
		"HugePages require cpu or memory",
		"must not be specified when labelSelector is not set",
		"may not be set for containers with empty `spec.os.name`",
		"`hostUsers` must be false",
	}
	missingFromContainer = map[string]string{
		"may not be set for init containers without restartPolicy=Always":            "restartPolicy",
		"must not be set to 'RestartContainer' for non-sidecar initContainers":       "restartPolicy",
		"Bidirectional mount propagation is available only to privileged containers": "securityContext.privileged",
	}
)

// mayBeCompleted says whether a controller can mend the fault by adding to the Pod.
func (f podFault) mayBeCompleted() bool {
	switch {
	case f.Type == field.ErrorTypeTypeInvalid, takenWhole.MatchString(f.path):
		return false
	case f.Class == apiserver.Required, f.Class == apiserver.Reference, !f.Written, f.isUnset():
		return true
	}
	for words, missing := range missingFromContainer {
		if strings.HasSuffix(f.Message, words) {
			// A container without an image is merged into one of the controller's.
			container := f.path[:strings.IndexByte(f.path, ']')+1]
			image, _ := f.valueAt(container + ".image").(string)
			return image == "" && f.valueAt(container+"."+missing) == nil
		}
	}
	return slices.ContainsFunc(missingFromPod, func(words string) bool { return strings.Contains(f.Message, words) })
}

// isUnset is for the values that Go clients write in place of a missing one.
func (f podFault) isUnset() bool {
	value := f.valueAt(f.path)
	return value == "" || value == int64(0) && strings.HasSuffix(f.path, ".port")
}

// Controllers spell these {{name}}, $(NAME), ${NAME} or {name}.
var placeholder = regexp.MustCompile(`\{\{.+\}\}|\$\(.+\)|\$\{.+\}|\{\w+\}`)

func (f podFault) hasPlaceholder() bool {
	text, _ := f.valueAt(f.path).(string)
	return placeholder.MatchString(cmp.Or(f.badText, text))
}

func (f podFault) valueAt(path string) any {
	if at := fieldpath.Resolve(f.pod, path); at.Missing == "" {
		return at.Value
	}
	return nil
}
