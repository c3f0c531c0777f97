# Generated from the validators' kinds by make generate. DO NOT EDIT.
package lib.covered

# The API groups that other templates judge.
groups := {
	"",
	"admissionregistration.k8s.io",
	"apiextensions.k8s.io",
	"apiregistration.k8s.io",
	"apps",
	"autoscaling",
	"autoscaling.internal.knative.dev",
	"batch",
	"certificates.k8s.io",
	"core.gardener.cloud",
	"discovery.k8s.io",
	"flowcontrol.apiserver.k8s.io",
	"gardenlet.config.gardener.cloud",
	"lifecycle.k8s.io",
	"networking.k8s.io",
	"node.k8s.io",
	"policy",
	"rbac.authorization.k8s.io",
	"resource.k8s.io",
	"scheduling.k8s.io",
	"seedmanagement.gardener.cloud",
	"serving.knative.dev",
	"storage.k8s.io",
	"storagemigration.k8s.io",
}
