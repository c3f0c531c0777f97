package shoot

import (
	"cmp"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	upgradeRules = []*validators.Rule{ruleVersion, ruleDowngrade, ruleSkippedMinor, ruleWorkerSkew, ruleLegacyWorkerSkew}

	ruleVersion = &validators.Rule{
		ID:      "shoot/kubernetes-version",
		Summary: "The control plane has a Kubernetes version, and every version is well formed.",
		Refuses: []validators.Example{
			{Change: "spec.kubernetes.version: null", Field: "spec.kubernetes.version"},
			{Change: "spec.kubernetes.version: latest", Field: "spec.kubernetes.version"},
			{Change: "spec.provider.workers[1].kubernetes.version: latest", Field: "spec.provider.workers[1].kubernetes.version"},
		},
		Accepts: []validators.Example{{Change: "spec.kubernetes.version: 1.36.0"}, {As: validators.AsManifest, Change: "spec.kubernetes.version: null"}},
	}
	ruleDowngrade = &validators.Rule{
		ID:      "shoot/version-downgrade",
		Summary: "The Kubernetes version of the control plane and of each pool never goes down.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Change: "spec.kubernetes.version: 1.35.1", Field: "spec.kubernetes.version"},
			{As: validators.AsUpdate, Change: "spec.provider.workers[1].kubernetes.version: 1.33.0", Field: "spec.provider.workers[1].kubernetes.version"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.kubernetes.version: 1.35.3"}},
	}
	ruleSkippedMinor = &validators.Rule{
		ID:      "shoot/skipped-minor",
		Summary: "The control plane, and pools that update in place, go up one minor version at a time.",
		Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.kubernetes.version: 1.37.0", Field: "spec.kubernetes.version"}},
		Accepts: []validators.Example{
			{As: validators.AsUpdate, Change: "spec.kubernetes.version: 1.36.0"},
			{As: validators.AsUpdate, Before: "spec.provider.workers[1].kubernetes.version: 1.33.0", Change: "spec.provider.workers[1].kubernetes.version: 1.35.2"},
		},
	}
	ruleWorkerSkew = &validators.Rule{
		ID:      "shoot/worker-skew",
		Summary: "A pool is not ahead of the control plane, nor more than three minor versions behind it.",
		Refuses: []validators.Example{
			{Change: "spec.provider.workers[1].kubernetes.version: 1.35.3", Field: "spec.provider.workers[1].kubernetes.version"},
			{Change: "spec.provider.workers[1].kubernetes.version: 1.31.0", Field: "spec.provider.workers[1].kubernetes.version"},
			{Parameters: `kubernetesVersion: "1.36"`, Change: "spec.provider.workers[1].kubernetes.version: 1.32.0", Field: "spec.provider.workers[1].kubernetes.version"},
		},
		Accepts: []validators.Example{{Change: "spec.provider.workers[1].kubernetes.version: 1.32.0"}},
	}
	ruleLegacyWorkerSkew = &validators.Rule{
		ID:      "shoot/legacy-worker-skew",
		Summary: "Before Kubernetes 1.28, a pool is at most two minor versions behind the control plane.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{Before: "spec.kubernetes.version: 1.27.5", Change: "spec.provider.workers[1].kubernetes.version: 1.24.0", Field: "spec.provider.workers[1].kubernetes.version"}},
		Accepts: []validators.Example{{Before: "spec.kubernetes.version: 1.27.5", Change: "spec.provider.workers[1].kubernetes.version: 1.25.0"}},
	}
)

const wantVersion = "must be a version such as 1.35.2"

func (c *check) kubernetesVersion(at *field.Path) {
	switch {
	case !c.version.malformed():
	case c.version.text == "":
		c.Required(ruleVersion, at, wantVersion)
	case c.shoot.Spec.Kubernetes.KubeAPIServer == nil:
		// Only a template can lack these settings, and Gardener then overlooks its version.
		c.Invalid(ruleTemplateVersion, at, wantVersion)
	default:
		c.Invalid(ruleVersion, at, wantVersion)
	}
}

func pinnedVersion(pool *v1beta1.Worker) *string {
	return valueOf(pool.Kubernetes).Version
}

// poolVersion is the pool's own version, or else the control plane's.
func (c *check) poolVersion(pool *v1beta1.Worker, controlPlane version) version {
	if pinned := pinnedVersion(pool); pinned != nil {
		return c.versionOf(*pinned)
	}
	return controlPlane
}

func (c *check) workerSkew(at *field.Path, pool version) {
	if !pool.wellFormed && !pool.pending {
		c.Invalid(ruleVersion, at, wantVersion)
		return
	}
	if pool.pending || c.version.pending {
		return
	}
	if c.version.malformed() {
		c.cannotJudge(at)
	}
	if order, _ := pool.compare(c.version); order > 0 {
		c.Forbidden(ruleWorkerSkew, at, "%s is ahead of the control plane; use %s or lower", pool.text, c.version.text)
	}
	const tooFarBehind = "%s is too far behind a control plane on %s; use 1.%d or later"
	if c.version.isMinorsAhead(pool, 4) {
		c.Forbidden(ruleWorkerSkew, at, tooFarBehind, pool.text, c.version.text, c.version.minor()-3)
	}
	if c.version.before(28) && c.version.isMinorsAhead(pool, 3) {
		c.Forbidden(ruleLegacyWorkerSkew, at, tooFarBehind, pool.text, c.version.text, c.version.minor()-2)
	}
}

// cannotJudge reports a setting that Gardener refuses for want of a version to judge it by.
func (c *check) cannotJudge(at *field.Path) {
	c.Invalid(ruleVersion, at, "cannot be judged until the Kubernetes version is one such as 1.35.2")
}

// versionChanges looks at the versions as written, whatever the kubernetesVersion parameter says.
func (c *check) versionChanges() {
	at := c.specAt.Child("kubernetes", "version")
	next, previous := c.versionOf(c.shoot.Spec.Kubernetes.Version), c.versionOf(c.old.Spec.Kubernetes.Version)
	if next.malformed() {
		c.Invalid(ruleVersion, at, wantVersion)
	}
	c.versionStep(at, next, previous, true)
}

func (c *check) poolVersionChanges() {
	next, previous := c.versionOf(c.shoot.Spec.Kubernetes.Version), c.versionOf(c.old.Spec.Kubernetes.Version)
	oldPools := poolsByName(c.old.Spec.Provider.Workers)
	for i := range c.pools() {
		pool, at := &c.pools()[i], c.poolAt(i).Child("kubernetes", "version")
		oldPool := cmp.Or(oldPools[pool.Name], pool)
		if next.malformed() && pinnedVersion(pool) == nil {
			c.cannotJudge(at)
		}
		c.versionStep(at, c.poolVersion(pool, next), c.poolVersion(oldPool, previous), updatesInPlace(pool))
	}
}

func (c *check) versionStep(at *field.Path, next, previous version, oneAtATime bool) {
	if c.isDowngrade(next, previous) {
		c.Forbidden(ruleDowngrade, at, "cannot go down to %s; use %s or later", next.text, previous.text)
	}
	if oneAtATime && next.isMinorsAhead(previous, 2) {
		c.Forbidden(ruleSkippedMinor, at, "cannot go from %s to %s at once; upgrade to %d.%d first",
			previous.text, next.text, previous.number.Major(), previous.number.Minor()+1)
	}
}

func (c *check) isDowngrade(next, previous version) bool {
	if c.awaitsServer() && next.isPartial() {
		order, _ := previous.compare(next)
		return order > 0
	}
	order, _ := next.compare(previous)
	return order < 0
}
