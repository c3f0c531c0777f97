package customresource

import (
	"fmt"
	"slices"
)

// Kubernetes' validation cannot be interrupted. These limits add to those on a Pod's lists.
const (
	// maxPodMapEntries is for all the maps whose entries are judged one by one.
	maxPodMapEntries = 2_000
	// maxClaimNameBytes is needed because the error of each unknown claim lists all the Pod's.
	maxClaimNameBytes = 8 << 10
)

var judgedMaps = []string{"annotations", "labels", "limits", "matchLabels", "nodeSelector", "overhead", "requests"}

func mapEntriesIn(value any) (count int) {
	items, _ := value.([]any)
	for _, item := range items {
		count += mapEntriesIn(item)
	}
	members, _ := value.(map[string]any)
	for name, member := range members {
		if entries, isMap := member.(map[string]any); isMap && slices.Contains(judgedMaps, name) {
			count += len(entries)
		} else {
			count += mapEntriesIn(member)
		}
	}
	return count
}

// checkSize gets the template from which the fragment was decoded.
func (f *podFragment) checkSize(template map[string]any) error {
	if mapEntriesIn(template) > maxPodMapEntries {
		return fmt.Errorf("its labels, annotations, selectors and resources have more than the limit of %d entries", maxPodMapEntries)
	}
	nameBytes := 0
	for _, claim := range f.Spec.ResourceClaims {
		nameBytes += len(claim.Name)
	}
	if nameBytes > maxClaimNameBytes {
		return fmt.Errorf("the names of its resourceClaims have more than the limit of %d bytes", maxClaimNameBytes)
	}
	return nil
}
