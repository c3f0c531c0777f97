package knative

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Knative's schemas are declared here because its own packages link its whole
// controller runtime. The oracle tests that they have the same fields.

type object[Spec, Status any] struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status"`
}

type (
	service       = object[serviceSpec, serviceStatus]
	configuration = object[configurationSpec, configurationStatus]
	revision      = object[revisionSpec, revisionStatus]
	route         = object[routeSpec, routeStatus]
	podAutoscaler = object[podAutoscalerSpec, podAutoscalerStatus]
)

type serviceSpec struct {
	Template revisionTemplate `json:"template"`
	Traffic  []trafficTarget  `json:"traffic"`
}

type configurationSpec struct {
	Template revisionTemplate `json:"template"`
}

type routeSpec struct {
	Traffic []trafficTarget `json:"traffic"`
}

type revisionTemplate struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     revisionSpec      `json:"spec"`
}

type revisionSpec struct {
	corev1.PodSpec
	ContainerConcurrency        *int64 `json:"containerConcurrency"`
	TimeoutSeconds              *int64 `json:"timeoutSeconds"`
	ResponseStartTimeoutSeconds *int64 `json:"responseStartTimeoutSeconds"`
	IdleTimeoutSeconds          *int64 `json:"idleTimeoutSeconds"`
}

type trafficTarget struct {
	Tag               string  `json:"tag"`
	RevisionName      string  `json:"revisionName"`
	ConfigurationName string  `json:"configurationName"`
	LatestRevision    *bool   `json:"latestRevision"`
	Percent           *int64  `json:"percent"`
	URL               *string `json:"url"`
}

type podAutoscalerSpec struct {
	ContainerConcurrency int64                  `json:"containerConcurrency"`
	ScaleTargetRef       corev1.ObjectReference `json:"scaleTargetRef"`
	Reachability         string                 `json:"reachability"`
	ProtocolType         string                 `json:"protocolType"`
}

// A status only has to decode.

type commonStatus struct {
	ObservedGeneration int64             `json:"observedGeneration"`
	Annotations        map[string]string `json:"annotations"`
	Conditions         []struct {
		Type               string      `json:"type"`
		Status             string      `json:"status"`
		Severity           string      `json:"severity"`
		LastTransitionTime metav1.Time `json:"lastTransitionTime"`
		Reason             string      `json:"reason"`
		Message            string      `json:"message"`
	} `json:"conditions"`
}

type latestRevisions struct {
	LatestReadyRevisionName   string `json:"latestReadyRevisionName"`
	LatestCreatedRevisionName string `json:"latestCreatedRevisionName"`
}

type configurationStatus struct {
	commonStatus
	latestRevisions
}

type routeStatus struct {
	commonStatus
	URL     string          `json:"url"`
	Traffic []trafficTarget `json:"traffic"`
	Address struct {
		Name     string `json:"name"`
		URL      string `json:"url"`
		CACerts  string `json:"CACerts"`
		Audience string `json:"audience"`
	} `json:"address"`
}

type serviceStatus struct {
	routeStatus
	latestRevisions
}

type revisionStatus struct {
	commonStatus
	LogURL                string          `json:"logUrl"`
	ContainerStatuses     []resolvedImage `json:"containerStatuses"`
	InitContainerStatuses []resolvedImage `json:"initContainerStatuses"`
	ActualReplicas        int32           `json:"actualReplicas"`
	DesiredReplicas       int32           `json:"desiredReplicas"`
}

type resolvedImage struct {
	Name        string `json:"name"`
	ImageDigest string `json:"imageDigest"`
}

type podAutoscalerStatus struct {
	commonStatus
	ServiceName        string `json:"serviceName"`
	MetricsServiceName string `json:"metricsServiceName"`
	DesiredScale       int32  `json:"desiredScale"`
	ActualScale        int32  `json:"actualScale"`
}
