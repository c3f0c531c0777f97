{{/* A Job that runs "fieldgate constraints VERB". Takes (list $ VERB HOOKS). */}}
{{- define "fieldgate.job" -}}
{{- $ := first . }}{{ $verb := index . 1 }}{{ $applies := eq $verb "apply" }}{{ $isRemote := include "fieldgate.isRemote" $ }}
{{- /* helm upgrade --reuse-values from chart 0.1.0 has no jobs. */}}
{{- $jobs := $.Values.jobs | default (fromYaml "resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 128Mi}}") }}
{{- $labels := merge (include "fieldgate.labels" $ | fromYaml) ($jobs.labels | default dict) }}
{{- $hook := dict "helm.sh/hook" (last .) "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- /* A sidecar would keep the Job from ending. */}}
{{- $ofPods := dict "app.kubernetes.io/component" "constraints" "sidecar.istio.io/inject" "false" -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: fieldgate-{{ $verb }}-constraints
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
  annotations: {{- merge $hook ($jobs.annotations | default dict) | toYaml | nindent 4 }}
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: {{- merge $ofPods $labels | toYaml | nindent 8 }}
      {{- with $jobs.annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: fieldgate-constraints
      restartPolicy: Never
      {{- include "fieldgate.pod" $ | nindent 6 }}
      containers:
        - name: {{ $verb }}
          {{- include "fieldgate.container" $ | nindent 10 }}
          args:
            - constraints
            - {{ $verb }}
            {{- if $applies }}
            - /etc/fieldgate/constraints
            {{- end }}
            {{- with $jobs.timeout }}
            - --timeout={{ . }}
            {{- end }}
            {{- if $isRemote }}
            - --kubeconfig=/etc/fieldgate/remote/kubeconfig
            {{- end }}
          resources: {{- toYaml $jobs.resources | nindent 12 }}
      {{- if or $applies $isRemote }}
          volumeMounts:
            {{- if $applies }}
            - {name: constraints, mountPath: /etc/fieldgate/constraints, readOnly: true}
            {{- end }}
            {{- if $isRemote }}
            - {name: remote, mountPath: /etc/fieldgate/remote, readOnly: true}
            {{- end }}
      volumes:
        {{- if $applies }}
        - {name: constraints, configMap: {name: fieldgate-constraints}}
        {{- end }}
        {{- if $isRemote }}
        - {name: remote, secret: {secretName: {{ $.Values.remote.jobKubeconfig | quote }}}}
        {{- end }}
      {{- end }}
{{- end }}
