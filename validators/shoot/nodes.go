package shoot

import (
	"regexp"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	nodeRules = []*validators.Rule{ruleNodeMetadata, ruleTaints, ruleCRI, ruleSysctls, ruleCABundle}

	ruleNodeMetadata = &validators.Rule{
		ID:      "shoot/worker-metadata",
		Summary: "The labels and annotations for a pool's nodes are valid.",
		Refuses: []validators.Example{{Change: secondPool + ".labels: {workload: batch jobs}", Field: secondPool + ".labels"}},
		Accepts: []validators.Example{{Change: secondPool + ".annotations: {example.com/workload: batch jobs}"}},
	}
	ruleTaints = &validators.Rule{
		ID:      "shoot/taints",
		Summary: "A pool's taints are valid, unique by key and effect, and not Gardener's own.",
		Refuses: []validators.Example{
			{Change: secondPool + ".taints[0].effect: Never", Field: secondPool + ".taints[0].effect"},
			{Change: secondPool + ".taints[1]: {key: workload, effect: NoSchedule}", Field: secondPool + ".taints[1]"},
		},
		Accepts: []validators.Example{{Change: secondPool + ".taints[1]: {key: workload, effect: NoExecute}"}},
	}
	ruleCRI = &validators.Rule{
		ID:      "shoot/container-runtime",
		Summary: "The CRI is containerd, and each further runtime has a type of its own.",
		Refuses: []validators.Example{
			{Change: firstPool + ".cri.name: docker", Field: firstPool + ".cri.name"},
			{Change: firstPool + ".cri.containerRuntimes: [{type: gvisor}, {type: gvisor}]", Field: firstPool + ".cri.containerRuntimes[1].type"},
		},
		Accepts: []validators.Example{{Change: firstPool + ".cri.containerRuntimes: [{type: gvisor}]"}},
	}
	ruleSysctls = &validators.Rule{
		ID:      "shoot/sysctls",
		Summary: "Each sysctl has a well-formed name and a value.",
		Refuses: []validators.Example{
			{Change: firstPool + `.sysctls[vm.max_map_count]: ""`, Field: firstPool + ".sysctls[vm.max_map_count]"},
			{Change: `spec.provider.workersSettings.sysctls[vm..swappiness]: "10"`, Field: "spec.provider.workersSettings.sysctls[vm..swappiness]"},
		},
		Accepts: []validators.Example{{Change: firstPool + `.sysctls[net.ipv4.conf.*.rp_filter]: "2"`}},
	}
	ruleCABundle = &validators.Rule{
		ID:      "shoot/ca-bundle",
		Summary: "A pool's CA bundle starts with a certificate in PEM.",
		Refuses: []validators.Example{{Change: firstPool + ".caBundle: LS0tLS1CRUdJTg==", Field: firstPool + ".caBundle"}},
		Accepts: []validators.Example{{}},
	}
)

func (c *check) node(at *field.Path, pool *v1beta1.Worker) {
	f := c.field(ruleNodeMetadata, at)
	fields.Labels(f.Child("labels"), pool.Labels)
	fields.Annotations(f.Child("annotations"), pool.Annotations)
	taints(f.Under(ruleTaints).Child("taints"), pool.Taints)
	sysctls(f.Under(ruleSysctls).Child("sysctls"), pool.Sysctls)
	if pool.CRI != nil {
		containerRuntimes(f.Under(ruleCRI).Child("cri"), pool.CRI)
	}
	gardener.CABundle(f.Under(ruleCABundle).Child("caBundle"), pool.CABundle)
}

func taints(list fields.Field, taints []corev1.Taint) {
	seen := fields.Seen{}
	for i, taint := range taints {
		f := list.Index(i)
		taintKey(f.Child("key"), taint.Key)
		fields.Is(f.Child("value"), taint.Value, fields.LabelValue)
		if taint.Effect == "" {
			f.Child("effect").Required("must be NoSchedule, PreferNoSchedule or NoExecute")
		} else {
			fields.OneOf(f.Child("effect"), &taint.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
		}
		if seen.Repeats(taint.Key + "\x00" + string(taint.Effect)) {
			f.Duplicate("an earlier taint has this key and effect; keep one")
		}
	}
}

func taintKey(f fields.Field, key string) {
	fields.Is(f, key, fields.LabelKey)
	if key == constants.TaintNodeCriticalComponentsNotReady {
		f.Forbidden("Gardener sets this taint itself; use another key")
	}
}

func containerRuntimes(f fields.Field, cri *v1beta1.CRI) {
	fields.OneOf(f.Child("name"), &cri.Name, v1beta1.CRINameContainerD)
	seen := fields.Seen{}
	for i, runtime := range cri.ContainerRuntimes {
		f := f.Child("containerRuntimes").Index(i).Child("type")
		if runtime.Type == "" {
			f.Required("must name the runtime, such as gvisor")
		}
		if seen.Repeats(runtime.Type) {
			f.Duplicate("is already listed; name each runtime once")
		}
	}
}

var (
	sysctlDirectory = regexp.MustCompile(`^(\*|[[:alnum:]-][\w/-]*)$`)
	sysctlFile      = regexp.MustCompile(`^[\w/-]*[[:alnum:]]$`)
)

// A sysctl is a file, so Linux's limits on names and paths hold.
const (
	maxSysctlPart = 255
	maxSysctlName = 4096 - len("/proc/sys/")
)

func sysctls(all fields.Field, values map[string]string) {
	for name, value := range values {
		f := all.Member(name)
		if !isSysctlName(name) {
			f.Invalid("must be named like net.ipv4.ip_forward, in parts of at most %d characters; * may stand for any part but the last", maxSysctlPart)
		}
		if len(name) > maxSysctlName {
			f.Report(field.ErrorTypeTooLong, "its name must have at most %d characters", maxSysctlName)
		}
		if value == "" {
			f.Required("must have a value")
		}
	}
}

func isSysctlName(name string) bool {
	for {
		part, rest, isDirectory := strings.Cut(name, ".")
		if !isDirectory {
			return len(part) <= maxSysctlPart && sysctlFile.MatchString(part)
		}
		if len(part) > maxSysctlPart || !sysctlDirectory.MatchString(part) {
			return false
		}
		name = rest
	}
}
