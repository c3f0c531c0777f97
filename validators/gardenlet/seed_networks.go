package gardenlet

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var networkRules = []*validators.Rule{ruleNetwork, ruleOverlap, ruleReservedRange}

var ruleNetwork = &validators.Rule{
	ID:      "gardenlet/seed-network",
	Summary: "Each network is a CIDR range of the seed's IP family, and an IPv4 service network is no larger than /8.",
	Refuses: []validators.Example{
		{Change: "seedConfig.spec.networks.pods: 10.241.0.0", Field: "seedConfig.spec.networks.pods"},
		{Change: "seedConfig.spec.networks.pods: 2001:db8::/48", Field: "seedConfig.spec.networks.pods"},
		{Change: "seedConfig.spec.networks.services: 100.0.0.0/7", Field: "seedConfig.spec.networks.services"},
	},
	Accepts: []validators.Example{{Change: "seedConfig.spec.networks.pods: 2001:db8::/48\nseedConfig.spec.networks.ipFamilies: [IPv4, IPv6]"}},
}

// The VPN maps the service network into a range of this size.
const largestServiceNetwork = 8

func (c seedCheck) networks(at fields.Field) {
	networks := &c.spec.Networks
	stops := func() bool { return c.stopsAt(ruleNetwork, fields.Same(networks, &c.old.Networks)) }
	if !gardener.IPFamilies(at.Child("ipFamilies"), networks.IPFamilies) && stops() {
		return
	}
	pods, services := c.essentialNetwork(at.Child("pods"), networks.Pods), c.essentialNetwork(at.Child("services"), networks.Services)
	own := slices.Concat(pods, services, optionalNetwork(at.Child("nodes"), networks.Nodes))
	var forShoots []gardener.Network
	if defaults := networks.ShootDefaults; defaults != nil {
		at := at.Child("shootDefaults")
		forShoots = append(optionalNetwork(at.Child("pods"), defaults.Pods), optionalNetwork(at.Child("services"), defaults.Services)...)
	}

	sound, family := true, onlyFamily(networks.IPFamilies)
	for _, n := range slices.Concat(own, forShoots) {
		if !n.CheckSyntax() || (family != "" && !n.CheckFamily(ruleNetwork, family)) {
			sound = false
		}
	}
	for _, n := range services {
		if n.Family() == v1beta1.IPFamilyIPv4 && n.Prefix.Bits() < largestServiceNetwork {
			n.At.Invalid("must be a /%d or smaller", largestServiceNetwork)
			sound = false
		}
	}
	if sound || !stops() {
		overlaps(own, forShoots)
	}
}

// onlyFamily is empty for a dual-stack seed, and for one that names no known family.
func onlyFamily(families []v1beta1.IPFamily) v1beta1.IPFamily {
	switch v4, v6 := len(families) == 0 || slices.Contains(families, v1beta1.IPFamilyIPv4), slices.Contains(families, v1beta1.IPFamilyIPv6); {
	case v4 == v6:
		return ""
	case v4:
		return v1beta1.IPFamilyIPv4
	default:
		return v1beta1.IPFamilyIPv6
	}
}

// essentialNetwork returns no network where a template leaves it out.
func (c seedCheck) essentialNetwork(at fields.Field, text string) []gardener.Network {
	if text == "" && c.home != inSeed {
		c.missing(at, "the seed cluster's range, in CIDR notation")
		return nil
	}
	return optionalNetwork(at, &text)
}

func optionalNetwork(at fields.Field, text *string) []gardener.Network {
	if text == nil {
		return nil
	}
	return []gardener.Network{gardener.ParseNetwork(at, *text)}
}

var ruleOverlap = &validators.Rule{
	ID:      "gardenlet/seed-network-overlap",
	Summary: "The seed's networks do not overlap each other, and neither do its default networks for Shoots.",
	Why:     "A default for Shoots may overlap the seed's own networks in IPv4, which the VPN translates, but not in IPv6.",
	Refuses: []validators.Example{{Change: "seedConfig.spec.networks.services: 10.241.128.0/17", Field: "seedConfig.spec.networks.services"}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.networks.shootDefaults.pods: 10.241.0.0/16"}},
}

var ruleReservedRange = &validators.Rule{
	ID:      "gardenlet/seed-reserved-range",
	Summary: "No network overlaps a range of Gardener's VPN: 240.0.0.0/8 to 244.0.0.0/8, and fd8f:6d53:b97a:1::/96.",
	Refuses: []validators.Example{{Change: "seedConfig.spec.networks.pods: 241.0.0.0/16", Field: "seedConfig.spec.networks.pods"}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.networks.pods: 245.0.0.0/16"}},
}

func overlaps(own, forShoots []gardener.Network) {
	for _, group := range [][]gardener.Network{own, forShoots} {
		for i, n := range group {
			n.CheckApart(ruleOverlap, group[:i]...)
			n.CheckUnreserved(ruleReservedRange)
		}
	}
	for _, n := range forShoots {
		if n.Family() == v1beta1.IPFamilyIPv6 {
			n.CheckApart(ruleOverlap, own...)
		}
	}
}
