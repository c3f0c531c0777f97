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
      {{- $enabled = and $enabled (or $validator.groups ($validator.match).kinds ($own.match).kinds) }}
      {{- $_ := set (first .spec.match.kinds) "apiGroups" $validator.groups }}
    {{- end }}
  {{- else if and (eq $name "customresource") (include "fieldgate.followsCRDs" $) }}
    {{- $_ := set .metadata "annotations" (dict "fieldgate.dev/follows-crds" "true") }}
  {{- end }}
  {{- range $narrower := list $validator.match $own.match }}
    {{- include "fieldgate.narrow" (list $constraint.spec.match ($narrower | default dict)) }}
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
  {{- $_ := set $match "excludedNamespaces" (concat (include "fieldgate.excludedFromExtra" (list $ $constraint) | fromJsonArray) ($match.excludedNamespaces | default list) | uniq) }}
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
