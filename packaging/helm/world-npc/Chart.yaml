apiVersion: v2
name: world-npc
description: Nodes that run a game's townspeople, on a PostgreSQL database that you provide.
type: application
version: 0.1.0
kubeVersion: ">=1.21.0-0"
