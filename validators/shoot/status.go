package shoot

import (
	"net/url"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	ruleIdentity = &validators.Rule{
		ID:      "shoot/status-identity",
		Summary: "The status keeps its uid, technicalID and clusterIdentity once it has them.",
		Refuses: examples{given("status.technicalID: shoot--shop--orders", as(validators.AsStatusUpdate, set("status.technicalID", "shoot--shop--other")))},
		Accepts: examples{as(validators.AsStatusUpdate, set("status.technicalID", "shoot--shop--orders"))},
	}
	ruleAddresses = &validators.Rule{
		ID:      "shoot/advertised-addresses",
		Summary: "Advertised addresses have unique names and plain https URLs.",
		Refuses: examples{below("[0].url", as(validators.AsStatusUpdate, set("status.advertisedAddresses", "[{name: external, url: 'http://api.example.com'}]")))},
		Accepts: examples{as(validators.AsStatusUpdate, set("status.advertisedAddresses", "[{name: external, url: 'https://api.example.com'}]"))},
	}
	ruleStatusNetworks = &validators.Rule{
		ID:      "shoot/status-networks",
		Summary: "The networks in the status are CIDRs without host bits.",
		Refuses: examples{as(validators.AsStatusUpdate, set("status.networking.egressCIDRs[0]", "203.0.113.7"))},
		Accepts: examples{as(validators.AsStatusUpdate, set("status.networking.egressCIDRs[0]", "203.0.113.7/32"))},
	}
)

func (c *check) status() {
	status, old, at := &c.shoot.Status, &c.old.Status, field.NewPath("status")
	s := c.section(ruleIdentity, at)
	if old.UID != "" {
		unchanged(s, "uid", status.UID, old.UID)
	}
	if old.TechnicalID != "" {
		unchanged(s, "technicalID", status.TechnicalID, old.TechnicalID)
	}
	if old.ClusterIdentity != nil {
		unchanged(s, "clusterIdentity", status.ClusterIdentity, old.ClusterIdentity)
	}

	names := gardener.Seen{}
	for i, address := range status.AdvertisedAddresses {
		at := at.Child("advertisedAddresses").Index(i)
		switch _, err := url.Parse(address.URL); {
		case address.Name == "":
			c.Required(ruleAddresses, at.Child("name"), "must say which address this is, such as external")
		case names.Repeats(address.Name):
			c.Duplicate(ruleAddresses, at.Child("name"), "%.80q is taken; give each address its own name", address.Name)
		case err != nil:
			c.Required(ruleAddresses, at.Child("url"), wantHTTPS)
		default:
			c.httpsURL(ruleAddresses, at.Child("url"), address.URL)
		}
	}

	if networks := status.Networking; networks != nil {
		for name, ranges := range map[string][]string{"nodes": networks.Nodes, "pods": networks.Pods, "services": networks.Services, "egressCIDRs": networks.EgressCIDRs} {
			for i, text := range ranges {
				c.cidr(ruleStatusNetworks, at.Child("networking", name).Index(i), text)
			}
		}
	}
}
