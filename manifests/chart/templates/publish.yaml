{{- if (.Values.publish).enabled }}
{{- $publish := .Values.publish }}
apiVersion: v1
kind: ServiceAccount
{{ include "fieldgate.metadata" (list $ "fieldgate-audit") }}

{{- if include "fieldgate.hasWorkloads" . }}
{{- $isRemote := include "fieldgate.isRemote" . }}
{{- $set := pick .Values.parameters "profile" "exempt" "unknownFields" }}
{{- $config := dict "version" 1 "set" $set "knativeNamespace" .Values.validators.knative.namespace }}
{{- $config = mergeOverwrite (deepCopy $config) (omit ($publish.config | default dict) "waivers" | deepCopy) }}
{{- $waivers := list }}
{{- range list .Values.waivers .Values.parameters.waivers ($publish.config).waivers }}
  {{- $waivers = concat $waivers (. | default list) }}
{{- end }}
{{- $_ := set $config "waivers" $waivers }}
---
apiVersion: v1
kind: ConfigMap
{{ include "fieldgate.metadata" (list $ "fieldgate-audit") }}
data:
  config.yaml: {{ toYaml $config | quote }}
---
apiVersion: batch/v1
kind: CronJob
{{ include "fieldgate.metadata" (list $ "fieldgate-audit") }}
spec:
  schedule: {{ $publish.schedule | default "17 * * * *" | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # It has published what it could, and the next run is the retry.
      backoffLimit: 0
      activeDeadlineSeconds: {{ $publish.activeDeadlineSeconds | default 3000 | int }}
      template:
        metadata:
          labels: {{- include "fieldgate.labels" $ | nindent 12 }}
            app.kubernetes.io/component: audit
            # A sidecar would keep the Job from ending.
            sidecar.istio.io/inject: "false"
        spec:
          serviceAccountName: fieldgate-audit
          restartPolicy: Never
          {{- include "fieldgate.pod" $ | nindent 10 }}
          containers:
            - name: audit
              {{- include "fieldgate.container" $ | nindent 14 }}
              args:
                - audit
                - --publish
                - --exit-zero
                - --config=/etc/fieldgate/audit/config.yaml
                {{- if $isRemote }}
                - --kubeconfig=/etc/fieldgate/remote/kubeconfig
                {{- end }}
              env:
                - {name: TMPDIR, value: /var/spool/fieldgate}
                {{- if (($publish.resources).limits).memory }}
                - name: GOMEMLIMIT
                  valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}
                {{- end }}
              resources: {{- $publish.resources | default dict | toYaml | nindent 16 }}
              volumeMounts:
                - {name: config, mountPath: /etc/fieldgate/audit, readOnly: true}
                - {name: spool, mountPath: /var/spool/fieldgate}
                {{- if $isRemote }}
                - {name: remote, mountPath: /etc/fieldgate/remote, readOnly: true}
                {{- end }}
          volumes:
            - {name: config, configMap: {name: fieldgate-audit}}
            - {name: spool, emptyDir: {}}
            {{- if $isRemote }}
            - {name: remote, secret: {secretName: {{ .Values.remote.auditKubeconfig | default "fieldgate-audit-kubeconfig" | quote }}}}
            {{- end }}
{{- end }}

{{- if include "fieldgate.hasPolicies" . }}
{{- /* A wildcard for every group would include Secrets. */}}
{{- $groups := concat .Values.validators.customresource.groups ($publish.groups | default list) }}
{{- if dig "installedGroups" true $publish }}
  {{- range (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "").items }}
    {{- $groups = append $groups .spec.group }}
  {{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "fieldgate.clusterMetadata" (list $ "fieldgate-audit") }}
rules:
  - apiGroups: [openreports.io]
    resources: [reports, clusterreports]
    verbs: [list, create, update, delete]
  - apiGroups: [""]
    resources: [configmaps, namespaces]
    verbs: [get, list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list]
  - apiGroups: [lifecycle.k8s.io]
    resources: [evictions, evictionrequests]
    verbs: [list]
  - apiGroups: [serving.knative.dev, autoscaling.internal.knative.dev]
    resources: [services, configurations, revisions, routes, podautoscalers]
    verbs: [list]
  - apiGroups: [core.gardener.cloud, seedmanagement.gardener.cloud]
    resources: [shoots, seeds, cloudprofiles, namespacedcloudprofiles, projects, gardenlets, managedseeds, managedseedsets]
    verbs: [list]
  {{- with $groups }}
  - apiGroups: {{ uniq . | sortAlpha | toJson }}
    resources: ["*"]
    verbs: [list]
  {{- end }}
---
{{ include "fieldgate.binding" (list $ "ClusterRole" "fieldgate-audit") }}
{{- if dig "viewers" true $publish }}
---
# Kubernetes adds this to the role view, and so to edit and admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "fieldgate.clusterMetadata" (list $ "fieldgate-reports-view") }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [get, list, watch]
{{- end }}
{{- end }}
{{- end }}
