package kubernetes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

var ruleKind = &validators.Rule{
	ID:      "kubernetes/unknown-kind",
	Summary: "The object's kind exists.",
	Why: "This is judged in the groups whose kinds are all known: Kubernetes' own, Knative Serving's and Gardener's. In another " +
		"group, a kind is refused if it is a slip of the pen away from a built-in one, or from one whose CRD was given. " +
		"A stored object may come from a newer server, so its kind is refused only if it is such a slip, or under the upstream profile.",
	Refuses: []validators.Example{
		{As: validators.AsManifest, Change: "kind: Deploymnet", Field: "kind"},
		{As: validators.AsManifest, Change: "apiVersion: v1", Field: "kind"},
		{As: validators.AsManifest, Change: "apiVersion: core.gardener.cloud/v1beta1\nkind: shoot", Field: "kind"},
	},
	Accepts: []validators.Example{{As: validators.AsManifest}},
}

// isUnknown says whether a kind can be told not to exist.
func (v validator) isUnknown(kind schema.GroupVersionKind) bool {
	known, isComplete := knownKinds()[kind.Group]
	if known[kind.Kind] != nil || known[strings.TrimSuffix(kind.Kind, "List")] != nil {
		return false
	}
	// Other tools have files with an apiVersion such as v2 or skaffold/v4, but no CRD's group lacks a dot.
	if !strings.Contains(kind.Group, ".") && (!isComplete || kind.Group == "" && kind.Version != "v1") {
		return len(homesOf(kind.Kind)) > 0
	}
	defined := v.definedKinds(kind.Group)
	if !isComplete && len(defined) == 0 {
		return hasMisspeltGroup(kind)
	}
	return !slices.Contains(defined, kind.Kind) && (isComplete || slices.ContainsFunc(defined, isSlipFor(kind.Kind)))
}

// hasMisspeltGroup is true of a built-in kind in a group such as networking.k8.io.
func hasMisspeltGroup(kind schema.GroupVersionKind) bool {
	for group, kinds := range storedKinds() {
		if _, stored := kinds[kind.Kind]; stored && isSlipFor(kind.Group)(group) {
			return true
		}
	}
	return false
}

func (v validator) definedKinds(group string) []string {
	if v.DefinedKinds == nil {
		return nil
	}
	return v.DefinedKinds(group)
}

// isSlipFor allows for letter case and one more mistake. Real kinds, such as TCPRoute and
// TLSRoute, are often no more than two letters apart.
func isSlipFor(written string) func(kind string) bool {
	written = strings.ToLower(written)
	return func(kind string) bool {
		kind = strings.ToLower(kind)
		switch {
		case len(written) > len(kind)+len("es"):
			return false
		case written == kind+"es" || written == strings.TrimSuffix(kind, "y")+"ies":
			return true
		case withoutDigits(written) == withoutDigits(kind):
			// L2Policy is no slip for L3Policy, nor BucketV2 for Bucket.
			return written == kind
		}
		return len(kind) > shortKind && levenshtein.ComputeDistance(written, kind) == 1 || written == kind+"s" || isSwap(written, kind)
	}
}

// shortKind is the length up to which one letter makes another word, as in VPC and VPN.
const shortKind = 4

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, text)
}

// isSwap says whether the texts differ by the order of two neighbouring letters.
func isSwap(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// homesOf lists the API versions in which Kubernetes stores a kind.
func homesOf(kind string) []string {
	var homes []string
	for group, kinds := range storedKinds() {
		if _, stored := kinds[kind]; stored {
			homes = append(homes, bestVersion(schema.GroupKind{Group: group, Kind: kind}, libraryMinor).GroupVersion().String())
		}
	}
	slices.Sort(homes)
	return homes
}

func (v validator) judgeUnknownKind(c *validators.Check, minor int) error {
	// The cluster's version says nothing of kinds that are not built in.
	if storedKinds()[c.Kind.Group] == nil {
		minor = libraryMinor
	}
	remedy, isSlip := v.remedy(c.Kind)
	if !c.Applies(ruleKind) || !isSlip && !refusesUnknown(c, ruleKind, minor) {
		return validators.ErrSkip
	}
	c.Unwaivable().NotSupported(ruleKind, field.NewPath("kind"), "%s has no kind %q; %s", c.Kind.GroupVersion().String(), c.Kind.Kind, remedy)
	return nil
}

func (v validator) remedy(kind schema.GroupVersionKind) (_ string, isSlip bool) {
	known := slices.Collect(maps.Keys(storedKinds()[kind.Group]))
	if len(known) == 0 {
		known = slices.DeleteFunc(slices.Collect(maps.Keys(knownKinds()[kind.Group])), isPlumbing)
	}
	known = append(known, v.definedKinds(kind.Group)...)
	slices.Sort(known)
	if i := slices.IndexFunc(known, isSlipFor(kind.Kind)); i >= 0 {
		return fmt.Sprintf("did you mean %q?", known[i]), true
	}
	if homes := homesOf(kind.Kind); len(homes) > 0 {
		return "that is a kind of " + strings.Join(homes, " and "), true
	}
	return suggest.Choice(kind.Kind, slices.Compact(known)), false
}

// isPlumbing is true of the kinds that every built-in group has for its requests.
func isPlumbing(kind string) bool {
	return strings.HasSuffix(kind, "List") || strings.HasSuffix(kind, "Options") || kind == "WatchEvent"
}
