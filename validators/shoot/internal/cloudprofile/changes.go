package cloudprofile

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

var (
	changeRules = []*validators.Rule{ruleNodeLimit, ruleStaysAvailable}

	ruleNodeLimit = &validators.Rule{
		ID:      "shoot/cloudprofile-node-limit",
		Summary: "A CloudProfile's limit of nodes is above 0, and is never lowered.",
		Refuses: []validators.Example{
			{Base: sample, Change: "spec.limits.maxNodesTotal: 0", Field: "spec.limits.maxNodesTotal"},
			{Base: sample, As: validators.AsUpdate, Before: "spec.limits.maxNodesTotal: 100", Change: "spec.limits.maxNodesTotal: 50", Field: "spec.limits.maxNodesTotal"},
		},
		Accepts: []validators.Example{{Base: sample, As: validators.AsUpdate, Before: "spec.limits.maxNodesTotal: 100", Change: "spec.limits: null"}},
	}
	ruleStaysAvailable = &validators.Rule{
		ID:      "shoot/cloudprofile-availability",
		Summary: "A version of a CloudProfile that has been available does not become unavailable again.",
		Refuses: []validators.Example{{
			Base: sample, As: validators.AsUpdate, Parameters: lifecycleGateOn,
			Change: olderImage + `: {version: 1592.9.0, lifecycle: [{classification: preview, startTime: "2099-01-01T00:00:00Z"}]}`, Field: olderImage,
		}},
		Accepts: []validators.Example{{
			Base: sample, As: validators.AsUpdate, Parameters: lifecycleGateOn,
			Change: firstImage + `.versions[2]: {version: 2000.0.0, lifecycle: [{classification: preview, startTime: "2099-01-01T00:00:00Z"}]}`,
		}},
	}
)

func nodeLimit(spec *v1beta1.CloudProfileSpec) *int32 {
	return ptr.Deref(spec.Limits, v1beta1.Limits{}).MaxNodesTotal
}

func (c *check) changes(spec fields.Field) {
	if limit, old := nodeLimit(c.spec), nodeLimit(c.old.Spec); limit != nil && old != nil && *limit < *old {
		spec.Under(ruleNodeLimit).Child("limits").Child("maxNodesTotal").Invalid("cannot be lowered; use %d or more", *old)
	}
	spec = spec.Under(ruleStaysAvailable)
	for i, v := range c.spec.Kubernetes.Versions {
		c.staysAvailable(spec.Child("kubernetes").Child("versions").Index(i), v, c.old.KubernetesVersion(v.Version))
	}
	for i, image := range c.spec.MachineImages {
		for j, v := range image.Versions {
			if old := c.old.ImageVersion(image.Name, v.Version); old != nil {
				c.staysAvailable(spec.Child("machineImages").Index(i).Child("versions").Index(j), v.ExpirableVersion, &old.Version)
			}
		}
	}
}

func (c *check) staysAvailable(f fields.Field, v v1beta1.ExpirableVersion, old *landscape.Version) {
	const unavailable = v1beta1.ClassificationUnavailable
	if old != nil && old.Classification(c.now) != unavailable && c.classification(v) == unavailable {
		f.Forbidden("is %s today, and cannot become unavailable again; start its first stage in the past", old.Classification(c.now))
	}
}
