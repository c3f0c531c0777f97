package shoot

import (
	"crypto/x509"
	"encoding/pem"
	"regexp"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	ruleNodeMetadata = &validators.Rule{
		ID:      "shoot/worker-metadata",
		Summary: "The labels and annotations for a pool's nodes are valid.",
		Refuses: examples{set(secondPool+".labels", "{workload: batch jobs}")},
		Accepts: examples{set(secondPool+".annotations", "{example.com/workload: batch jobs}")},
	}
	ruleTaints = &validators.Rule{
		ID:      "shoot/taints",
		Summary: "A pool's taints are valid, unique by key and effect, and not Gardener's own.",
		Refuses: examples{set(secondPool+".taints[0].effect", "Never"), set(secondPool+".taints[1]", "{key: workload, effect: NoSchedule}")},
		Accepts: examples{set(secondPool+".taints[1]", "{key: workload, effect: NoExecute}")},
	}
	ruleCRI = &validators.Rule{
		ID:      "shoot/container-runtime",
		Summary: "The CRI is containerd, and each further runtime has a type of its own.",
		Refuses: examples{set(firstPool+".cri.name", "docker"), below("[1].type", set(firstPool+".cri.containerRuntimes", "[{type: gvisor}, {type: gvisor}]"))},
		Accepts: examples{set(firstPool+".cri.containerRuntimes", "[{type: gvisor}]")},
	}
	ruleSysctls = &validators.Rule{
		ID:      "shoot/sysctls",
		Summary: "Each sysctl has a well-formed name and a value.",
		Refuses: examples{set(firstPool+".sysctls[vm.max_map_count]", `""`), set("spec.provider.workersSettings.sysctls[vm..swappiness]", `"10"`)},
		Accepts: examples{set(firstPool+".sysctls[net.ipv4.conf.*.rp_filter]", `"2"`)},
	}
	ruleCABundle = &validators.Rule{
		ID:      "shoot/ca-bundle",
		Summary: "A pool's CA bundle starts with a certificate in PEM.",
		Refuses: examples{set(firstPool+".caBundle", "LS0tLS1CRUdJTg==")},
		Accepts: examples{{}},
	}
)

func (c *check) node(at *field.Path, pool *v1beta1.Worker) {
	c.labels(ruleNodeMetadata, at.Child("labels"), pool.Labels)
	c.annotations(ruleNodeMetadata, at.Child("annotations"), pool.Annotations)
	c.taints(at, pool.Taints)
	c.sysctls(at, pool.Sysctls)
	if pool.CRI != nil {
		c.containerRuntimes(at.Child("cri"), pool.CRI)
	}
	if pool.CABundle != nil && !startsWithCertificate(*pool.CABundle) {
		c.Invalid(ruleCABundle, at.Child("caBundle"), "must be X.509 certificates in PEM, not encoded any further")
	}
}

func startsWithCertificate(bundle string) bool {
	block, _ := pem.Decode([]byte(bundle))
	if block == nil || block.Type != "CERTIFICATE" {
		return false
	}
	_, err := x509.ParseCertificate(block.Bytes)
	return err == nil
}

func (c *check) taints(pool *field.Path, taints []corev1.Taint) {
	seen := gardener.Seen{}
	for i, taint := range taints {
		at := pool.Child("taints").Index(i)
		c.taintKey(ruleTaints, at.Child("key"), taint.Key)
		c.labelValue(ruleTaints, at.Child("value"), taint.Value)
		if s := c.section(ruleTaints, at); taint.Effect == "" {
			s.required("effect", "must be NoSchedule, PreferNoSchedule or NoExecute")
		} else {
			oneOf(s, "effect", &taint.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
		}
		if seen.Repeats(taint.Key + "\x00" + string(taint.Effect)) {
			c.Duplicate(ruleTaints, at, "an earlier taint has this key and effect; keep one")
		}
	}
}

func (c *check) taintKey(rule *validators.Rule, at *field.Path, key string) {
	gardener.QualifiedName(c.Check, rule, at, key)
	if key == constants.TaintNodeCriticalComponentsNotReady {
		c.Forbidden(rule, at, "Gardener sets this taint itself; use another key")
	}
}

func (c *check) containerRuntimes(at *field.Path, cri *v1beta1.CRI) {
	oneOf(c.section(ruleCRI, at), "name", &cri.Name, v1beta1.CRINameContainerD)
	seen := gardener.Seen{}
	for i, runtime := range cri.ContainerRuntimes {
		at := at.Child("containerRuntimes").Index(i).Child("type")
		if runtime.Type == "" {
			c.Required(ruleCRI, at, "must name the runtime, such as gvisor")
		}
		if seen.Repeats(runtime.Type) {
			c.Duplicate(ruleCRI, at, "is already listed; name each runtime once")
		}
	}
}

var (
	sysctlDirectory = regexp.MustCompile(`^(\*|[[:alnum:]-][\w/-]*)$`)
	sysctlFile      = regexp.MustCompile(`^[\w/-]*[[:alnum:]]$`)
)

func (c *check) sysctls(parent *field.Path, sysctls map[string]string) {
	// A sysctl is a file, so Linux's limits on names and paths hold.
	const maxPart, maxName = 255, 4096 - len("/proc/sys/")
	for name, value := range sysctls {
		at, parts := fieldpath.Member(parent.Child("sysctls"), name), strings.Split(name, ".")
		last := len(parts) - 1
		if !sysctlFile.MatchString(parts[last]) || len(parts[last]) > maxPart ||
			slices.ContainsFunc(parts[:last], func(part string) bool { return len(part) > maxPart || !sysctlDirectory.MatchString(part) }) {
			c.Invalid(ruleSysctls, at, "must be named like net.ipv4.ip_forward, in parts of at most %d characters; * may stand for any part but the last", maxPart)
		}
		if len(name) > maxName {
			c.Report(ruleSysctls, field.ErrorTypeTooLong, at, "its name must have at most %d characters", maxName)
		}
		if value == "" {
			c.Required(ruleSysctls, at, "must have a value")
		}
	}
}
