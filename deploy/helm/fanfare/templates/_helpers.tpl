{{/* The prefix of resource names. It leaves room for a suffix within a CronJob's 52 characters. */}}
{{- define "fanfare.name" -}}
{{ .Release.Name | trunc 40 | trimSuffix "-" }}
{{- end }}

{{/* Takes a list of the root context and a component name. */}}
{{- define "fanfare.labels" -}}
app.kubernetes.io/name: fanfare
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . | quote }}
{{- end }}

{{/* Takes an environment variable's name, the Secret's key, and the root context. */}}
{{- define "fanfare.secretVariable" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef:
      name: {{ required "secret.name is required" (last .).Values.secret.name | quote }}
      key: {{ index . 1 }}
{{- end }}

{{/*
A pod template. Takes a dict of root, component, args and resources, and optionally:
readinessPath, which makes the pod a service on port 8080; mappings, the rules of an ingest job.
*/}}
{{- define "fanfare.pod" -}}
{{- $values := .root.Values -}}
{{- $files := $values.secret.files -}}
{{- if $values.secret.hasKafkaConfig }}{{ $files = append $files "kafka.properties" }}{{ end -}}
{{- if $values.secret.hasRedisCa }}{{ $files = append $files "redis-ca.pem" }}{{ end -}}
{{- $annotations := deepCopy $values.podAnnotations -}}
{{- with .mappings }}{{ $_ := set $annotations "checksum/mappings" (toJson . | sha256sum) }}{{ end -}}
metadata:
  labels: {{- include "fanfare.labels" (list .root .component) | nindent 4 }}
  annotations: {{ toJson $annotations }}
spec:
  restartPolicy: {{ if .readinessPath }}Always{{ else }}Never{{ end }}
  # A Service named fanfare would set FANFARE_PORT, which is also the flag --port.
  enableServiceLinks: false
  automountServiceAccountToken: false
  imagePullSecrets: {{ toJson $values.image.pullSecrets }}
  nodeSelector: {{ toJson $values.nodeSelector }}
  tolerations: {{ toJson $values.tolerations }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: fanfare
      image: "{{ required "image.repository is required" $values.image.repository }}:{{ $values.image.tag | default .root.Chart.AppVersion }}"
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args: {{ toJson (toStrings .args) }}
      env:
        - {name: JAVA_OPTS, value: {{ quote $values.javaOpts }}}
        - {name: FANFARE_KAFKA, value: {{ required "kafka is required" $values.kafka | quote }}}
        - {name: FANFARE_NAMESPACE, value: {{ quote $values.namespace }}}
        {{- if $values.secret.hasKafkaConfig }}
        - {name: FANFARE_KAFKA_CONFIG, value: /etc/fanfare/secret/kafka.properties}
        {{- end }}
        {{- if ne (first .args) "ingest" }}
        {{- include "fanfare.secretVariable" (list "FANFARE_REDIS" "redis-uri" .root) | nindent 8 }}
        {{- if $values.secret.hasRedisCa }}
        - {name: FANFARE_REDIS_CA, value: /etc/fanfare/secret/redis-ca.pem}
        {{- end }}
        {{- end }}
        {{- if eq .component "api" }}
        {{- include "fanfare.secretVariable" (list "FANFARE_WRITE_KEY" "write-key" .root) | nindent 8 }}
        {{- include "fanfare.secretVariable" (list "FANFARE_READ_KEY" "read-key" .root) | nindent 8 }}
              optional: {{ $values.api.publicReads }}
        {{- end }}
      {{- if .readinessPath }}
      ports:
        - {name: {{ if eq .component "api" }}http{{ else }}metrics{{ end }}, containerPort: 8080}
      startupProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 2
        failureThreshold: 90
      livenessProbe:
        httpGet: {path: /healthz, port: 8080}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: {{ quote .readinessPath }}, port: 8080}
        periodSeconds: 5
        timeoutSeconds: 3
      {{- end }}
      {{- if eq .component "api" }}
      # Keeps serving until the Service has stopped routing to this pod.
      lifecycle:
        preStop:
          exec: {command: [sleep, "5"]}
      {{- end }}
      resources: {{ toJson .resources }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        # The compression codecs extract their native libraries here.
        - {name: tmp, mountPath: /tmp}
        {{- if $files }}
        - {name: secret, mountPath: /etc/fanfare/secret, readOnly: true}
        {{- end }}
        {{- if .mappings }}
        - {name: mappings, mountPath: /etc/fanfare/mappings, readOnly: true}
        {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- if $files }}
    - name: secret
      secret:
        secretName: {{ quote $values.secret.name }}
        items:
          {{- range uniq $files }}
          - {key: {{ quote . }}, path: {{ quote . }}}
          {{- end }}
    {{- end }}
    {{- if .mappings }}
    - name: mappings
      configMap: {name: {{ include "fanfare.name" .root }}-{{ .component }}}
    {{- end }}
{{- end }}

{{/* A Deployment. Takes the dict of fanfare.pod, with replicas. It appends the stored settings to args. */}}
{{- define "fanfare.deployment" -}}
{{- $args := .args -}}
{{- range $flag, $value := .root.Values.settings -}}
{{- /* Helm reads numbers as floats, and would print 1000000 as 1e+06. */ -}}
{{- $args = append $args (printf "--%s=%s" $flag (toJson $value | trimAll "\"")) -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "fanfare.name" .root }}-{{ .component }}
  labels: {{- include "fanfare.labels" (list .root .component) | nindent 4 }}
spec:
  replicas: {{ .replicas }}
  # Old pods run until new ones are ready, which after a format change is when the upgrade ends.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 100%}
  selector:
    matchLabels: {{- include "fanfare.labels" (list .root .component) | nindent 6 }}
  template: {{- include "fanfare.pod" (set . "args" $args) | nindent 4 }}
{{- end }}
