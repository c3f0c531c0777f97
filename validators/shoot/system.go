package shoot

import (
	"regexp"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	ruleAlertReceivers = &validators.Rule{
		ID:      "shoot/alert-receivers",
		Summary: "Alerts go to distinct email addresses.",
		Refuses: examples{set("spec.monitoring.alerting.emailReceivers[1]", "oncall"), set("spec.monitoring.alerting.emailReceivers[1]", "oncall@example.com")},
		Accepts: examples{set("spec.monitoring.alerting.emailReceivers[1]", "team@example.com")},
	}
	ruleCoreDNS = &validators.Rule{
		ID:      "shoot/coredns",
		Summary: "CoreDNS has a known autoscaling mode, and rewrites distinct domains of two or more labels.",
		Refuses: examples{set("spec.systemComponents.coreDNS.rewriting.commonSuffixes[0]", ".com")},
		Accepts: examples{set("spec.systemComponents.coreDNS.rewriting.commonSuffixes[0]", ".example.com")},
	}
)

var mailDomain = regexp.MustCompile(`^([[:alnum:]-]+\.)+[[:alpha:]]{2,}$`)

func (c *check) monitoring() {
	seen := gardener.Seen{}
	for i, address := range valueOf(valueOf(c.shoot.Spec.Monitoring).Alerting).EmailReceivers {
		at := c.specAt.Child("monitoring", "alerting", "emailReceivers").Index(i)
		if mailbox, domain, _ := strings.Cut(address, "@"); mailbox == "" || !mailDomain.MatchString(domain) {
			c.Invalid(ruleAlertReceivers, at, "must be an address such as oncall@example.com")
		}
		if seen.Repeats(address) {
			c.Duplicate(ruleAlertReceivers, at, "is already listed; name each address once")
		}
	}
}

func (c *check) systemComponents() {
	components := c.shoot.Spec.SystemComponents
	if components == nil || c.needsWorkers(c.specAt, "systemComponents", true) || components.CoreDNS == nil {
		return
	}
	s := c.section(ruleCoreDNS, c.specAt.Child("systemComponents", "coreDNS"))
	if autoscaling := components.CoreDNS.Autoscaling; autoscaling != nil {
		oneOf(s.child("autoscaling"), "mode", &autoscaling.Mode, v1beta1.CoreDNSAutoscalingModeHorizontal, v1beta1.CoreDNSAutoscalingModeClusterProportional)
	}
	seen := gardener.Seen{}
	for i, suffix := range valueOf(components.CoreDNS.Rewriting).CommonSuffixes {
		at, domain := s.at.Child("rewriting", "commonSuffixes").Index(i), strings.TrimPrefix(suffix, ".")
		if !strings.Contains(domain, ".") || len(validation.IsDNS1123Subdomain(strings.TrimSuffix(domain, "."))) > 0 {
			c.Invalid(ruleCoreDNS, at, "must be a domain in lower case with a dot in it, such as example.com")
		}
		if seen.Repeats(domain) {
			c.Duplicate(ruleCoreDNS, at, "is already listed; name each suffix once")
		}
	}
}
