# Generated from the validators' kinds by make generate. DO NOT EDIT.
package lib.covered

# The API groups that other templates judge.
groups := {
	"",
	"autoscaling.internal.knative.dev",
	"core.gardener.cloud",
	"gardenlet.config.gardener.cloud",
	"lifecycle.k8s.io",
	"seedmanagement.gardener.cloud",
	"serving.knative.dev",
}
