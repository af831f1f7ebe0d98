# Required, since none is published: build the Dockerfile and push it. Such as registry.example/world-npc:0.1.0.
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 3

# Settings that are read from Secrets of yours, by their names in docs/settings.md. DATABASE_URL is required, and so is
# a token key: JWT_SECRET here, or JWT_PUBLIC_KEY or JWT_JWKS in `settings`.
#
#   DATABASE_URL: {name: world-npc, key: database-url}
#   JWT_SECRET: {name: world-npc, key: jwt-secret}
#   PLANNER_API_KEY: {name: model, key: api-key}
secrets: {}

# Any other setting, such as `LEASE_MS: 5000`.
settings: {}

# More variables, as a container lists them: libpq's PGPASSWORD, PGSSLMODE and PGSSLROOTCERT, for example.
extraEnv: []

# For the files that settings name: TEMPLATES, JWT_PUBLIC_KEY or a database's certificate.
volumes: []
volumeMounts: []

# Set this if a pod's first address is IPv6, which a URL must have in brackets.
ipv6: false

# How long a pod that is being removed goes on serving, so that proxies learn of it before its ports close.
preStopSeconds: 5

resources:
  requests:
    cpu: 250m
    memory: 512Mi

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}

service:
  type: ClusterIP
  annotations: {}

# A host for each port, because an Ingress has no portable way to match the socket's path. Either may be left out.
ingress:
  enabled: false
  className: ""
  host: ""
  gatewayHost: ""
  tlsSecretName: ""
  # docs/kubernetes.md lists what the controller must be told.
  annotations: {}
