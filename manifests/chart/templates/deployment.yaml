{{- if include "fieldgate.hasWorkloads" . }}
{{- $builtin := eq .Values.tls.mode "builtin" }}
{{- $gatekeeper := .Values.gatekeeper }}
apiVersion: apps/v1
kind: Deployment
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "fieldgate.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "fieldgate.selector" . | fromYaml) (include "fieldgate.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: fieldgate
      {{- include "fieldgate.pod" . | nindent 6 }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "fieldgate.selector" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      containers:
        - name: fieldgate
          {{- include "fieldgate.container" . | nindent 10 }}
          args:
            - serve
            - --listen=:8443
            - --health-listen=:8080
            {{- if include "fieldgate.isRemote" . }}
            - --kubeconfig=/etc/fieldgate/remote/kubeconfig
            {{- end }}
            {{- if $builtin }}
            - --tls-secret={{ .Release.Namespace }}/{{ .Values.tls.secretName }}
            - --tls-name={{ include "fieldgate.host" . }}
            {{- else }}
            - --tls-cert=/etc/fieldgate/tls/tls.crt
            - --tls-key=/etc/fieldgate/tls/tls.key
            {{- end }}
            - --provider=fieldgate
            - --ca-overlap={{ .Values.tls.caOverlap }}
            - --gatekeeper-webhook={{ $gatekeeper.webhookConfiguration }}
            {{- if $gatekeeper.clientCA }}
            - --client-ca=/etc/fieldgate/client-ca/ca.crt
            {{- end }}
            - --client-name={{ $gatekeeper.clientName | default (printf "%s.%s.svc" $gatekeeper.service.name $gatekeeper.namespace) }}
            {{- if and .Values.statusWebhook.enabled .Values.statusWebhook.injectCA }}
            - --status-webhook=fieldgate-status
            {{- end }}
            - --watch-crds={{ .Values.validators.customresource.enabled }}
            {{- if include "fieldgate.followsCRDs" . }}
            - --audit-constraint=fieldgate-customresource-audit
            {{- end }}
            {{- if and .Values.validators.shoot.enabled .Values.validators.shoot.watchLandscape }}
            - --watch-landscape
            {{- end }}
            - --candidate-crds=/etc/fieldgate/candidate-crds
            {{- if .Values.validators.customresource.enabled }}
            - --candidates-namespace={{ .Release.Namespace }}
            {{- end }}
            - --knative-namespace={{ if .Values.validators.knative.enabled }}{{ .Values.validators.knative.namespace }}{{ end }}
            # Time for every node to take the pod out of the Service.
            - --drain-delay=10s
            - --log-level={{ .Values.logLevel }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- if dig "limits" "memory" "" .Values.resources }}
          env:
            - name: GOMEMLIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}
          {{- end }}
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 3
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: candidate-crds, mountPath: /etc/fieldgate/candidate-crds, readOnly: true}
            {{- if not $builtin }}
            - {name: tls, mountPath: /etc/fieldgate/tls, readOnly: true}
            {{- end }}
            {{- if $gatekeeper.clientCA }}
            - {name: client-ca, mountPath: /etc/fieldgate/client-ca, readOnly: true}
            {{- end }}
            {{- if include "fieldgate.isRemote" . }}
            - {name: remote, mountPath: /etc/fieldgate/remote, readOnly: true}
            {{- end }}
      volumes:
        {{- if $gatekeeper.clientCA }}
        - {name: client-ca, configMap: {name: fieldgate-client-ca}}
        {{- end }}
        {{- if include "fieldgate.isRemote" . }}
        - {name: remote, secret: {secretName: {{ .Values.remote.providerKubeconfig | quote }}}}
        {{- end }}
        - name: candidate-crds
          {{- with .Values.candidateCRDs.volume }}
          {{- toYaml . | nindent 10 }}
          {{- else }}
          projected:
            sources:
              {{- range .Values.candidateCRDs.configMaps }}
              - configMap: {name: {{ quote . }}, optional: true}
              {{- else }} []
              {{- end }}
          {{- end }}
        {{- if not $builtin }}
        - name: tls
          secret: {secretName: {{ .Values.tls.secretName | quote }}}
        {{- end }}
{{- end }}
