package shoot

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
)

// stop is an error after which Gardener looks no further. fieldgate does, since the
// error may be exempt or preexisting, and so has findings that Gardener lacks.
type stop struct {
	reason string
	// at, kind and detail pick Gardener's error. The first and the last are regular expressions.
	at     string
	kind   field.ErrorType
	detail string
	// rules and below bound the findings that are excused. In below, SELF is the error's
	// own path, and PARENT that of the object that has its field.
	rules, below string
}

const (
	forbidden = field.ErrorTypeForbidden
	required  = field.ErrorTypeRequired
	invalid   = field.ErrorTypeInvalid

	kubeletRules   = "kubelet kubelet-swap kubelet-eviction kubelet-image-gc kubelet-image-pulls kubelet-image-verification "
	componentRules = kubeletRules + "feature-gate kubernetes-version removed-field control-plane-autoscaling controller-manager node-mask " +
		"kube-scheduler proxy-mode cluster-autoscaler autoscaler-taints vertical-pod-autoscaler "
	apiServerRules = "admission-plugin admission-plugin-config runtime-config api-server-limits tls-version audit-policy watch-cache " +
		"structured-auth api-audiences token-expiration service-account-issuer encrypted-resources encryption-provider "
	addonRules     = "addon-purpose nginx-ingress addon-settings "
	operationRules = "operation operation-conflict hibernated-operation rotation-state rollout-pools"
	// lastChangeRules are the comparisons that follow that of having workers.
	lastChangeRules = "provider-type in-place-gate update-strategy in-place-change control-plane-backup self-hosted-change " +
		"kubernetes-version version-downgrade skipped-minor network-type network-change ip-families scheduler-name "

	annotationAt = `metadata\.annotations\[(maintenance\.)?gardener\.cloud/operation\]`
	pluginAt     = `spec\.kubernetes\.kubeAPIServer\.admissionPlugins`
	providerAt   = `spec\.dns\.providers\[\d+\]`
)

var stops = []stop{
	{
		reason: "a spec that changes during deletion is not compared further", at: `spec`, kind: forbidden,
		rules: lastChangeRules + "region control-plane-zones credentials-binding-change dns-domain primary-dns-provider-change node-mask workerless-change",
		below: `SELF`,
	},
	{
		reason: "a control plane pool under a new name is not compared with the old one", at: `spec\.provider\.workers`, kind: forbidden, detail: "control plane worker pool",
		rules: "control-plane-backup", below: `SELF\[\d+\]\.controlPlane\.backup`,
	},
	{
		reason: "networking that is removed is not compared further", at: `spec\.networking`, kind: forbidden,
		rules: "network-type network-change ip-families", below: `SELF`,
	},
	{
		reason: "DNS that is removed is not compared further", at: `spec\.dns`, kind: invalid,
		rules: "primary-dns-provider-change", below: `SELF\.providers`,
	},
	{
		reason: "pools that update in place are not compared under a malformed version", at: `spec\.kubernetes\.version`, kind: forbidden, detail: "failed to parse new",
		rules: "in-place-pending", below: `spec\.provider\.workers`,
	},
	{
		reason: "settings for workers are not read in a Shoot without them", at: `spec\..*`, kind: forbidden, detail: "(?i)workerless Shoot cluster",
		rules: componentRules + addonRules + "coredns rotation-period sysctls network-type", below: `SELF`,
	},
	{
		reason: "no component is read without a version", at: `spec\.kubernetes\.version`, kind: required,
		rules: componentRules + apiServerRules + "workerless", below: `PARENT`,
	},
	{
		reason: "addons are not read from 1.35 on", at: `spec\.addons`, kind: forbidden, detail: ">= 1.35",
		rules: addonRules, below: `SELF`,
	},
	{
		reason: "the value of a removed field is not read", at: `.*\.(watchCacheSizes\.default|kubeMaxPDVols)`, kind: forbidden,
		rules: "watch-cache kube-scheduler", below: `SELF`,
	},
	{
		reason: "the hibernation of a self-hosted Shoot is not read", at: `spec\.hibernation`, kind: forbidden,
		rules: "hibernation-schedule hibernated-operation", below: `SELF`,
	},
	{
		reason: "no operation is read after an unknown one", at: annotationAt, kind: field.ErrorTypeNotSupported,
		rules: operationRules, below: `metadata\.annotations`,
	},
	{
		reason: "no operation is read after one that this Shoot or annotation cannot have", at: annotationAt, kind: forbidden, detail: "in parallel with other|unmanaged infrastructure",
		rules: operationRules, below: `metadata\.annotations`,
	},
	{
		reason: "networks are not read under faulty IP families", at: `spec\.networking\.ipFamilies\[\d+\]`,
		rules: "network-range", below: `PARENT`,
	},
	{
		reason: "a cloud profile without a name is not read further", at: `spec\.cloudProfile\.name`, kind: required,
		rules: "cloud-profile", below: `PARENT\.kind`,
	},
	{
		reason: "a repeated DNS provider is not read further, nor counted as primary", at: providerAt, kind: invalid,
		rules: "dns-providers", below: `SELF|` + providerAt + `\.primary`,
	},
	{
		reason: "a second primary DNS provider is not read further", at: providerAt + `\.primary`, kind: forbidden,
		rules: "dns-providers", below: `PARENT`,
	},
	{
		reason: "no admission plugin is read under a malformed version", at: pluginAt, kind: field.ErrorTypeInternal,
		rules: "admission-plugin admission-plugin-config", below: `SELF`,
	},
	{
		reason: "no admission plugin is read after one without a name", at: pluginAt + `\[\d+\]\.name`, kind: required,
		rules: "admission-plugin admission-plugin-config", below: pluginAt,
	},
	{
		reason: "an admission plugin that the version lacks is not read further", at: pluginAt + `\[\d+\]\.name`, kind: forbidden,
		rules: "admission-plugin admission-plugin-config", below: `PARENT`,
	},
	{
		reason: "an API is not read under a malformed version", at: `.*\.runtimeConfig\[.*\]`, kind: invalid,
		rules: "runtime-config", below: `SELF`,
	},
	{
		reason: "an allowlist of images is not read without its policy", at: `.*\.preloadedImagesVerificationAllowlist`, kind: forbidden,
		rules: "kubelet-image-verification", below: `SELF`,
	},
	{
		reason: "an address with a faulty name is not read further", at: `status\.advertisedAddresses\[\d+\]\.name`,
		rules: "advertised-addresses", below: `PARENT\.url`,
	},
}

