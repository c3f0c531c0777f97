package shoot

import (
	"strconv"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
)

var (
	ruleEviction = &validators.Rule{
		ID:      "shoot/kubelet-eviction",
		Summary: "Eviction thresholds are quantities or percentages, and no eviction setting is negative.",
		Refuses: examples{set(kubeletPath+".evictionHard.memoryAvailable", "100MB"), set(kubeletPath+".evictionSoft.imageFSAvailable", "110%")},
		Accepts: examples{set(kubeletPath+".evictionSoft", "{memoryAvailable: 200Mi, imageFSAvailable: 10%}")},
	}
	ruleInodeEviction = &validators.Rule{
		ID:      "shoot/kubelet-inode-eviction",
		Summary: "nodeFSInodesFree is as valid as the other eviction signals.",
		Why:     "Gardener overlooks this one signal, and passes it to a kubelet that then will not start.",
		Profile: validators.Recommended,
		Refuses: examples{set(kubeletPath+".evictionHard.nodeFSInodesFree", "few"), set(kubeletPath+".evictionMinimumReclaim.nodeFSInodesFree", `"-1"`)},
		Accepts: examples{set(kubeletPath+".evictionHard.nodeFSInodesFree", "5%"), set(kubeletPath+".evictionHard.nodeFSInodesFree", "2.5%")},
	}
)

func (c *check) evictions(at *field.Path, k *v1beta1.KubeletConfig) {
	s, inodes := c.section(ruleEviction, at), c.section(ruleInodeEviction, at)
	s.lastsAtLeast("evictionPressureTransitionPeriod", k.EvictionPressureTransitionPeriod, 0)
	atLeast(s, "evictionMaxPodGracePeriod", k.EvictionMaxPodGracePeriod, 0)
	c.thresholds(at.Child("evictionHard"), k.EvictionHard)
	c.thresholds(at.Child("evictionSoft"), k.EvictionSoft)
	if reclaim := k.EvictionMinimumReclaim; reclaim != nil {
		s := s.child("evictionMinimumReclaim")
		s.amount("memoryAvailable", reclaim.MemoryAvailable)
		s.amount("imageFSAvailable", reclaim.ImageFSAvailable)
		s.amount("imageFSInodesFree", reclaim.ImageFSInodesFree)
		s.amount("nodeFSAvailable", reclaim.NodeFSAvailable)
		inodes.child("evictionMinimumReclaim").amount("nodeFSInodesFree", reclaim.NodeFSInodesFree)
	}
	if grace := k.EvictionSoftGracePeriod; grace != nil {
		s := s.child("evictionSoftGracePeriod")
		s.lastsAtLeast("memoryAvailable", grace.MemoryAvailable, 0)
		s.lastsAtLeast("imageFSAvailable", grace.ImageFSAvailable, 0)
		s.lastsAtLeast("imageFSInodesFree", grace.ImageFSInodesFree, 0)
		s.lastsAtLeast("nodeFSAvailable", grace.NodeFSAvailable, 0)
		inodes.child("evictionSoftGracePeriod").lastsAtLeast("nodeFSInodesFree", grace.NodeFSInodesFree, 0)
	}
}

func (c *check) thresholds(at *field.Path, signals *v1beta1.KubeletConfigEviction) {
	if signals == nil {
		return
	}
	s := c.section(ruleEviction, at)
	s.threshold("memoryAvailable", signals.MemoryAvailable)
	s.threshold("imageFSAvailable", signals.ImageFSAvailable)
	s.threshold("imageFSInodesFree", signals.ImageFSInodesFree)
	s.threshold("nodeFSAvailable", signals.NodeFSAvailable)
	if !isDecimalPercentage(valueOf(signals.NodeFSInodesFree)) {
		c.section(ruleInodeEviction, at).threshold("nodeFSInodesFree", signals.NodeFSInodesFree)
	}
}

// isDecimalPercentage is true of what the kubelet takes, which is more than Gardener does.
func isDecimalPercentage(text string) bool {
	digits, found := strings.CutSuffix(text, "%")
	share, err := strconv.ParseFloat(digits, 64)
	return found && err == nil && share >= 0 && share <= 100
}

func (s section) threshold(name string, text *string) {
	if text == nil {
		return
	}
	if share, isPercentage := percentage(*text); isPercentage && share <= 100 {
		return
	}
	// A huge exponent would take minutes to parse.
	if !jsonscan.IsOddQuantity([]byte(*text)) {
		if amount, err := resource.ParseQuantity(*text); err == nil && amount.Sign() >= 0 {
			return
		}
	}
	s.invalid(name, "must be a quantity such as 200Mi, or a whole percentage up to 100%%")
}

// percentage reads digits and a percent sign. Too many digits give the largest int.
func percentage(text string) (int, bool) {
	digits, found := strings.CutSuffix(text, "%")
	if !found || !isDigits(digits) {
		return 0, false
	}
	share, _ := strconv.Atoi(digits)
	return share, true
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
