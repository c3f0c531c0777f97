package knative

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// flag is a key of config-features.
type flag string

const (
	addCapabilitiesFlag  flag = "kubernetes.containerspec-addcapabilities"
	affinityFlag         flag = "kubernetes.podspec-affinity"
	dnsConfigFlag        flag = "kubernetes.podspec-dnsconfig"
	dnsPolicyFlag        flag = "kubernetes.podspec-dnspolicy"
	fieldRefFlag         flag = "kubernetes.podspec-fieldref"
	hostAliasesFlag      flag = "kubernetes.podspec-hostaliases"
	hostIPCFlag          flag = "kubernetes.podspec-hostipc"
	hostNetworkFlag      flag = "kubernetes.podspec-hostnetwork"
	hostPIDFlag          flag = "kubernetes.podspec-hostpid"
	initContainersFlag   flag = "kubernetes.podspec-init-containers"
	nodeSelectorFlag     flag = "kubernetes.podspec-nodeselector"
	claimFlag            flag = "kubernetes.podspec-persistent-volume-claim"
	claimWriteFlag       flag = "kubernetes.podspec-persistent-volume-write"
	priorityClassFlag    flag = "kubernetes.podspec-priorityclassname"
	runtimeClassFlag     flag = "kubernetes.podspec-runtimeclassname"
	schedulerNameFlag    flag = "kubernetes.podspec-schedulername"
	securityContextFlag  flag = "kubernetes.podspec-securitycontext"
	shareProcessesFlag   flag = "kubernetes.podspec-shareprocessnamespace"
	tolerationsFlag      flag = "kubernetes.podspec-tolerations"
	topologySpreadFlag   flag = "kubernetes.podspec-topologyspreadconstraints"
	csiFlag              flag = "kubernetes.podspec-volumes-csi"
	emptyDirFlag         flag = "kubernetes.podspec-volumes-emptydir"
	ephemeralFlag        flag = "kubernetes.podspec-volumes-ephemeral"
	hostPathFlag         flag = "kubernetes.podspec-volumes-hostpath"
	imageVolumeFlag      flag = "kubernetes.podspec-volumes-image"
	mountPropagationFlag flag = "kubernetes.podspec-volumes-mount-propagation"
	multiContainerFlag   flag = "multi-container"
	sidecarProbesFlag    flag = "multi-container-probing"
	secureDefaultsFlag   flag = "secure-pod-defaults"
)

// flagState is a flag's value. Knative reads it in any case.
type flagState string

const (
	disabled    flagState = "disabled"
	allowed     flagState = "allowed"
	enabled     flagState = "enabled"
	rootBounded flagState = "AllowRootBounded"
)

// flagsOpenWhenAllowed open their fields when allowed or enabled.
var flagsOpenWhenAllowed = []flag{
	affinityFlag, dnsConfigFlag, dnsPolicyFlag, fieldRefFlag, hostAliasesFlag, hostIPCFlag, hostNetworkFlag, hostPIDFlag,
	nodeSelectorFlag, priorityClassFlag, runtimeClassFlag, schedulerNameFlag, securityContextFlag, shareProcessesFlag,
	tolerationsFlag, topologySpreadFlag,
}

// flagsOpenWhenEnabled treat allowed as disabled.
var flagsOpenWhenEnabled = []flag{
	addCapabilitiesFlag, initContainersFlag, claimFlag, claimWriteFlag, csiFlag, emptyDirFlag, ephemeralFlag, hostPathFlag,
	imageVolumeFlag, mountPropagationFlag, multiContainerFlag, sidecarProbesFlag,
}

// flagsWithoutRules change how Knative runs an object, not whether it accepts it.
var flagsWithoutRules = []flag{
	"autodetect-http2", "domainmapping-direct-route-traffic", "queueproxy.mount-podinfo", "queueproxy.resource-defaults",
	"tag-header-based-routing",
	// Retired, and still found in the ConfigMaps of upgraded clusters.
	"kubernetes.podspec-dryrun", "responsive-revision-gc",
}

type features struct {
	// states may leave out the disabled flags.
	states map[flag]flagState
	// misspelt holds the ignored entries that seem meant for a flag.
	misspelt map[flag]string
}

func newFeatures() features {
	return features{
		states:   map[flag]flagState{multiContainerFlag: enabled, emptyDirFlag: enabled},
		misspelt: map[flag]string{},
	}
}

func (f features) isOn(name flag) bool {
	state := f.states[name]
	return state == enabled || state == rootBounded || (state == allowed && slices.Contains(flagsOpenWhenAllowed, name))
}

func (f features) noteIgnored(key, value string) {
	if meant, found := suggest.Nearest(key, settingKeys[FeaturesConfigMap].names()); found {
		f.misspelt[flag(meant)] = fmt.Sprintf("%s: %.20q", key, value)
	}
}

func featureKeys() keyTable {
	keys := keyTable{string(secureDefaultsFlag): flagSetter(secureDefaultsFlag, rootBounded)}
	for _, name := range slices.Concat(flagsOpenWhenAllowed, flagsOpenWhenEnabled, flagsWithoutRules) {
		keys[string(name)] = flagSetter(name, allowed)
	}
	return keys
}

func flagSetter(name flag, between flagState) setter {
	return func(c *config, value string) error {
		for _, state := range []flagState{enabled, between, disabled} {
			if strings.EqualFold(value, string(state)) {
				c.features.states[name] = state
				delete(c.features.misspelt, name)
				return nil
			}
		}
		return ignoredValue{fmt.Errorf("must be %s, %s or %s; Knative ignores any other value", enabled, between, disabled)}
	}
}
