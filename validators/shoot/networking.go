package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const dualStack = "spec.networking.ipFamilies: [IPv4, IPv6]\n"

var (
	networkingRules = []*validators.Rule{ruleNetworkType, ruleIPFamilies, ruleNetworkRange, ruleNetworkChange, ruleNetworkOverlap, rulePrimaryFamily, ruleIPFamiliesChange, ruleNodeNetworkChange}

	ruleNetworkType = &validators.Rule{
		ID:      "shoot/network-type",
		Summary: "A Shoot with workers names its network plugin, and keeps it.",
		Refuses: []validators.Example{
			{Change: "spec.networking.type: null", Field: "spec.networking.type"},
			{As: validators.AsUpdate, Change: "spec.networking.type: cilium", Field: "spec.networking.type"},
		},
		Accepts: []validators.Example{{Change: "spec.networking.type: cilium"}},
	}
	ruleIPFamilies = &validators.Rule{
		ID:      "shoot/ip-families",
		Summary: "The IP families are IPv4, IPv6 or both, and change only between [IPv4] and [IPv4, IPv6].",
		Refuses: []validators.Example{
			{Change: "spec.networking.ipFamilies: [ipv4]", Field: "spec.networking.ipFamilies[0]"},
			{As: validators.AsUpdate, Change: "spec.networking.ipFamilies: [IPv6, IPv4]", Field: "spec.networking.ipFamilies"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.networking.ipFamilies: [IPv4, IPv6]"}},
	}
	ruleNetworkRange = &validators.Rule{
		ID:      "shoot/network-range",
		Summary: "The node, pod and service networks are CIDRs without host bits, in the family of a single-stack Shoot.",
		Refuses: []validators.Example{
			{Change: "spec.networking.nodes: 10.250.0.1/16", Field: "spec.networking.nodes"},
			{Change: "spec.networking.pods: 2001:db8::/48", Field: "spec.networking.pods"},
		},
		Accepts: []validators.Example{{Change: "spec.networking.nodes: 10.180.0.0/16"}},
	}
	ruleNetworkChange = &validators.Rule{
		ID:      "shoot/network-change",
		Summary: "The pod and service networks, and a template's node network, stay as they were first set.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Change: "spec.networking.pods: 100.128.0.0/11", Field: "spec.networking.pods"},
			{Base: seedSetSample, As: validators.AsUpdate, Change: "spec.shootTemplate.spec.networking.nodes: 10.180.0.0/16", Field: "spec.shootTemplate.spec.networking.nodes"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: "spec.networking.pods: null", Change: "spec.networking.pods: 100.128.0.0/11"}},
	}
	ruleNetworkOverlap = &validators.Rule{
		ID:      "shoot/network-overlap",
		Summary: "The node, pod and service networks of a Shoot with IPv4 do not overlap.",
		Why:     "Gardener's admission plugin refuses an overlap.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{Change: "spec.networking.services: 100.96.0.0/16", Field: "spec.networking.services"}},
		Accepts: []validators.Example{{Change: "spec.networking.services: 100.72.0.0/16"}},
	}
	rulePrimaryFamily = &validators.Rule{
		ID:      "shoot/primary-ip-family",
		Summary: "The networks of a dual-stack Shoot are in its first IP family.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{Before: dualStack, Change: "spec.networking.services: 2001:db8::/112", Field: "spec.networking.services"}},
		Accepts: []validators.Example{{Change: dualStack}},
	}
	ruleIPFamiliesChange = &validators.Rule{
		ID:      "shoot/immutable-ip-families",
		Summary: "The IP families never change.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.networking.ipFamilies: [IPv4, IPv6]", Field: "spec.networking.ipFamilies"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.networking.ipFamilies: [IPv4]"}},
	}
	ruleNodeNetworkChange = &validators.Rule{
		ID:      "shoot/immutable-node-network",
		Summary: "The node network stays as it was first set.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.networking.nodes: 10.250.0.0/15", Field: "spec.networking.nodes"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: "spec.networking.nodes: null", Change: "spec.networking.nodes: 10.250.0.0/15"}},
	}
)