// pastStops are changes to the samples with a fault behind each stop that chance seldom brings together with one.
var pastStops = []struct{ sample, before, change string }{
	{"selfhosted", "spec.provider.workers[0].controlPlane.backup: {provider: aws}", "spec.provider.workers[0].name: masters\nspec.provider.workers[0].controlPlane.backup: null"},
	{"selfhosted", "", "spec.hibernation.schedules: [{start: soon}]"},
	{"shoot", "spec.seedName: a\nspec.dns.providers: [{type: a, primary: true}]", "spec.dns: null"},
	{
		"shoot",
		"spec.provider.workers[0].updateStrategy: AutoInPlaceUpdate\nstatus.inPlaceUpdates.pendingWorkerUpdates.autoInPlaceUpdate: [general]",
		"spec.kubernetes.version: latest",
	},
	{"shoot", "", "spec.dns.providers: [{type: unmanaged, credentialsRef: {name: a}}, {type: unmanaged, credentialsRef: {name: a}}]"},
	{"shoot", "", "spec.dns.providers: [{primary: true}, {primary: true, credentialsRef: {name: a}}]"},
	{"shoot", "", "spec.kubernetes.version: latest\nspec.kubernetes.kubeAPIServer: {admissionPlugins: [{}], runtimeConfig: {apps/v1: false}}"},
	{"shoot", "", "spec.kubernetes.kubeAPIServer.admissionPlugins: [{name: PersistentVolumeLabel, kubeconfigSecretName: a}, {}, {}]"},
	{"shoot", "", "spec.kubernetes.verticalPodAutoscaler.featureGates: {A: true, B: true}"},
	{"shoot", "", "spec.cloudProfile: {kind: Profile}\nspec.networking: {type: calico, ipFamilies: [ipv4], nodes: all}"},
	{"managedseedset", "spec.shootTemplate.spec.networking.nodes: null", "spec.shootTemplate.spec.networking: null"},
}

// hides says whether the error is this stop, and the finding one that Gardener skips after it.
func (s stop) hides(err *field.Error, finding validators.Finding) bool {
	if (s.kind != "" && err.Type != s.kind) || !slices.Contains(strings.Fields(s.rules), strings.TrimPrefix(finding.Rule, "shoot/")) {
		return false
	}
	self := strings.TrimPrefix(err.Field, templatePrefix)
	parent := self[:max(strings.LastIndex(self, "."), 0)]
	below := strings.NewReplacer("SELF", regexp.QuoteMeta(self), "PARENT", regexp.QuoteMeta(parent)).Replace(s.below)
	// A recorded case has no details.
	return matches("^("+s.at+")$", self) && (err.Detail == "" || matches(s.detail, err.Detail)) &&
		matches("^("+below+`)($|[.\[])`, strings.TrimPrefix(finding.Field, templatePrefix))
}

var compiled = map[string]*regexp.Regexp{}

func matches(pattern, text string) bool {
	if compiled[pattern] == nil {
		compiled[pattern] = regexp.MustCompile("(?s)" + pattern)
	}
	return compiled[pattern].MatchString(text)
}

// Upstream writes some map keys after a dot even if they have dots.
var dotted = strings.NewReplacer("[", ".", "]", "")

// reconcile moves upstream's errors to their real places, and takes from the verdict what
// a stop hid from upstream. It calls use with the reason of each row that it needed.
func reconcile(m mutant, verdict validators.Verdict, upstream field.ErrorList, speller *compare.Speller, use func(reason string)) (validators.Verdict, field.ErrorList) {
	placed := relocate(m, upstream, use)
	shared := map[string]bool{}
	for _, err := range placed {
		shared[dotted.Replace(speller.Correct(err.Field))+string(err.Type)] = true
	}
	// A stop may be known by its error as Gardener gives it, or at its real place.
	var errs field.ErrorList
	for _, err := range slices.Concat(upstream, placed) {
		errs = append(errs, &field.Error{Type: err.Type, Field: speller.Correct(err.Field), Detail: err.Detail})
	}
	verdict.Errors = slices.DeleteFunc(slices.Clone(verdict.Errors), func(finding validators.Finding) bool {
		if shared[dotted.Replace(finding.Field)+string(finding.Type)] {
			return false
		}
		for _, row := range stops {
			for _, err := range errs {
				if row.hides(err, finding) {
					use(row.reason)
					return true
				}
			}
		}
		return false
	})
	return verdict, placed
}

func reasons() []string {
	all := []string{prefixLeftOff}
	for _, row := range misplaced {
		all = append(all, row.reason)
	}
	for _, row := range stops {
		all = append(all, row.reason)
	}
	return all
}
