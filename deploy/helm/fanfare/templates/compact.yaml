{{- if .Values.compact.enabled }}
{{- $args := ternary (list "compact" "--drop-expired") (list "compact") .Values.compact.dropExpired }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "fanfare.name" . }}-compact
  labels: {{- include "fanfare.labels" (list . "compact") | nindent 4 }}
spec:
  schedule: {{ quote .Values.compact.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template: {{- include "fanfare.pod" (dict "root" . "component" "compact" "args" $args "resources" .Values.compact.resources) | nindent 8 }}
{{- end }}
