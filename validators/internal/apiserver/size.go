package apiserver

import (
	"bytes"
	"fmt"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// Kubernetes' validation cannot be interrupted, and compares the items of many lists in
// pairs. These limits are for all the lists of one name in an object together.
const (
	maxItems = 10_000
	// maxCostlyItems is for lists in which a pair is slow to compare, or can give a warning.
	maxCostlyItems = 1_000
	// maxClaimBytes is needed because the error of each unknown claim lists all of a Pod's.
	maxClaimBytes = 64 << 10
)

var costlyLists = map[string]bool{
	"ports": true, "items": true, "sources": true, "tolerations": true,
	"claims": true, "resourceClaims": true, "volumeDevices": true, "topologySpreadConstraints": true,
	"containers": true, "initContainers": true, "ephemeralContainers": true, "matchLabelKeys": true, "mismatchLabelKeys": true,
}

// judgedMaps have entries that are judged one by one, and the same limit as a list.
var judgedMaps = map[string]bool{
	"annotations": true, "labels": true, "matchLabels": true, "nodeSelector": true, "selector": true, "limits": true,
	"requests": true, "overhead": true, "hard": true, "data": true, "binaryData": true, "stringData": true,
}

// CheckSize refuses a JSON object that Kubernetes' validation could take too long over.
// The error reads as a reason why the object is unchecked.
func CheckSize(document []byte) error {
	// Each item and entry follows a bracket, a brace or a comma.
	count := func(mark string) int { return bytes.Count(document, []byte(mark)) }
	if len(document) <= maxClaimBytes && count("[")+count("{")+count(",") <= maxCostlyItems {
		return nil
	}
	return itemCounts{}.add("", jsonscan.Index(document))
}

type itemCounts map[string]int

func (counts itemCounts) add(name string, value jsonscan.Value) error {
	switch {
	case value.IsObject():
		for key, member := range value.Members() {
			if judgedMaps[name] {
				if counts[name]++; counts[name] > maxItems {
					return fmt.Errorf("the maps named %q have more than the limit of %d entries", name, maxItems)
				}
			}
			if !member.IsObject() && !member.IsList() {
				continue
			}
			if err := counts.add(string(key.Text()), member); err != nil {
				return err
			}
		}
	case name == "resourceClaims" && len(value.Raw()) > maxClaimBytes:
		return fmt.Errorf("its resourceClaims have more than the limit of %d bytes", maxClaimBytes)
	case value.IsList():
		limit := maxItems
		if costlyLists[name] {
			limit = maxCostlyItems
		}
		for item := range value.Items() {
			if counts[name]++; counts[name] > limit {
				return fmt.Errorf("the lists named %.100q have more than the limit of %d items", name, limit)
			}
			if err := counts.add(name, item); err != nil {
				return err
			}
		}
	}
	return nil
}
