// Package kube is how fieldgate reads, follows and patches the objects of its own
// installation.
package kube

import "k8s.io/apimachinery/pkg/runtime/schema"

// The resources that an installation consists of or depends on.
var (
	ConfigMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	Namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	Pods       = schema.GroupVersionResource{Version: "v1", Resource: "pods"}
	Secrets    = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}

	Deployments = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	CRDs        = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	Webhooks    = schema.GroupVersionResource{Group: "admissionregistration.k8s.io", Version: "v1", Resource: "validatingwebhookconfigurations"}
	Providers   = schema.GroupVersionResource{Group: "externaldata.gatekeeper.sh", Version: "v1beta1", Resource: "providers"}
	Templates   = schema.GroupVersionResource{Group: "templates.gatekeeper.sh", Version: "v1", Resource: "constrainttemplates"}

	// Constraints has one resource for each template, named as the template is.
	Constraints = schema.GroupVersion{Group: "constraints.gatekeeper.sh", Version: "v1beta1"}
)

// The names that Gatekeeper's and fieldgate's manifests give their objects.
const (
	ProviderName = "fieldgate"
	// ProviderSelector picks its Deployment.
	ProviderSelector = "app.kubernetes.io/name=fieldgate"
	// GatekeeperWebhook is Gatekeeper's ValidatingWebhookConfiguration.
	GatekeeperWebhook = "gatekeeper-validating-webhook-configuration"
	// GatekeeperClientName is on the certificate that Gatekeeper presents.
	GatekeeperClientName = "gatekeeper-webhook-service.gatekeeper-system.svc"
	// FieldManager signs fieldgate's writes.
	FieldManager = "fieldgate"
)
