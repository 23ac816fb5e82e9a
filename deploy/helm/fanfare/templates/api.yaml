{{- $api := .Values.api -}}
{{- $args := list "serve" "--host=0.0.0.0" "--port=8080" -}}
{{- if $api.publicReads }}{{ $args = append $args "--public-reads" }}{{ end -}}
{{- if $api.readOnly }}{{ $args = append $args "--read-only" }}{{ end -}}
{{- range $api.allowOrigins }}{{ $args = append $args (print "--allow-origin=" .) }}{{ end -}}
{{- /* A writable server stays in the Service during a Redis outage, because it still accepts events. */ -}}
{{- $readinessPath := ternary "/readyz" "/readyz?exclude=redis" $api.readOnly -}}
{{ include "fanfare.deployment" (dict "root" . "component" "api" "args" $args "readinessPath" $readinessPath
  "replicas" $api.replicas "resources" $api.resources) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "fanfare.name" . }}-api
  labels: {{- include "fanfare.labels" (list . "api") | nindent 4 }}
spec:
  type: {{ $api.service.type }}
  selector: {{- include "fanfare.labels" (list . "api") | nindent 4 }}
  ports:
    - {name: http, port: {{ $api.service.port }}, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "fanfare.name" . }}-api
  labels: {{- include "fanfare.labels" (list . "api") | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "fanfare.labels" (list . "api") | nindent 6 }}
