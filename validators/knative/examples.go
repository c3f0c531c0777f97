package knative

// Places in the sample, for the rules' examples.
const (
	inTemplate    = "spec.template.metadata"
	inAnnotations = inTemplate + ".annotations"
	inPod         = "spec.template.spec"
	inApp         = inPod + ".containers[0]"
	inSidecar     = inPod + ".containers[1]"
	inInit        = inPod + ".initContainers[0]"
	inVolume      = inPod + ".volumes[0]"
	inMount       = inApp + ".volumeMounts[0]"
)

// Changes that examples start from.
const (
	addSidecar = inApp + ".ports: [{containerPort: 8080}]\n" + inSidecar + ": {name: shipper, image: shipper}"
	addInit    = inInit + ": {name: warm, image: warm}"
	addVolume  = inVolume + ": {name: data, emptyDir: {}}\n" + inMount + ": {name: data, mountPath: /data}"
)

// Objects of the other kinds.
const (
	revisionSample = `
		apiVersion: serving.knative.dev/v1
		kind: Revision
		metadata: {name: basket-00001}
		spec: {containers: [{image: basket}]}`
	routeSample = `
		apiVersion: serving.knative.dev/v1
		kind: Route
		metadata: {name: basket}
		spec: {traffic: [{configurationName: basket, percent: 100}]}`
	podAutoscalerSample = `
		apiVersion: autoscaling.internal.knative.dev/v1alpha1
		kind: PodAutoscaler
		metadata: {name: basket-00001}
		spec: {protocolType: http1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: basket}}`
	shippedSample = `
		apiVersion: v1
		kind: ConfigMap
		metadata:
		  name: config-features
		  labels: {app.kubernetes.io/name: knative-serving, app.kubernetes.io/component: controller}
		  annotations: {knative.dev/example-checksum: "af5ac7f8"}
		data: {_example: "multi-container: enabled"}`
	featuresSample   = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config-features, namespace: knative-serving}"
	defaultsSample   = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config-defaults, namespace: knative-serving}"
	autoscalerSample = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config-autoscaler, namespace: knative-serving}"
)
