package shoot

import (
	"fmt"

	"github.com/fieldgate/fieldgate/validators"
)

var whatIfRules = []*validators.Rule{ruleUpgradePath}

var ruleUpgradePath = &validators.Rule{
	ID:      "shoot/upgrade-path",
	Summary: "The kubernetesVersion parameter is one upgrade away.",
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
	if order, _ := own.compare(*c.target); order > 0 {
		c.Forbidden(ruleUpgradePath, at, "is already past %s, and cannot go back; the other findings are those at %[1]s", c.target.text)
	} else if c.target.isMinorsAhead(own, 2) {
		c.Forbidden(ruleUpgradePath, at, "is %d upgrades away from %s; go one minor version at a time", c.target.minor()-own.minor(), c.target.text)
	}
}
