package shoot

import (
	"fmt"
	"slices"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

var whatIfRules = []*validators.Rule{ruleUpgradePath}

var ruleUpgradePath = &validators.Rule{
	ID:      "shoot/upgrade-path",
	Summary: "The kubernetesVersion parameter is one upgrade away, and the CloudProfile offers it.",
	Why:     "The other findings are those at the target version. A Shoot gets there one minor version at a time, and never back.",
	Warning: true,
	Refuses: []validators.Example{
		{Parameters: `kubernetesVersion: "1.37"`, Field: "spec.kubernetes.version"},
		{Parameters: `kubernetesVersion: "1.34"`, Field: "spec.kubernetes.version"},
	},
	Accepts: []validators.Example{{Parameters: `kubernetesVersion: "1.36"`}},
}

// parseTarget reads the kubernetesVersion parameter.
func parseTarget(text string) (*version, error) {
	if text == "" {
		return nil, nil
	}
	// A minor of one digit is what is left of an unquoted 1.40.
	v := parseVersion(text)
	if !v.wellFormed || v.number.Major() != 1 || v.number.Minor() < 10 {
		return nil, fmt.Errorf(`parameters.kubernetesVersion must be a version in quotes, such as "1.36" or "1.36.2", not %.40q`, text)
	}
	return &v, nil
}

func (c *check) chooseVersion() {
	if c.target != nil {
		c.version = *c.target
	} else {
		c.version = c.versionOf(c.shoot.Spec.Kubernetes.Version)
	}
}

func (c *check) upgradePath() {
	if c.target == nil {
		return
	}
	at, own := c.specAt.Child("kubernetes", "version"), c.versionOf(c.shoot.Spec.Kubernetes.Version)
	if newest := c.tables().newest; c.target.minor() > newest {
		c.Invalid(ruleUpgradePath, at, "what Kubernetes removes after 1.%d is not known here; findings for %s may be incomplete", newest, c.target.text)
	}
	if own.number == nil {
		return
	}
	order, _ := own.compare(*c.target)
	if order > 0 {
		c.Forbidden(ruleUpgradePath, at, "is already past %s, and cannot go back; the other findings are those at %[1]s", c.target.text)
	} else if c.target.isMinorsAhead(own, 2) {
		c.Forbidden(ruleUpgradePath, at, "is %d upgrades away from %s; go one minor version at a time", c.target.minor()-own.minor(), c.target.text)
	}
	if order < 0 && c.profile != nil && !slices.ContainsFunc(c.profile.Kubernetes, c.isTarget) {
		c.NotSupported(ruleUpgradePath, at, "%s does not offer Kubernetes %s; add that first", c.profile, c.target.text)
	}
}

func (c *check) isTarget(v *landscape.Version) bool {
	if c.target.isPartial() {
		return startsAs(v.Number, c.target.digits)
	}
	return v.Number.Equal(c.target.number)
}
