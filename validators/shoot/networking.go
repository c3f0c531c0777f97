package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const dualStack = "spec.networking.ipFamilies: [IPv4, IPv6]\n"

var (
	ruleNetworkType = &validators.Rule{
		ID:      "shoot/network-type",
		Summary: "A Shoot with workers names its network plugin, and keeps it.",
		Refuses: examples{set("spec.networking.type", "null"), update("spec.networking.type", "cilium")},
		Accepts: examples{set("spec.networking.type", "cilium")},
	}
	ruleIPFamilies = &validators.Rule{
		ID:      "shoot/ip-families",
		Summary: "The IP families are IPv4, IPv6 or both, and change only between [IPv4] and [IPv4, IPv6].",
		Refuses: examples{below("[0]", set("spec.networking.ipFamilies", "[ipv4]")), update("spec.networking.ipFamilies", "[IPv6, IPv4]")},
		Accepts: examples{update("spec.networking.ipFamilies", "[IPv4, IPv6]")},
	}
	ruleNetworkRange = &validators.Rule{
		ID:      "shoot/network-range",
		Summary: "The node, pod and service networks are CIDRs without host bits, in the family of a single-stack Shoot.",
		Refuses: examples{set("spec.networking.nodes", "10.250.0.1/16"), set("spec.networking.pods", "2001:db8::/48")},
		Accepts: examples{set("spec.networking.nodes", "10.180.0.0/16")},
	}
	ruleNetworkChange = &validators.Rule{
		ID:      "shoot/network-change",
		Summary: "The pod and service networks, and a template's node network, stay as they were first set.",
		Refuses: examples{update("spec.networking.pods", "100.128.0.0/11"), on(seedSetSample, update("spec.shootTemplate.spec.networking.nodes", "10.180.0.0/16"))},
		Accepts: examples{given("spec.networking.pods: null", update("spec.networking.pods", "100.128.0.0/11"))},
	}
	ruleNetworkOverlap = &validators.Rule{
		ID:      "shoot/network-overlap",
		Summary: "The node, pod and service networks of a Shoot with IPv4 do not overlap.",
		Why:     "Gardener's admission plugin refuses an overlap.",
		Profile: validators.Recommended,
		Refuses: examples{set("spec.networking.services", "100.96.0.0/16")},
		Accepts: examples{set("spec.networking.services", "100.72.0.0/16")},
	}
	rulePrimaryFamily = &validators.Rule{
		ID:      "shoot/primary-ip-family",
		Summary: "The networks of a dual-stack Shoot are in its first IP family.",
		Profile: validators.Strict,
		Refuses: examples{given(dualStack, set("spec.networking.services", "2001:db8::/112"))},
		Accepts: examples{{Change: dualStack}},
	}
	ruleIPFamiliesChange = &validators.Rule{
		ID:      "shoot/immutable-ip-families",
		Summary: "The IP families never change.",
		Profile: validators.Strict,
		Refuses: examples{update("spec.networking.ipFamilies", "[IPv4, IPv6]")},
		Accepts: examples{update("spec.networking.ipFamilies", "[IPv4]")},
	}
	ruleNodeNetworkChange = &validators.Rule{
		ID:      "shoot/immutable-node-network",
		Summary: "The node network stays as it was first set.",
		Profile: validators.Strict,
		Refuses: examples{update("spec.networking.nodes", "10.250.0.0/15")},
		Accepts: examples{given("spec.networking.nodes: null", update("spec.networking.nodes", "10.250.0.0/15"))},
	}
)

func (c *check) networking() {
	networking, at := c.shoot.Spec.Networking, c.specAt.Child("networking")
	switch s := c.section(ruleNetworkType, at); {
	case networking == nil:
		if !c.workerless() {
			c.Required(ruleNetworkType, at, "must give at least the network plugin's type")
		}
		return
	case c.workerless():
		c.needsWorkers(at, "type", networking.Type != nil)
		c.needsWorkers(at, "providerConfig", networking.ProviderConfig != nil)
		c.needsWorkers(at, "nodes", networking.Nodes != nil)
		c.needsWorkers(at, "pods", networking.Pods != nil)
	case valueOf(networking.Type) == "":
		s.required("type", "must name the network plugin, such as calico or cilium")
	case len(content.IsLabelKey(constants.LabelExtensionNetworkingTypePrefix+*networking.Type)) > 0:
		s.invalid("type", "must be at most 63 letters, digits and inner '-', '_' or '.'")
	}

	families := networking.IPFamilies
	if !gardener.IPFamilies(fields.At(c.Check, ruleIPFamilies, at.Child("ipFamilies")), families) {
		return
	}
	nodes := c.network(at.Child("nodes"), networking.Nodes, families)
	pods := c.network(at.Child("pods"), networking.Pods, families)
	services := c.network(at.Child("services"), networking.Services, families)
	if !v1beta1.IsIPv6SingleStack(families) {
		pods.CheckApart(ruleNetworkOverlap, nodes)
		services.CheckApart(ruleNetworkOverlap, nodes, pods)
	}
}

func (c *check) network(at *field.Path, text *string, families []v1beta1.IPFamily) gardener.Network {
	if text == nil {
		return gardener.Network{}
	}
	network, familyRule := c.cidr(ruleNetworkRange, at, *text), ruleNetworkRange
	if len(families) > 1 {
		familyRule = rulePrimaryFamily
	}
	network.CheckFamily(familyRule, gardener.PrimaryFamily(families))
	return network
}

func (c *check) cidr(rule *validators.Rule, at *field.Path, text string) gardener.Network {
	network := gardener.ParseNetwork(fields.At(c.Check, rule, at), text)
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
		return
	}
	unchanged(c.section(ruleNetworkType, at), "type", networking.Type, old.Type)
	if old.Pods != nil {
		unchanged(c.section(ruleNetworkChange, at), "pods", networking.Pods, old.Pods)
	}
	if old.Services != nil {
		unchanged(c.section(ruleNetworkChange, at), "services", networking.Services, old.Services)
	}
	if old.Nodes != nil && !c.inTemplate {
		unchanged(c.section(ruleNodeNetworkChange, at), "nodes", networking.Nodes, old.Nodes)
	}
	switch {
	case slices.Equal(networking.IPFamilies, old.IPFamilies):
	case canMigrate(networking.IPFamilies) && canMigrate(old.IPFamilies):
		unchanged(c.section(ruleIPFamiliesChange, at), "ipFamilies", networking.IPFamilies, old.IPFamilies)
	default:
		c.Forbidden(ruleIPFamilies, at.Child("ipFamilies"), "can change only between [IPv4] and [IPv4, IPv6]; keep %v", old.IPFamilies)
	}
}

func canMigrate(families []v1beta1.IPFamily) bool {
	both := []v1beta1.IPFamily{v1beta1.IPFamilyIPv4, v1beta1.IPFamilyIPv6}
	return slices.Equal(families, both) || slices.Equal(families, both[:1])
}
