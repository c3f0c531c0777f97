package knative

import (
	"net/url"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var trafficRules = []*validators.Rule{trafficPercentRule, trafficTargetRule, trafficTagRule, trafficURLRule}

var trafficPercentRule = &validators.Rule{
	ID:      "knative/traffic-percent",
	Summary: "Traffic shares are from 0 to 100, and add up to 100.",
	Refuses: []example{set("spec.traffic", "[{percent: 80}, {revisionName: basket-00001, percent: 10}]")},
	Accepts: []example{set("spec.traffic", "[{percent: 90}, {revisionName: basket-00001, percent: 10}]")},
}

var trafficTargetRule = &validators.Rule{
	ID:      "knative/traffic-target",
	Summary: "A traffic target is either one Revision or the latest of one Configuration.",
	Why:     "A Service always means its own Configuration, and cannot name one.",
	Refuses: []example{
		set("spec.traffic[0]", "{revisionName: basket-00001, latestRevision: true, percent: 100}", ".latestRevision"),
		set("spec.traffic[0]", "{configurationName: basket, percent: 100}", ".configurationName"),
		on(routeSample, set("spec.traffic[0]", "{percent: 100}")),
	},
	Accepts: []example{set("spec.traffic[0]", "{latestRevision: true, percent: 100}")},
}

var trafficTagRule = &validators.Rule{
	ID:      "knative/traffic-tag",
	Summary: "Traffic tags are unique, and can start a host name.",
	Refuses: []example{set("spec.traffic[0]", "{tag: v2.4, percent: 100}", ".tag"), set("spec.traffic", "[{tag: new, percent: 100}, {tag: new}]", "[1].tag")},
	Accepts: []example{set("spec.traffic[0]", "{tag: v2-4, percent: 100}")},
}

var trafficURLRule = &validators.Rule{
	ID:      "knative/traffic-url",
	Summary: "A traffic target has a url only in the status.",
	Refuses: []example{set("spec.traffic[0]", `{url: "https://basket.example.com", percent: 100}`, ".url")},
	Accepts: []example{set("status.traffic[0]", `{url: "https://basket.example.com", percent: 100}`)},
}

var trafficPath = specPath.Child("traffic")

// traffic judges defaulted targets. What they may name depends on the kind.
func (c *check) traffic(targets []trafficTarget, destination func(*field.Path, *trafficTarget)) {
	var total int64
	firstWithTag := map[string]int{}
	for i := range targets {
		target, at := &targets[i], trafficPath.Index(i)
		destination(at, target)
		total += *target.Percent
		within(c, trafficPercentRule, at, "percent", *target.Percent, 0, 100)

		if pinned := target.RevisionName != ""; *target.LatestRevision == pinned {
			c.Invalid(trafficTargetRule, at.Child("latestRevision"), "must be false with a revisionName, and true without one")
		}
		if target.URL != nil && !isEmptyURL(*target.URL) {
			c.Forbidden(trafficURLRule, at.Child("url"), "Knative reports the URL in the status; remove it from the spec")
		}

		c.wellFormed(trafficTagRule, at, "tag", target.Tag, validation.IsDNS1035Label, serviceNameForm)
		if first, seen := firstWithTag[target.Tag]; seen {
			for _, index := range []int{first, i} {
				c.Duplicate(trafficTagRule, trafficPath.Index(index).Child("tag"), "another target has this tag; each must be unique")
			}
		} else if target.Tag != "" {
			firstWithTag[target.Tag] = i
		}
	}
	if total != 100 {
		c.Invalid(trafficPercentRule, trafficPath, "the percentages must add up to 100, not %d", total)
	}
}

// urlsParse reports what Knative cannot decode, and so refuses in a status write too.
func (c *check) urlsParse(spec []trafficTarget, status *routeStatus) {
	fails := func(text string) bool {
		_, err := url.Parse(text)
		return err != nil
	}
	const wanted = "must be a URL"
	inTargets := func(at *field.Path, targets []trafficTarget) {
		for i, target := range targets {
			if target.URL != nil && fails(*target.URL) {
				c.WrongType(at.Index(i).Child("url"), wanted)
			}
		}
	}
	inTargets(trafficPath, spec)
	inTargets(statusPath.Child("traffic"), status.Traffic)
	if fails(status.URL) {
		c.WrongType(statusPath.Child("url"), wanted)
	}
	if fails(status.Address.URL) {
		c.WrongType(statusPath.Child("address", "url"), wanted)
	}
}

func isEmptyURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.String() == ""
}

func (c *check) serviceTarget(at *field.Path, target *trafficTarget) {
	if target.ConfigurationName != "" {
		c.Forbidden(trafficTargetRule, at.Child("configurationName"), "a Service routes to its own Configuration; remove this field")
		return
	}
	c.targetNames(at, target)
}

func (c *check) routeTarget(at *field.Path, target *trafficTarget) {
	c.exactlyOne(trafficTargetRule, at, member{"revisionName", target.RevisionName != ""}, member{"configurationName", target.ConfigurationName != ""})
	c.targetNames(at, target)
}

func (c *check) targetNames(at *field.Path, target *trafficTarget) {
	c.wellFormed(trafficTargetRule, at, "revisionName", target.RevisionName, validation.IsQualifiedName, qualifiedForm)
	c.wellFormed(trafficTargetRule, at, "configurationName", target.ConfigurationName, validation.IsQualifiedName, qualifiedForm)
}
