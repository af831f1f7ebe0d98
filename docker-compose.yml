# A town for development, reachable from this machine only.
#
#   docker compose up --build
#   TOKEN=$(docker compose exec -T world-npc world-npc token --subject me --role backend)
#   curl -H "Authorization: Bearer $TOKEN" http://127.0.0.1:8080/world-npcs/status
#
# With a local model too (docs/local-model.md):
#
#   docker compose --env-file local-model.env --profile local-model up --build
#
# Or three nodes on PostgreSQL, behind a proxy at 127.0.0.1:8090 (docs/kubernetes.md):
#
#   export WORLD_NPC_JWT_SECRET=$(openssl rand -hex 32)
#   docker compose --profile cluster up --build proxy

# An empty value means unset.
x-model-settings: &model-settings
  WORLD_NPC_PLANNER_URL: ${WORLD_NPC_PLANNER_URL:-}
  WORLD_NPC_PLANNER_API_KEY: ${WORLD_NPC_PLANNER_API_KEY:-}
  WORLD_NPC_PLANNER_MODEL: ${WORLD_NPC_PLANNER_MODEL:-}
  WORLD_NPC_MODEL_CONCURRENCY: ${WORLD_NPC_MODEL_CONCURRENCY:-}
  WORLD_NPC_MODEL_TIMEOUT_MS: ${WORLD_NPC_MODEL_TIMEOUT_MS:-}
  WORLD_NPC_DIALOGUE_TIMEOUT_MS: ${WORLD_NPC_DIALOGUE_TIMEOUT_MS:-}

x-node-settings: &node-settings
  <<: *model-settings
  WORLD_NPC_DATABASE_URL: postgresql://world_npc:world_npc@postgres/world_npc
  # A node refuses to start without it. To require it here would stop the other profiles too.
  WORLD_NPC_JWT_SECRET: ${WORLD_NPC_JWT_SECRET:-}

x-node: &node
  profiles: [cluster]
  build: .
  read_only: true
  depends_on:
    # A node exits if the database is away at its start.
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8080/readyz"]
    interval: 5s
    timeout: 3s
    start_period: 30s

services:
  world-npc:
    build: .
    ports:
      - "127.0.0.1:8080:8080"
      - "127.0.0.1:8081:8081"
    environment:
      <<: *model-settings
      WORLD_NPC_ENV: development
      WORLD_NPC_WORLD: ${WORLD_NPC_WORLD:-harbor}
      WORLD_NPC_TIME_SCALE: ${WORLD_NPC_TIME_SCALE:-}
    volumes:
      - state:/var/lib/world-npc

  model:
    profiles: [local-model]
    image: ghcr.io/ggml-org/llama.cpp:server
    # Two slots of 4,096 tokens, so that talk never waits behind a plan.
    command: >-
      --hf-repo ${LOCAL_MODEL:-unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M}
      --host 0.0.0.0 --port 8080 --ctx-size 8192 --parallel 2
    environment:
      LLAMA_CACHE: /models
    volumes:
      - models:/models

  postgres:
    profiles: [cluster]
    image: postgres:17
    environment:
      POSTGRES_USER: world_npc
      # No secret: the port is not published.
      POSTGRES_PASSWORD: world_npc
    healthcheck:
      # Over TCP, because the server that first sets up the database answers on the Unix socket, and then stops.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, world_npc]
      interval: 2s
      timeout: 3s
      start_period: 60s
    volumes:
      - database:/var/lib/postgresql/data

  node1:
    <<: *node
    environment:
      <<: *node-settings
      WORLD_NPC_NODE_URL: http://node1:8080
      WORLD_NPC_NODE_GATEWAY_URL: ws://node1:8081

  node2:
    <<: *node
    environment:
      <<: *node-settings
      WORLD_NPC_NODE_URL: http://node2:8080
      WORLD_NPC_NODE_GATEWAY_URL: ws://node2:8081

  node3:
    <<: *node
    environment:
      <<: *node-settings
      WORLD_NPC_NODE_URL: http://node3:8080
      WORLD_NPC_NODE_GATEWAY_URL: ws://node3:8081

  proxy:
    profiles: [cluster]
    image: nginx:1.28
    ports:
      # Not 8080, which the world-npc service holds.
      - "127.0.0.1:8090:8080"
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}
      node3: {condition: service_healthy}
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8080/readyz"]
      interval: 5s
      timeout: 5s
    volumes:
      - ./packaging/nginx.conf:/etc/nginx/nginx.conf:ro

volumes:
  state:
  models:
  database:
