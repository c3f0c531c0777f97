package kubernetes

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/apps"
)

// placeVolumeErrors corrects the paths of a StatefulSet's errors. The server validates a list
// of volumes that starts with one for each claim template, in any order.
func placeVolumeErrors(errs field.ErrorList, set *apps.StatefulSet) {
	const volumes = "spec.template.spec.volumes["
	templates := map[string]int{}
	for i, template := range set.Spec.VolumeClaimTemplates {
		templates[template.Name] = i
	}
	var own []int
	for i, volume := range set.Spec.Template.Spec.Volumes {
		if _, isReplaced := templates[volume.Name]; !isReplaced {
			own = append(own, i)
		}
	}
	for _, err := range errs {
		inList, isVolume := strings.CutPrefix(err.Field, volumes)
		number, rest, _ := strings.Cut(inList, "]")
		index, notNumber := strconv.Atoi(number)
		switch {
		case !isVolume || notNumber != nil:
		case index < len(templates):
			name, _ := err.BadValue.(string)
			err.Field = field.NewPath("spec", "volumeClaimTemplates").Index(templates[name]).Child("metadata", "name").String()
		case index-len(templates) < len(own):
			err.Field = volumes + strconv.Itoa(own[index-len(templates)]) + "]" + rest
		}
	}
}
