package apiserver

// otherNames gives, for a Go type and a name that Kubernetes' errors use in it, where a
// submitted object has that field. If the type has the name too, whichever is written counts.
var otherNames = map[string]string{
	"CSIDriverSpec.attachedRequired": "attachRequired",

	"CustomResourceConversion.conversionReviewVersions":     "webhook.conversionReviewVersions",
	"CustomResourceConversion.webhookClientConfig":          "webhook.clientConfig",
	"CustomResourceDefinitionSpec.additionalPrinterColumns": "versions[0].additionalPrinterColumns",
	"CustomResourceDefinitionSpec.selectableFields":         "versions[0].selectableFields",
	"CustomResourceDefinitionSpec.subresources":             "versions[0].subresources",
	"CustomResourceDefinitionSpec.validation":               "versions[0].schema",
	"CustomResourceDefinitionSpec.version":                  "versions[0].name",

	"DeviceRequest.adminAccess": "exactly.adminAccess",

	"Event.count":               "deprecatedCount",
	"Event.firstTimestamp":      "deprecatedFirstTimestamp",
	"Event.involvedObject":      "regarding",
	"Event.lastTimestamp":       "deprecatedLastTimestamp",
	"Event.message":             "note",
	"Event.reportingComponent":  "reportingController",
	"Event.reportingController": "reportingComponent",
	"Event.source":              "deprecatedSource",

	"HorizontalPodAutoscalerSpec.metrics": "targetCPUUtilizationPercentage",
	"Overhead.limits":                     "podFixed",
	"PersistentVolumeClaim.volumeMode":    "spec.volumeMode",
	"PodSpec.serviceAccountName":          "serviceAccount",
	"Secret.data":                         "stringData",
	"ServiceSpec.clusterIPs":              "clusterIP",
	"VolumeResourceRequirements.storage":  "requests[storage]",
}
