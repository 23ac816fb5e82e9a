{{- /*
Not a hook. Before the rollout, it would leave only old pods running after the switch. After it,
`helm upgrade --wait` would wait for pods that wait for this job.
*/ -}}
{{- if .Values.upgrade.enabled }}
{{- $pod := include "fanfare.pod" (dict "root" . "component" "upgrade" "args" (list "upgrade") "resources" .Values.upgrade.resources) }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job's template is immutable, so each template has its own name.
  name: {{ include "fanfare.name" . }}-upgrade-{{ sha256sum $pod | trunc 8 }}
  labels: {{- include "fanfare.labels" (list . "upgrade") | nindent 4 }}
spec:
  # On a first installation, it fails until a processor has created the namespace.
  backoffLimit: 10
  template: {{- $pod | nindent 4 }}
{{- end }}
