package gardener

import (
	"net"
	"net/netip"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

// reservedRanges are what Gardener's VPN keeps for itself.
var reservedRanges = []netip.Prefix{
	netip.MustParsePrefix(constants.DefaultVPNRangeV6),
	netip.MustParsePrefix(constants.ReservedKubeApiServerMappingRange),
	netip.MustParsePrefix(constants.ReservedSeedPodNetworkMappedRange),
	netip.MustParsePrefix(constants.ReservedShootNodeNetworkMappedRange),
	netip.MustParsePrefix(constants.ReservedShootServiceNetworkMappedRange),
	netip.MustParsePrefix(constants.ReservedShootPodNetworkMappedRange),
}

// IPFamilies wants IPv4 and IPv6, each at most once, and says whether that holds.
func IPFamilies(at fields.Field, families []v1beta1.IPFamily) bool {
	sound, seen := true, fields.Seen{}
	for i, family := range families {
		if !fields.OneOf(at.Index(i), &family, v1beta1.IPFamilyIPv4, v1beta1.IPFamilyIPv6) {
			sound = false
		}
		if seen.Repeats(string(family)) {
			at.Index(i).Duplicate("%q is already listed; name each family once", family)
			sound = false
		}
	}
	return sound
}

// PrimaryFamily is the first of the families, or IPv4 if there are none.
func PrimaryFamily(families []v1beta1.IPFamily) v1beta1.IPFamily {
	if len(families) == 0 {
		return v1beta1.IPFamilyIPv4
	}
	return families[0]
}

// Network is an address range at a place in the object. If its text does not parse,
// only CheckSyntax reports it.
type Network struct {
	At fields.Field
	// Prefix has no host bits. It is not valid if the text does not parse.
	Prefix      netip.Prefix
	hasHostBits bool
}

// ParseNetwork reads CIDR notation as Gardener does: 10.0.0.0/08 passes, and an
// IPv4-mapped range counts as IPv4.
func ParseNetwork(at fields.Field, text string) Network {
	ip, network, err := net.ParseCIDR(text)
	if err != nil {
		return Network{At: at}
	}
	address, _ := netip.AddrFromSlice(network.IP)
	bits, _ := network.Mask.Size()
	if address.Is4In6() {
		address, bits = address.Unmap(), bits-96
	}
	return Network{At: at, Prefix: netip.PrefixFrom(address, bits), hasHostBits: !ip.Equal(network.IP)}
}

// Family is IPv4 or IPv6, or empty if the text does not parse.
func (n Network) Family() v1beta1.IPFamily {
	switch {
	case !n.Prefix.IsValid():
		return ""
	case n.Prefix.Addr().Is4():
		return v1beta1.IPFamilyIPv4
	default:
		return v1beta1.IPFamilyIPv6
	}
}

// CheckSyntax wants CIDR notation, and says whether it is.
func (n Network) CheckSyntax() bool {
	if !n.Prefix.IsValid() {
		n.At.Invalid("must be a range in CIDR notation, such as 10.250.0.0/16 or 2001:db8::/48")
	}
	return n.Prefix.IsValid()
}

// CheckCanonical wants no bit set beyond the prefix length.
func (n Network) CheckCanonical() {
	if n.hasHostBits {
		n.At.Invalid("has host bits set; write it as %s", n.Prefix)
	}
}

// CheckFamily wants a range of one IP family, and returns false if it reported.
func (n Network) CheckFamily(rule *validators.Rule, family v1beta1.IPFamily) bool {
	mismatched := n.Prefix.IsValid() && n.Family() != family
	if mismatched {
		n.At.Under(rule).Invalid("must be an %s range, to match ipFamilies", family)
	}
	return !mismatched
}

// CheckApart wants no address in common with any of the others, and reports at n.
func (n Network) CheckApart(rule *validators.Rule, others ...Network) {
	for _, other := range others {
		if n.Prefix.Overlaps(other.Prefix) {
			n.At.Under(rule).Invalid("overlaps %s (%s); choose a range outside it", other.At.Path(), other.Prefix)
		}
	}
}

// CheckUnreserved wants no address that Gardener's VPN uses.
func (n Network) CheckUnreserved(rule *validators.Rule) {
	for _, reserved := range reservedRanges {
		if n.Prefix.Overlaps(reserved) {
			n.At.Under(rule).Invalid("overlaps %s, which Gardener's VPN reserves; choose a range outside it", reserved)
			return
		}
	}
}
