package knative

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// allowedFields lists, for each type, the fields that Knative lets through. Any other
// is refused, so one that a newer k8s.io/api adds stays refused until it is listed.
// Below a type that has no entry, anything goes.
var allowedFields = compileFields(
	only[corev1.PodSpec]("containers volumes serviceAccountName imagePullSecrets enableServiceLinks", gates{
		"automountServiceAccountToken": {onlyFalse: true},
		"affinity":                     {flag: affinityFlag},
		"dnsConfig":                    {flag: dnsConfigFlag},
		"dnsPolicy":                    {flag: dnsPolicyFlag},
		"hostAliases":                  {flag: hostAliasesFlag},
		"hostIPC":                      {flag: hostIPCFlag},
		"hostNetwork":                  {flag: hostNetworkFlag},
		"hostPID":                      {flag: hostPIDFlag},
		"initContainers":               {flag: initContainersFlag, emptyWhenAllowed: true},
		"nodeSelector":                 {flag: nodeSelectorFlag},
		"priorityClassName":            {flag: priorityClassFlag},
		"runtimeClassName":             {flag: runtimeClassFlag},
		"schedulerName":                {flag: schedulerNameFlag},
		"securityContext":              {flag: securityContextFlag, secureDefault: func(reflect.Value) bool { return true }},
		"shareProcessNamespace":        {flag: shareProcessesFlag},
		"tolerations":                  {flag: tolerationsFlag},
		"topologySpreadConstraints":    {flag: topologySpreadFlag},
	}),
	only[corev1.PodSecurityContext]("", gates{
		"fsGroup":            {flag: securityContextFlag},
		"runAsGroup":         {flag: securityContextFlag},
		"runAsNonRoot":       {flag: securityContextFlag},
		"runAsUser":          {flag: securityContextFlag},
		"supplementalGroups": {flag: securityContextFlag},
		"seccompProfile":     {flag: securityContextFlag, secureDefault: isBuiltInSeccomp},
	}),

	only[corev1.Container](`name image imagePullPolicy command args workingDir env envFrom ports resources securityContext
		livenessProbe readinessProbe startupProbe terminationMessagePath terminationMessagePolicy volumeMounts`, nil),
	only[corev1.ContainerPort]("name containerPort protocol", nil),
	only[corev1.ResourceRequirements]("requests limits", nil),
	only[corev1.SecurityContext](`allowPrivilegeEscalation capabilities readOnlyRootFilesystem runAsGroup runAsNonRoot runAsUser
		seccompProfile`, gates{"privileged": {onlyFalse: true}}),
	only[corev1.Capabilities]("drop", gates{"add": {flag: addCapabilitiesFlag, secureDefault: bindsLowPortsOnly}}),
	only[corev1.VolumeMount]("name mountPath subPath readOnly", gates{"mountPropagation": {flag: mountPropagationFlag}}),

	only[corev1.EnvVar]("name value valueFrom", nil),
	only[corev1.EnvVarSource]("configMapKeyRef secretKeyRef", gates{
		"fieldRef":         {flag: fieldRefFlag},
		"resourceFieldRef": {flag: fieldRefFlag},
	}),
	only[corev1.EnvFromSource]("prefix configMapRef secretRef", nil),
	only[corev1.ConfigMapEnvSource]("name optional", nil),
	only[corev1.SecretEnvSource]("name optional", nil),

	only[corev1.Probe](`exec grpc httpGet tcpSocket initialDelaySeconds periodSeconds timeoutSeconds successThreshold
		failureThreshold terminationGracePeriodSeconds`, nil),
	only[corev1.ExecAction]("command", nil),
	only[corev1.GRPCAction]("port service", nil),
	only[corev1.HTTPGetAction]("scheme host port path httpHeaders", nil),
	only[corev1.TCPSocketAction]("host port", nil),

	only[corev1.Volume]("name configMap projected secret", gates{
		"csi":                   {flag: csiFlag},
		"emptyDir":              {flag: emptyDirFlag},
		"ephemeral":             {flag: ephemeralFlag},
		"hostPath":              {flag: hostPathFlag},
		"image":                 {flag: imageVolumeFlag},
		"persistentVolumeClaim": {flag: claimFlag},
	}),
	// Knative does not restrict these three, but does restrict their items.
	all[corev1.ConfigMapVolumeSource](),
	all[corev1.SecretVolumeSource](),
	all[corev1.ProjectedVolumeSource](),
	only[corev1.ImageVolumeSource]("reference pullPolicy", nil),
	only[corev1.KeyToPath]("key path mode", nil),
	only[corev1.VolumeProjection]("configMap secret serviceAccountToken downwardAPI", nil),
	only[corev1.ConfigMapProjection]("name items optional", nil),
	only[corev1.SecretProjection]("name items optional", nil),
	only[corev1.ServiceAccountTokenProjection]("audience expirationSeconds path", nil),
	only[corev1.DownwardAPIProjection]("items", nil),
	only[corev1.DownwardAPIVolumeFile]("path mode fieldRef resourceFieldRef", nil),

	only[corev1.ObjectReference]("apiVersion kind name", nil),
)

// gate is the condition on which a field may be set.
type gate struct {
	flag flag
	// secureDefault picks the values that secure-pod-defaults lets through without the flag.
	secureDefault func(reflect.Value) bool
	// emptyWhenAllowed lets an empty list through when the flag is merely allowed.
	emptyWhenAllowed bool
	onlyFalse        bool
}

type gates map[string]gate

func isBuiltInSeccomp(value reflect.Value) bool {
	profile, _ := reflect.TypeAssert[*corev1.SeccompProfile](value)
	return profile.LocalhostProfile == nil &&
		(profile.Type == corev1.SeccompProfileTypeRuntimeDefault || profile.Type == corev1.SeccompProfileTypeUnconfined)
}

func bindsLowPortsOnly(value reflect.Value) bool {
	added, _ := reflect.TypeAssert[[]corev1.Capability](value)
	return slices.Equal(added, []corev1.Capability{bindLowPorts})
}
