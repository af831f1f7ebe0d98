{{- define "world-npc.name" -}}
{{- $name := ternary .Release.Name (printf "%s-world-npc" .Release.Name) (contains "world-npc" .Release.Name) -}}
{{- $name | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "world-npc.selector" -}}
app.kubernetes.io/name: world-npc
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "world-npc.metadata" -}}
name: {{ include "world-npc.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "world-npc.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
  helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* Here and not in the schema, whose errors cannot say what to do. */}}
{{- define "world-npc.check" -}}
{{- $settings := .Values.settings -}}
{{- $secrets := .Values.secrets -}}
{{- if not .Values.image -}}
  {{- fail "image is required: none is published, so build the Dockerfile and push it to a registry of yours" -}}
{{- end -}}
{{- range list "DATABASE_URL" "JWT_SECRET" "PLANNER_API_KEY" "MODERATION_API_KEY" -}}
  {{- if hasKey $settings . -}}
    {{- fail (printf "settings.%s is a secret: put it in a Secret, and give secrets.%s its name and key" . .) -}}
  {{- end -}}
{{- end -}}
{{- if not $secrets.DATABASE_URL -}}
  {{- fail "secrets.DATABASE_URL is required: give the name and key of a Secret that holds PostgreSQL's URL" -}}
{{- end -}}
{{- $given := merge (dict) $secrets $settings -}}
{{- if not (or $given.JWT_SECRET $given.JWT_PUBLIC_KEY $given.JWT_JWKS) -}}
  {{- fail "a token key is required: set secrets.JWT_SECRET, settings.JWT_PUBLIC_KEY or settings.JWT_JWKS" -}}
{{- end -}}
{{- if and $given.JWT_JWKS (not $given.JWT_AUDIENCE) -}}
  {{- fail "JWT_JWKS needs settings.JWT_AUDIENCE" -}}
{{- end -}}
{{- range keys $given -}}
  {{- if hasPrefix "WORLD_NPC_" . -}}
    {{- fail (printf "write %s as %s: the chart adds the prefix" . (trimPrefix "WORLD_NPC_" .)) -}}
  {{- else if has . (list "HOST" "PORT" "GATEWAY_PORT" "NODE_URL" "NODE_GATEWAY_URL" "DATA") -}}
    {{- fail (printf "%s cannot be set: the chart decides where a node listens and keeps its worlds" .) -}}
  {{- else if and (hasKey $settings .) (hasKey $secrets .) -}}
    {{- fail (printf "%s is in both settings and secrets: keep one" .) -}}
  {{- end -}}
{{- end -}}
{{- end -}}
