package shoot

import (
	"strconv"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	evictionRules = []*validators.Rule{ruleEviction, ruleInodeEviction}

	ruleEviction = &validators.Rule{
		ID:      "shoot/kubelet-eviction",
		Summary: "Eviction thresholds are quantities or percentages, and no eviction setting is negative.",
		Refuses: []validators.Example{
			{Change: kubeletPath + ".evictionHard.memoryAvailable: 100MB", Field: kubeletPath + ".evictionHard.memoryAvailable"},
			{Change: kubeletPath + ".evictionSoft.imageFSAvailable: 110%", Field: kubeletPath + ".evictionSoft.imageFSAvailable"},
		},
		Accepts: []validators.Example{{Change: kubeletPath + ".evictionSoft: {memoryAvailable: 200Mi, imageFSAvailable: 10%}"}},
	}
	ruleInodeEviction = &validators.Rule{
		ID:      "shoot/kubelet-inode-eviction",
		Summary: "nodeFSInodesFree is as valid as the other eviction signals.",
		Why:     "Gardener overlooks this one signal, and passes it to a kubelet that then will not start.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{Change: kubeletPath + ".evictionHard.nodeFSInodesFree: few", Field: kubeletPath + ".evictionHard.nodeFSInodesFree"},
			{Change: kubeletPath + `.evictionMinimumReclaim.nodeFSInodesFree: "-1"`, Field: kubeletPath + ".evictionMinimumReclaim.nodeFSInodesFree"},
		},
		Accepts: []validators.Example{{Change: kubeletPath + ".evictionHard.nodeFSInodesFree: 5%"}, {Change: kubeletPath + ".evictionHard.nodeFSInodesFree: 2.5%"}},
	}
)

func (c *check) evictions(at *field.Path, k *v1beta1.KubeletConfig) {
	f, inodes := c.field(ruleEviction, at), c.field(ruleInodeEviction, at)
	fields.DurationAtLeast(f.Child("evictionPressureTransitionPeriod"), k.EvictionPressureTransitionPeriod, 0)
	fields.AtLeast(f.Child("evictionMaxPodGracePeriod"), k.EvictionMaxPodGracePeriod, 0)
	c.thresholds(at.Child("evictionHard"), k.EvictionHard)
	c.thresholds(at.Child("evictionSoft"), k.EvictionSoft)
	if reclaim := k.EvictionMinimumReclaim; reclaim != nil {
		f := f.Child("evictionMinimumReclaim")
		fields.NonNegativeQuantity(f.Child("memoryAvailable"), reclaim.MemoryAvailable)
		fields.NonNegativeQuantity(f.Child("imageFSAvailable"), reclaim.ImageFSAvailable)
		fields.NonNegativeQuantity(f.Child("imageFSInodesFree"), reclaim.ImageFSInodesFree)
		fields.NonNegativeQuantity(f.Child("nodeFSAvailable"), reclaim.NodeFSAvailable)
		fields.NonNegativeQuantity(inodes.Child("evictionMinimumReclaim").Child("nodeFSInodesFree"), reclaim.NodeFSInodesFree)
	}
	if grace := k.EvictionSoftGracePeriod; grace != nil {
		f := f.Child("evictionSoftGracePeriod")
		fields.DurationAtLeast(f.Child("memoryAvailable"), grace.MemoryAvailable, 0)
		fields.DurationAtLeast(f.Child("imageFSAvailable"), grace.ImageFSAvailable, 0)
		fields.DurationAtLeast(f.Child("imageFSInodesFree"), grace.ImageFSInodesFree, 0)
		fields.DurationAtLeast(f.Child("nodeFSAvailable"), grace.NodeFSAvailable, 0)
		fields.DurationAtLeast(inodes.Child("evictionSoftGracePeriod").Child("nodeFSInodesFree"), grace.NodeFSInodesFree, 0)
	}
}

func (c *check) thresholds(at *field.Path, signals *v1beta1.KubeletConfigEviction) {
	if signals == nil {
		return
	}
	f := c.field(ruleEviction, at)
	evictionThreshold(f.Child("memoryAvailable"), signals.MemoryAvailable)
	evictionThreshold(f.Child("imageFSAvailable"), signals.ImageFSAvailable)
	evictionThreshold(f.Child("imageFSInodesFree"), signals.ImageFSInodesFree)
	evictionThreshold(f.Child("nodeFSAvailable"), signals.NodeFSAvailable)
	if !isDecimalPercentage(valueOf(signals.NodeFSInodesFree)) {
		evictionThreshold(c.field(ruleInodeEviction, at).Child("nodeFSInodesFree"), signals.NodeFSInodesFree)
	}
}

// isDecimalPercentage is true of what the kubelet takes, which is more than Gardener does.
func isDecimalPercentage(text string) bool {
	digits, found := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(digits, 64)
	return found && err == nil && percent >= 0 && percent <= 100
}

func evictionThreshold(f fields.Field, text *string) {
	if text == nil {
		return
	}
	if percent, isPercentage := percentage(*text); isPercentage && percent <= 100 {
		return
	}
	// A huge exponent would take minutes to parse.
	if !jsonscan.IsOddQuantity([]byte(*text)) {
		if amount, err := resource.ParseQuantity(*text); err == nil && amount.Sign() >= 0 {
			return
		}
	}
	f.Invalid("must be a quantity such as 200Mi, or a whole percentage up to 100%%")
}

// percentage reads digits and a percent sign. Too many digits give the largest int.
func percentage(text string) (int, bool) {
	digits, found := strings.CutSuffix(text, "%")
	if !found || !isDigits(digits) {
		return 0, false
	}
	percent, _ := strconv.Atoi(digits)
	return percent, true
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