func (c *check) networking() {
	networking, at := c.shoot.Spec.Networking, c.specAt.Child("networking")
	switch f, plugin := c.field(ruleNetworkType, at), valueOf(valueOf(networking).Type); {
	case plugin != "":
		if !fields.LabelKey.Fits(constants.LabelExtensionNetworkingTypePrefix + plugin) {
			f.Child("type").Invalid("must be %s", fields.LabelValue.Description)
		}
	case c.workerless():
	case networking == nil:
		f.Required("must give at least the network plugin's type")
	default:
		f.Child("type").Required("must name the network plugin, such as calico or cilium")
	}
	if networking == nil {
		return
	}

	ranges, families := fields.At(c.admitting(), ruleNetworkRange, at), networking.IPFamilies
	nodes := cidr(ranges.Child("nodes"), networking.Nodes)
	pods := cidr(ranges.Child("pods"), networking.Pods)
	services := cidr(ranges.Child("services"), networking.Services)
	if !v1beta1.IsIPv6SingleStack(families) {
		pods.CheckApart(ruleNetworkOverlap, nodes)
		services.CheckApart(ruleNetworkOverlap, nodes, pods)
	}

	gardener.IPFamilies(ranges.Under(ruleIPFamilies).Child("ipFamilies"), families)
	familyRule := ruleNetworkRange
	if len(families) > 1 {
		familyRule = rulePrimaryFamily
	}
	if primary := gardener.PrimaryFamily(families); primary == v1beta1.IPFamilyIPv4 || primary == v1beta1.IPFamilyIPv6 {
		for _, network := range []gardener.Network{nodes, pods, services} {
			network.CheckFamily(familyRule, primary)
		}
	}
}

func cidr(f fields.Field, text *string) gardener.Network {
	if text == nil {
		return gardener.Network{}
	}
	network := gardener.ParseNetwork(f, *text)
	network.CheckSyntax()
	network.CheckCanonical()
	return network
}

func (c *check) networkingChanges() {
	networking, old, at := c.shoot.Spec.Networking, c.old.Spec.Networking, c.specAt.Child("networking")
	if old == nil {
		return
	}
	if networking == nil {
		c.Forbidden(ruleNetworkChange, at, "cannot be removed; keep it")
		networking = &v1beta1.Networking{}
	}
	fields.Unchanged(c.field(ruleNetworkType, at).Child("type"), networking.Type, old.Type)
	if old.Pods != nil {
		fields.Unchanged(c.field(ruleNetworkChange, at).Child("pods"), networking.Pods, old.Pods)
	}
	if old.Services != nil {
		fields.Unchanged(c.field(ruleNetworkChange, at).Child("services"), networking.Services, old.Services)
	}
	if old.Nodes != nil && !c.inTemplate {
		fields.Unchanged(c.field(ruleNodeNetworkChange, at).Child("nodes"), networking.Nodes, old.Nodes)
	}
	fields.Unchanged(c.field(ruleIPFamiliesChange, at).Child("ipFamilies"), networking.IPFamilies, old.IPFamilies)
	if migrates := canMigrate(old.IPFamilies) && canMigrate(networking.IPFamilies); !migrates && !slices.Equal(networking.IPFamilies, old.IPFamilies) {
		c.Forbidden(ruleIPFamilies, at.Child("ipFamilies"), "can change only between [IPv4] and [IPv4, IPv6]; keep %v", old.IPFamilies)
	}
}

func canMigrate(families []v1beta1.IPFamily) bool {
	both := []v1beta1.IPFamily{v1beta1.IPFamilyIPv4, v1beta1.IPFamilyIPv6}
	return slices.Equal(families, both) || slices.Equal(families, both[:1])
}
