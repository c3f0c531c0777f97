package shoot

import (
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

// check is one review of a Shoot, or of a template in the shape of one.
type check struct {
	*validators.Check
	*validator

	shoot *v1beta1.Shoot
	// old is nil on create. A stored Shoot is its own old one, so that its errors
	// are those that would block an update.
	old *v1beta1.Shoot
	// meta is zero in a template.
	meta           validators.Metadata
	metaAt, specAt *field.Path
	inTemplate     bool

	// target is the kubernetesVersion parameter, or nil.
	target *version
	// version is the one to judge by: the target, or else the Shoot's own.
	version version

	// gates is the featureGates parameter.
	gates   map[string]bool
	release gardener.Release

	today       time.Time
	horizonDays int
	surroundings

	// now and atMaintenance are the two operation annotations.
	now, atMaintenance request
}

func (c *check) field(rule *validators.Rule, at *field.Path) fields.Field {
	return fields.At(c.Check, rule, at)
}

// wholeShoot goes on after a finding, also where Gardener stops: the finding may be
// exempt or preexisting, and must then hide no other. See stopsAt for the exceptions.
func (c *check) wholeShoot() {
	c.metadata()
	if c.JudgesStatus() {
		c.status()
	}
	if c.WritesStatus() {
		return
	}
	c.prepare()
	c.operations()
	c.forcedDeletion()
	c.spec()
	c.failureTolerance()
	c.managedIssuer()
	c.deferred()
	c.admission()

	if c.old == nil {
		c.finalizersOnCreate()
		c.inPlaceGate(nil)
		return
	}
	c.specChanges()
	c.encryptionChanges()
	c.failureToleranceChanges()
	c.hibernationChanges()
	c.nodeLocalDNSChanges()
	c.pendingPoolChanges()
}

// spec holds the checks that a Shoot and a template share.
func (c *check) spec() {
	c.cloudProfile()
	c.bindings()
	c.placement()
	c.references()
	c.settingsForWorkers()
	c.provider()
	c.selfHosting()
	c.kubernetes()
	c.networking()
	c.nodeCapacity()
	c.addons()
	c.dns()
	c.maintenance()
	c.hibernation()
	c.monitoring()
	if judgesForWorkers(c, systemComponentsOf) {
		c.systemComponents()
	}
	c.controlPlaneZones()
	c.upgradePath()
	c.supportedKubernetes()
}

func (c *check) kubernetes() {
	at := c.specAt.Child("kubernetes")
	c.kubernetesVersion(at.Child("version"))
	if judgesForWorkers(c, kubeletOf) {
		c.sharedKubelet(at.Child("kubelet"))
	}
	c.etcd(at.Child("etcd"))
	c.apiServer(at.Child("kubeAPIServer"))
	c.controllerManager(at.Child("kubeControllerManager"))
	if judgesForWorkers(c, schedulerOf) {
		c.scheduler(at.Child("kubeScheduler"))
	}
	if judgesForWorkers(c, proxyOf) {
		c.proxy(at.Child("kubeProxy"))
	}
	if judgesForWorkers(c, clusterAutoscalerOf) {
		c.clusterAutoscaler(at.Child("clusterAutoscaler"))
	}
	if judgesForWorkers(c, podAutoscalerOf) {
		c.verticalPodAutoscaler(at.Child("verticalPodAutoscaler"))
	}
}

// specChanges holds the comparisons that a Shoot and a template share.
func (c *check) specChanges() {
	c.changesDuringDeletion()
	c.cloudProfileChanges()
	c.bindingChanges()
	c.placementChanges()
	c.dnsChanges()
	c.nodeMaskChanges()
	c.controlPlaneZoneChanges()
	c.versionChanges()
	c.workerlessChanges()
	if c.workerless() != isWorkerless(c.old) && c.stopsAt(ruleWorkerlessChange) {
		return
	}
	c.poolVersionChanges()
	c.providerChanges()
	c.selfHostingChanges()
	c.networkingChanges()
	c.schedulerNameChanges()
}
