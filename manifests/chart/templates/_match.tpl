{{/* Narrows a constraint's match by one from the values. Takes (list MATCH NARROWER). */}}
{{- define "fieldgate.narrow" -}}
{{- $match := first . }}
{{- range $key, $value := last . }}
  {{- if eq $key "excludedNamespaces" }}
    {{- $value = concat ($match.excludedNamespaces | default list) $value | uniq }}
  {{- else if hasSuffix "Selector" $key }}
    {{- /* As expressions, its labels cannot replace the one that opts in. */}}
    {{- $selector := get $match $key | default dict }}
    {{- $expressions := concat ($selector.matchExpressions | default list) ($value.matchExpressions | default list) }}
    {{- range $label, $text := $value.matchLabels }}
      {{- $expressions = append $expressions (dict "key" $label "operator" "In" "values" (list $text)) }}
    {{- end }}
    {{- $value = set $selector "matchExpressions" $expressions }}
  {{- end }}
  {{- $_ := set $match $key $value }}
{{- end }}
{{- end }}

{{/* What the chart excludes from an extra constraint, as JSON. Takes (list $ CONSTRAINT). */}}
{{- define "fieldgate.excludedFromExtra" -}}
{{- $ := first . }}{{ $spec := (last .).spec }}
{{- $actions := list $spec.enforcementAction }}
{{- if eq (toString $spec.enforcementAction) "scoped" }}
  {{- $actions = list "dryrun" }}
  {{- range $scoped := $spec.scopedEnforcementActions }}
    {{- range .enforcementPoints }}
      {{- if ne .name "audit.gatekeeper.sh" }}{{ $actions = append $actions $scoped.action }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $selector := dig "match" "namespaceSelector" dict $spec }}
{{- $named := append (dig "match" "namespaces" list $spec) (dig "matchLabels" "kubernetes.io/metadata.name" "" $selector) }}
{{- range $selector.matchExpressions }}
  {{- if and (eq .key "kubernetes.io/metadata.name") (eq .operator "In") }}{{ $named = concat $named .values }}{{ end }}
{{- end }}

{{- $excluded := list $.Release.Namespace $.Values.gatekeeper.namespace }}
{{- if without $actions "dryrun" }}
  {{- range $.Values.excludedNamespaces }}
    {{- if not (has . $named) }}{{ $excluded = append $excluded . }}{{ end }}
  {{- end }}
{{- end }}
{{- toJson $excluded }}
{{- end }}

{{/* Not empty if the provider is to keep the kinds of the custom resources' audit constraint. */}}
{{- define "fieldgate.followsCRDs" -}}
{{- with .Values.validators.customresource }}
{{- if and .enabled (dig "audit" "enabled" true .) (dig "followCRDs" true .) (not (dig "match" "kinds" "" .)) (not (dig "audit" "match" "kinds" "" .)) }}true{{ end }}
{{- end }}
{{- end }}
