package shoot

import (
	"regexp"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	systemRules = []*validators.Rule{ruleAlertReceivers, ruleCoreDNS, ruleCoreDNSMode}

	ruleAlertReceivers = &validators.Rule{
		ID:      "shoot/alert-receivers",
		Summary: "Alerts go to distinct email addresses.",
		Refuses: []validators.Example{
			{Change: "spec.monitoring.alerting.emailReceivers[1]: oncall", Field: "spec.monitoring.alerting.emailReceivers[1]"},
			{Change: "spec.monitoring.alerting.emailReceivers[1]: oncall@example.com", Field: "spec.monitoring.alerting.emailReceivers[1]"},
		},
		Accepts: []validators.Example{{Change: "spec.monitoring.alerting.emailReceivers[1]: team@example.com"}},
	}
	ruleCoreDNS = &validators.Rule{
		ID:      "shoot/coredns",
		Summary: "CoreDNS has a known autoscaling mode, and rewrites distinct domains of two or more labels.",
		Refuses: []validators.Example{{Change: "spec.systemComponents.coreDNS.rewriting.commonSuffixes[0]: .com", Field: "spec.systemComponents.coreDNS.rewriting.commonSuffixes[0]"}},
		Accepts: []validators.Example{{Change: "spec.systemComponents.coreDNS.rewriting.commonSuffixes[0]: .example.com"}},
	}
	ruleCoreDNSMode = &validators.Rule{
		ID:      "shoot/coredns-mode",
		Summary: "The autoscaling mode of CoreDNS is one that Gardener keeps.",
		Why:     "Gardener replaces any other with horizontal, and says nothing.",
		Warning: true,
		Refuses: []validators.Example{{Change: coreDNSModePath + ": cluster-proportionl", Field: coreDNSModePath}},
		Accepts: []validators.Example{{Change: coreDNSModePath + ": cluster-proportional"}},
	}
)

const coreDNSModePath = "spec.systemComponents.coreDNS.autoscaling.mode"

// coreDNSMode must see the Shoot before it gets its defaults.
func (c *check) coreDNSMode() {
	switch mode := valueOf(valueOf(valueOf(c.shoot.Spec.SystemComponents).CoreDNS).Autoscaling).Mode; {
	case c.workerless(), mode == "", mode == v1beta1.CoreDNSAutoscalingModeHorizontal, mode == v1beta1.CoreDNSAutoscalingModeClusterProportional:
	default:
		c.NotSupported(ruleCoreDNSMode, c.specAt.Child("systemComponents", "coreDNS", "autoscaling", "mode"),
			"Gardener will replace %.40q with horizontal; use that or cluster-proportional", mode)
	}
}

var mailDomain = regexp.MustCompile(`^([[:alnum:]-]+\.)+[[:alpha:]]{2,}$`)

func (c *check) monitoring() {
	seen := fields.Seen{}
	for i, address := range valueOf(valueOf(c.shoot.Spec.Monitoring).Alerting).EmailReceivers {
		f := c.field(ruleAlertReceivers, c.specAt.Child("monitoring", "alerting", "emailReceivers")).Index(i)
		if mailbox, domain, _ := strings.Cut(address, "@"); mailbox == "" || !mailDomain.MatchString(domain) {
			f.Invalid("must be an address such as oncall@example.com")
		}
		if seen.Repeats(address) {
			f.Duplicate("is already listed; name each address once")
		}
	}
}

func (c *check) systemComponents() {
	components := c.shoot.Spec.SystemComponents
	if components == nil || components.CoreDNS == nil {
		return
	}
	f := c.field(ruleCoreDNS, c.specAt.Child("systemComponents", "coreDNS"))
	if autoscaling := components.CoreDNS.Autoscaling; autoscaling != nil {
		fields.OneOf(f.Child("autoscaling").Child("mode"), &autoscaling.Mode, v1beta1.CoreDNSAutoscalingModeHorizontal, v1beta1.CoreDNSAutoscalingModeClusterProportional)
	}
	seen := fields.Seen{}
	for i, suffix := range valueOf(components.CoreDNS.Rewriting).CommonSuffixes {
		f, domain := f.Child("rewriting").Child("commonSuffixes").Index(i), strings.TrimPrefix(suffix, ".")
		if !strings.Contains(domain, ".") || !fields.Subdomain.Fits(strings.TrimSuffix(domain, ".")) {
			f.Invalid("must be a domain in lower case with a dot in it, such as example.com")
		}
		if seen.Repeats(domain) {
			f.Duplicate("is already listed; name each suffix once")
		}
	}
}
