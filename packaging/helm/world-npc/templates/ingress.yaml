{{- $ingress := .Values.ingress -}}
{{- if $ingress.enabled -}}
{{- if eq $ingress.host $ingress.gatewayHost -}}
  {{- fail "an Ingress needs ingress.host for HTTP, ingress.gatewayHost for sockets, or both, and they must differ" -}}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "world-npc.metadata" . | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecretName }}
  tls:
    - secretName: {{ quote . }}
      hosts: {{ list $ingress.host $ingress.gatewayHost | compact | toJson }}
  {{- end }}
  rules:
    {{- range $port, $host := dict "http" $ingress.host "gateway" $ingress.gatewayHost }}
    {{- if $host }}
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "world-npc.name" $ }}
                port:
                  name: {{ $port }}
    {{- end }}
    {{- end }}
{{- end }}
