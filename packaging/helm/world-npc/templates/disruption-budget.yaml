apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "world-npc.metadata" . | nindent 2 }}
spec:
  # Not minAvailable, which with one replica would block a drain for ever.
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "world-npc.selector" . | nindent 6 }}
