{{/* The constraints of files/policies, with the values worked in. */}}
{{- define "fieldgate.constraints" -}}
{{- $excluded := include "fieldgate.excludedNamespaces" . | fromJsonArray }}
{{- range $name, $validator := .Values.validators }}
{{- if $validator.enabled }}
{{- $waivers := list }}
{{- range $.Values.waivers }}
  {{- $owner := splitList "/" .rule | first }}
  {{- if or (eq $owner $name) (not (hasKey $.Values.validators $owner)) }}{{ $waivers = append $waivers . }}{{ end }}
{{- end }}
{{- $template := $.Files.Get (printf "files/templates/%s.yaml" $name) | fromYaml }}
{{- range $path, $_ := $.Files.Glob (printf "files/policies/**%s.yaml" $name) }}
{{- range $document := $.Files.Get $path | splitList "\n---\n" }}
{{- with $constraint := fromYaml $document }}
  {{- $role := (first .spec.scopedEnforcementActions).action | replace "dryrun" "audit" }}
  {{- $own := get $validator $role | default dict }}
  {{- $enabled := dig "enabled" true $own }}

  {{- if and (eq $name "knative") (ne $validator.namespace "knative-serving") }}
    {{- $_ := set .spec.parameters "controllers" (list (printf "system:serviceaccount:%s:controller" $validator.namespace)) }}
  {{- end }}
  {{- /* What is shipped as exempt stays so beside the user's own list. */}}
  {{- $quiet := .spec.parameters.exempt }}
  {{- $_ := unset .spec.parameters "exempt" }}
  {{- range $parameters := list $.Values.parameters $validator.parameters $own.parameters }}
    {{- range $key, $value := $parameters }}
      {{- include "fieldgate.checkParameter" (list $template $key) }}
      {{- $_ := set $constraint.spec.parameters $key $value }}
    {{- end }}
  {{- end }}
  {{- if and $quiet (not $validator.reportInsecureDefaults) }}
    {{- $_ := set .spec.parameters "exempt" (concat (.spec.parameters.exempt | default list) $quiet | uniq) }}
  {{- end }}
  {{- if $waivers }}
    {{- $_ := set .spec.parameters "waivers" (concat (.spec.parameters.waivers | default list) $waivers) }}
  {{- end }}

  {{- if ne $role "audit" }}
    {{- if eq .spec.match.scope "Namespaced" }}
      {{- $_ := set .spec.match "excludedNamespaces" $excluded }}
    {{- end }}
    {{- if eq $name "customresource" }}
      {{- /* To Gatekeeper, no groups means all groups. */}}
      {{- $enabled = and $enabled $validator.groups }}
      {{- $_ := set (first .spec.match.kinds) "apiGroups" $validator.groups }}
    {{- end }}
  {{- end }}

{{- if $enabled }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- range $constraint := deepCopy .Values.extraConstraints }}
  {{- $validator := .kind | trimPrefix "Fieldgate" | lower }}
  {{- if not (dig $validator "enabled" false $.Values.validators) }}
    {{- fail (printf "extraConstraints: %s is not the kind of an enabled validator" .kind) }}
  {{- end }}
  {{- $match := .spec.match | default dict }}
  {{- $_ := set $match "excludedNamespaces" (concat $excluded ($match.excludedNamespaces | default list) | uniq) }}
  {{- $_ := set .spec "match" $match }}
---
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* Fails now, not minutes later in the Job. Takes (list TEMPLATE KEY). */}}
{{- define "fieldgate.checkParameter" -}}
{{- $crd := (first .).spec.crd.spec }}{{ $key := last . }}
{{- $known := $crd.validation.openAPIV3Schema.properties }}
{{- if not (hasKey $known $key) }}
  {{- fail (printf "%s has no parameter %q; it has %s" $crd.names.kind $key (keys $known | sortAlpha | join ", ")) }}
{{- end }}
{{- end }}

{{/* A Job that runs "fieldgate constraints VERB". Takes (list $ VERB HOOKS). */}}
{{- define "fieldgate.job" -}}
{{- $ := first . }}{{ $verb := index . 1 }}{{ $applies := eq $verb "apply" -}}
apiVersion: batch/v1
kind: Job
{{ include "fieldgate.metadata" (list $ (printf "fieldgate-%s-constraints" $verb)) }}
  annotations:
    helm.sh/hook: {{ last . }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: {{- include "fieldgate.labels" $ | nindent 8 }}
        app.kubernetes.io/component: constraints
        # A sidecar would keep the Job from ending.
        sidecar.istio.io/inject: "false"
    spec:
      serviceAccountName: fieldgate-constraints
      restartPolicy: Never
      {{- include "fieldgate.pod" $ | nindent 6 }}
      containers:
        - name: {{ $verb }}
          {{- include "fieldgate.container" $ | nindent 10 }}
          args: [constraints, {{ $verb }}{{ if $applies }}, /etc/fieldgate/constraints{{ end }}]
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 128Mi}
      {{- if $applies }}
          volumeMounts:
            - {name: constraints, mountPath: /etc/fieldgate/constraints, readOnly: true}
      volumes:
        - {name: constraints, configMap: {name: fieldgate-constraints}}
      {{- end }}
{{- end }}
