package shoot

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// cleanUp takes out what the new versions no longer have.
func (r *maintenanceRun) cleanUp() {
	spec := &r.after.Spec
	from, to := parseVersion(r.before.Spec.Kubernetes.Version), parseVersion(spec.Kubernetes.Version)
	if from.before(34) && to.since(34) && spec.SecretBindingName != nil && spec.CredentialsBindingName == nil {
		// Gardener finds or makes a binding of the same Secret. No rule depends on its name.
		spec.CredentialsBindingName, spec.SecretBindingName = spec.SecretBindingName, nil
		r.cleanups = append(r.cleanups, "replaces spec.secretBindingName with a credentialsBindingName")
	}
	if from.before(35) && to.since(35) {
		spec.DNS = withSyncedCredentials(spec.DNS, from)
		r.dropFieldsOf134(spec)
	}
	if nginx := valueOf(spec.Addons).NginxIngress; nginx != nil && nginx.Enabled {
		nginx.Enabled = false
		r.cleanups = append(r.cleanups, "disables spec.addons.nginxIngress")
	}

	k, at := &spec.Kubernetes, r.specAt.Child("kubernetes")
	r.dropGates(at.Child("kubeAPIServer"), valueOf(k.KubeAPIServer).FeatureGates, to)
	r.dropGates(at.Child("kubeControllerManager"), valueOf(k.KubeControllerManager).FeatureGates, to)
	r.dropGates(at.Child("kubeScheduler"), valueOf(k.KubeScheduler).FeatureGates, to)
	r.dropGates(at.Child("kubeProxy"), valueOf(k.KubeProxy).FeatureGates, to)
	r.dropGates(at.Child("kubelet"), valueOf(k.Kubelet).FeatureGates, to)
	for i := range spec.Provider.Workers {
		pool := &spec.Provider.Workers[i]
		r.dropGates(r.poolAt(i).Child("kubernetes", "kubelet"), valueOf(valueOf(pool.Kubernetes).Kubelet).FeatureGates, parseVersion(kubeletVersion(r.after, pool)))
	}
	if server := k.KubeAPIServer; server != nil {
		server.AdmissionPlugins = slices.DeleteFunc(server.AdmissionPlugins, func(plugin v1beta1.AdmissionPlugin) bool {
			return r.drops(r.tables().admissionPlugins, plugin.Name, to, "the admission plugin "+plugin.Name)
		})
	}
}

func (r *maintenanceRun) dropFieldsOf134(spec *v1beta1.ShootSpec) {
	dropField(r, &spec.Addons, "spec.addons")
	if server := spec.Kubernetes.KubeAPIServer; server != nil {
		dropField(r, &server.EnableAnonymousAuthentication, "spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication")
		if server.WatchCacheSizes != nil {
			dropField(r, &server.WatchCacheSizes.Default, "spec.kubernetes.kubeAPIServer.watchCacheSizes.default")
		}
	}
	if scheduler := spec.Kubernetes.KubeScheduler; scheduler != nil {
		dropField(r, &scheduler.KubeMaxPDVols, "spec.kubernetes.kubeScheduler.kubeMaxPDVols")
	}
	for i := range valueOf(spec.DNS).Providers {
		dropField(r, &spec.DNS.Providers[i].SecretName, fmt.Sprintf("spec.dns.providers[%d].secretName", i))
	}
}

func dropField[T any](r *maintenanceRun, value **T, path string) {
	if *value != nil {
		*value = nil
		r.cleanups = append(r.cleanups, "removes "+path)
	}
}

func (r *maintenanceRun) dropGates(component *field.Path, gates map[string]bool, v version) {
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		if r.drops(r.tables().featureGates, name, v, component.Child("featureGates", name).String()) {
			delete(gates, name)
		}
	}
}

// drops says nothing of a name that the table lacks, which a newer Gardener may well keep.
func (r *maintenanceRun) drops(known table, name string, v version, what string) bool {
	facts, found := known.entries[name]
	if found && facts.absence(v) == "" {
		return false
	}
	if found {
		r.cleanups = append(r.cleanups, "removes "+what)
	}
	return true
}

// mendedOnTheWay is the view, and the end of the message, for a fault that the kubernetesVersion
// parameter brings and that cleanUp takes out. isNew says that the Shoot's own version does not have the fault.
func (c *check) mendedOnTheWay(isNew func(own version) bool) (*validators.Check, string) {
	if c.target == nil || c.inTemplate {
		return c.Check, ""
	}
	if own := c.versionOf(c.shoot.Spec.Kubernetes.Version); !c.target.isMinorsAhead(own, 1) || !isNew(own) {
		return c.Check, ""
	}
	return c.WithMaintenance(validators.Maintenance{Mends: true}), " (a forced update mends this by itself)"
}

// mendedAbsence is mendedOnTheWay for a gate or plugin that the version v of a component lacks.
func (c *check) mendedAbsence(facts entry, v version) (*validators.Check, string) {
	return c.mendedOnTheWay(func(own version) bool {
		return v.text == c.version.text && facts.absence(v) != "" && facts.absence(own) == ""
	})
}
