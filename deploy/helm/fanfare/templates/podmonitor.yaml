{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "fanfare.name" . }}
  labels: {{ toJson .Values.podMonitor.labels }}
spec:
  # The alert rules and the dashboard group by job, so all pods of a release share one.
  jobLabel: app.kubernetes.io/instance
  selector:
    matchLabels:
      app.kubernetes.io/name: fanfare
      app.kubernetes.io/instance: {{ quote .Release.Name }}
  podMetricsEndpoints:
    - port: metrics
    - port: http
      authorization:
        credentials: {name: {{ quote .Values.secret.name }}, key: read-key}
{{- end }}
