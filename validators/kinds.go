package validators

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Kind is a kind of object that a validator judges, and how its server treats it.
type Kind struct {
	// GroupVersionKind has the one version that the validator knows. An empty
	// version stands for all.
	schema.GroupVersionKind
	ClusterScoped bool
	// DefaultNamespace is where an object that names none is taken to go. Empty means "default".
	DefaultNamespace string
	// NeedsResourceVersion says that the server refuses an update that has none.
	NeedsResourceVersion bool
	// OnRequest kinds are judged only by reviews that name the validator.
	OnRequest bool
	// Unconstrained kinds are left out of the validator's stock constraints, as
	// are those judged on request.
	Unconstrained bool
}

// Kinds are all the kinds of one validator.
type Kinds []Kind

// Claim implements [Validator.Claim]. It takes any version of a kind, so that a
// wrong one is not skipped in silence.
func (kinds Kinds) Claim(kind schema.GroupVersionKind) Claim {
	switch declared, found := kinds.find(kind); {
	case !found:
		return NotClaimed
	case declared.OnRequest:
		return ClaimedOnRequest
	default:
		return Claimed
	}
}

func (kinds Kinds) find(kind schema.GroupVersionKind) (Kind, bool) {
	for _, declared := range kinds {
		if declared.Kind == kind.Kind && declared.Group == kind.Group {
			return declared, true
		}
	}
	return Kind{}, false
}

// knowsVersion says whether the validator can go on. A server may be newer than the
// validator, so an unknown version is an error where [Check.Unrecognised] gives
// one. Otherwise the object could not be checked.
func (c *Check) knowsVersion() (bool, error) {
	declared, found := c.member.Kinds.find(c.Kind)
	if !found || declared.Version == "" || declared.Version == c.Kind.Version {
		return true, nil
	}
	if !c.refusesUnrecognised() || !c.Applies(c.member.apiVersion) {
		return false, fmt.Errorf("cannot judge a %s of %s; the only known version is %s", c.Kind.Kind, c.Kind.GroupVersion(), declared.GroupVersion())
	}
	c.Unwaivable().NotSupported(c.member.apiVersion, field.NewPath("apiVersion"), "must be %s", declared.GroupVersion())
	return false, nil
}

// apiVersionRule is nil for a validator that knows every version. The sample is of the first kind.
func apiVersionRule(d Description) *Rule {
	for _, kind := range d.Kinds {
		if kind.Version == "" {
			continue
		}
		unknown := schema.GroupVersion{Group: d.Kinds[0].Group, Version: "v0"}
		return &Rule{
			ID:      d.Name + "/api-version",
			Summary: "The object has the API version that its server serves.",
			Why: "This is an error in a manifest and under the upstream profile. Otherwise, and when the rule is exempt, " +
				"the object is unchecked, since its server may be newer than fieldgate.",
			Refuses: []Example{{As: AsManifest, Change: "apiVersion: " + unknown.String(), Field: "apiVersion"}},
			Accepts: []Example{{As: AsManifest}},
		}
	}
	return nil
}
