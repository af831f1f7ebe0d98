{{- include "world-npc.check" . -}}
{{- $address := ternary "[$(POD_IP)]" "$(POD_IP)" .Values.ipv6 -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "world-npc.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      # A node that stops needs a ready one to take its worlds.
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      {{- include "world-npc.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "world-npc.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      # A Service named world-npc would otherwise set WORLD_NPC_PORT to its own URL, and no node would start.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The pause counts against this.
      terminationGracePeriodSeconds: {{ add .Values.preStopSeconds 30 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          # A strict rule could hold up an update while a machine is full or away.
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "world-npc.selector" . | nindent 14 }}
      {{- with pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "volumes" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
        - name: world-npc
          image: {{ .Values.image | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: gateway, containerPort: 8081}
          env:
            # First, since $(POD_IP) is only filled in after it.
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: WORLD_NPC_HOST
              value: {{ ternary "::" "0.0.0.0" .Values.ipv6 | quote }}
            - name: WORLD_NPC_NODE_URL
              value: "http://{{ $address }}:8080"
            - name: WORLD_NPC_NODE_GATEWAY_URL
              value: "ws://{{ $address }}:8081"
            {{- range $name, $secret := .Values.secrets }}
            - name: WORLD_NPC_{{ $name }}
              valueFrom:
                secretKeyRef:
                  {{- toYaml $secret | nindent 18 }}
            {{- end }}
            {{- range $name, $value := .Values.settings }}
            - name: WORLD_NPC_{{ $name }}
              {{- /* As JSON, an object keeps its shape, and 2000000 does not become 2e+06. */}}
              value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          # Not /readyz: a restart does not bring a database back.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          lifecycle:
            preStop:
              exec:
                command: [sleep, {{ .Values.preStopSeconds | quote }}]
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          {{- with pick .Values "resources" "volumeMounts" }}
          {{- toYaml . | nindent 10 }}
          {{- end }}
