package knative

import (
	"net/url"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var trafficRules = []*validators.Rule{ruleTrafficPercent, ruleTrafficTarget, ruleTrafficTag, ruleTrafficURL}

var ruleTrafficPercent = &validators.Rule{
	ID:      "knative/traffic-percent",
	Summary: "Traffic shares are from 0 to 100, and add up to 100.",
	Refuses: []validators.Example{{Change: "spec.traffic: [{percent: 80}, {revisionName: basket-00001, percent: 10}]", Field: "spec.traffic"}},
	Accepts: []validators.Example{{Change: "spec.traffic: [{percent: 90}, {revisionName: basket-00001, percent: 10}]"}},
}

var ruleTrafficTarget = &validators.Rule{
	ID:      "knative/traffic-target",
	Summary: "A traffic target is either one Revision or the latest of one Configuration.",
	Why:     "A Service always means its own Configuration, and cannot name one.",
	Refuses: []validators.Example{
		{Change: "spec.traffic[0]: {revisionName: basket-00001, latestRevision: true, percent: 100}", Field: "spec.traffic[0].latestRevision"},
		{Change: "spec.traffic[0]: {configurationName: basket, percent: 100}", Field: "spec.traffic[0].configurationName"},
		{Base: routeSample, Change: "spec.traffic[0]: {percent: 100}", Field: "spec.traffic[0]"},
	},
	Accepts: []validators.Example{{Change: "spec.traffic[0]: {latestRevision: true, percent: 100}"}},
}

var ruleTrafficTag = &validators.Rule{
	ID:      "knative/traffic-tag",
	Summary: "Traffic tags are unique, and can start a host name.",
	Refuses: []validators.Example{
		{Change: "spec.traffic[0]: {tag: v2.4, percent: 100}", Field: "spec.traffic[0].tag"},
		{Change: "spec.traffic: [{tag: new, percent: 100}, {tag: new}]", Field: "spec.traffic[1].tag"},
	},
	Accepts: []validators.Example{{Change: "spec.traffic[0]: {tag: v2-4, percent: 100}"}},
}

var ruleTrafficURL = &validators.Rule{
	ID:      "knative/traffic-url",
	Summary: "A traffic target has a url only in the status.",
	Refuses: []validators.Example{{Change: `spec.traffic[0]: {url: "https://basket.example.com", percent: 100}`, Field: "spec.traffic[0].url"}},
	Accepts: []validators.Example{{Change: `status.traffic[0]: {url: "https://basket.example.com", percent: 100}`}},
}

var trafficPath = specPath.Child("traffic")

// checkTraffic judges defaulted targets. What they may name depends on the kind.
func checkTraffic(list fields.Field, targets []trafficTarget, checkDestination func(fields.Field, *trafficTarget)) {
	var total int64
	withTag := map[string]int{}
	for i := range targets {
		total += *targets[i].Percent
		withTag[targets[i].Tag]++
	}
	if total != 100 {
		list.Under(ruleTrafficPercent).Invalid("the percentages must add up to 100, not %d", total)
	}
	for i := range targets {
		target, at := &targets[i], list.Under(ruleTrafficTarget).Index(i)
		fields.Between(at.Under(ruleTrafficPercent).Child("percent"), target.Percent, 0, 100)
		checkDestination(at, target)
		fields.EmptyOr(at.Child("revisionName"), target.RevisionName, fields.LabelKey)
		if pinned := target.RevisionName != ""; *target.LatestRevision == pinned {
			at.Child("latestRevision").Invalid("must be false with a revisionName, and true without one")
		}
		if target.URL != nil && !isEmptyURL(*target.URL) {
			at.Under(ruleTrafficURL).Child("url").Forbidden("Knative reports the URL in the status; remove it from the spec")
		}
		tag := at.Under(ruleTrafficTag).Child("tag")
		fields.EmptyOr(tag, target.Tag, fields.ServiceName)
		if target.Tag != "" && withTag[target.Tag] > 1 {
			tag.Duplicate("another target has this tag; each must be unique")
		}
	}
}

func checkServiceTarget(at fields.Field, target *trafficTarget) {
	if target.ConfigurationName != "" {
		at.Child("configurationName").Forbidden("a Service routes to its own Configuration; remove this field")
	}
}

func checkRouteTarget(at fields.Field, target *trafficTarget) {
	fields.ExactlyOne(at, fields.Chosen("revisionName", target.RevisionName != ""), fields.Chosen("configurationName", target.ConfigurationName != ""))
	fields.EmptyOr(at.Child("configurationName"), target.ConfigurationName, fields.LabelKey)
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
