package shoot

import (
	"net/url"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	statusRules = []*validators.Rule{ruleIdentity, ruleAddresses, ruleStatusNetworks}

	ruleIdentity = &validators.Rule{
		ID:      "shoot/status-identity",
		Summary: "The status keeps its uid, technicalID and clusterIdentity once it has them.",
		Refuses: []validators.Example{{As: validators.AsStatusUpdate, Before: "status.technicalID: shoot--shop--orders", Change: "status.technicalID: shoot--shop--other", Field: "status.technicalID"}},
		Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.technicalID: shoot--shop--orders"}},
	}
	ruleAddresses = &validators.Rule{
		ID:      "shoot/advertised-addresses",
		Summary: "Advertised addresses have unique names and plain https URLs.",
		Refuses: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.advertisedAddresses: [{name: external, url: 'http://api.example.com'}]", Field: "status.advertisedAddresses[0].url"}},
		Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.advertisedAddresses: [{name: external, url: 'https://api.example.com'}]"}},
	}
	ruleStatusNetworks = &validators.Rule{
		ID:      "shoot/status-networks",
		Summary: "The networks in the status are CIDRs without host bits.",
		Refuses: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.networking.egressCIDRs[0]: 203.0.113.7", Field: "status.networking.egressCIDRs[0]"}},
		Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.networking.egressCIDRs[0]: 203.0.113.7/32"}},
	}
)

func (c *check) status() {
	status, old, f := &c.shoot.Status, &c.old.Status, c.field(ruleIdentity, field.NewPath("status"))
	if old.UID != "" {
		fields.Unchanged(f.Child("uid"), status.UID, old.UID)
	}
	if old.TechnicalID != "" {
		fields.Unchanged(f.Child("technicalID"), status.TechnicalID, old.TechnicalID)
	}
	if old.ClusterIdentity != nil {
		fields.Unchanged(f.Child("clusterIdentity"), status.ClusterIdentity, old.ClusterIdentity)
	}

	names := fields.Seen{}
	for i, address := range status.AdvertisedAddresses {
		f := f.Under(ruleAddresses).Child("advertisedAddresses").Index(i)
		if address.Name == "" {
			f.Child("name").Required("must say which address this is, such as external")
		} else if names.Repeats(address.Name) {
			f.Child("name").Duplicate("%.80q is taken; give each address its own name", address.Name)
		}
		if _, err := url.Parse(address.URL); err != nil {
			f.Child("url").Required(wantHTTPS)
		} else {
			httpsURL(f.Child("url"), address.URL)
		}
	}

	if networks := status.Networking; networks != nil {
		for name, ranges := range map[string][]string{"nodes": networks.Nodes, "pods": networks.Pods, "services": networks.Services, "egressCIDRs": networks.EgressCIDRs} {
			for i, text := range ranges {
				cidr(f.Under(ruleStatusNetworks).Child("networking").Child(name).Index(i), &text)
			}
		}
	}
}
