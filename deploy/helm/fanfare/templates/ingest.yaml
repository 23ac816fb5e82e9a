{{- range $name, $job := .Values.ingest.jobs }}
{{- $component := print "ingest-" $name }}
{{- $topic := required (printf "ingest.jobs.%s.topic is required" $name) $job.topic }}
{{- $args := list "ingest" (print "--job=" $name) (print "--topic=" $topic) "--metrics-host=0.0.0.0" "--metrics-port=8080" }}
{{- $args = concat $args ($job.args | default list) }}
{{- with $job.mappings }}
{{- $args = append $args "--mappings=/etc/fanfare/mappings/mappings.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "fanfare.name" $ }}-{{ $component }}
  labels: {{- include "fanfare.labels" (list $ $component) | nindent 4 }}
data:
  mappings.json: {{ toJson . | quote }}
{{- end }}
---
{{ include "fanfare.deployment" (dict "root" $ "component" $component "args" $args "readinessPath" "/readyz"
  "replicas" (dig "replicas" 1 $job) "resources" $.Values.ingest.resources "mappings" $job.mappings) }}
{{- end }}
