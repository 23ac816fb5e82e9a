{{- $args := list "process" "--metrics-host=0.0.0.0" "--metrics-port=8080" -}}
{{ include "fanfare.deployment" (dict "root" . "component" "processor" "args" $args "readinessPath" "/readyz"
  "replicas" .Values.processor.replicas "resources" .Values.processor.resources) }}
