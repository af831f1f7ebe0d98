# A town for development, reachable from this machine only.
#
#   docker compose up --build
#   TOKEN=$(docker compose exec -T world-npc world-npc token --subject me --role backend)
#   curl -H "Authorization: Bearer $TOKEN" http://127.0.0.1:8080/world-npcs/status
#
# With a local model too (docs/local-model.md):
#
#   docker compose --env-file local-model.env --profile local-model up --build
services:
  world-npc:
    build: .
    ports:
      - "127.0.0.1:8080:8080"
      - "127.0.0.1:8081:8081"
    environment:
      WORLD_NPC_ENV: development
      WORLD_NPC_WORLD: ${WORLD_NPC_WORLD:-harbor}
      # An empty value means unset.
      WORLD_NPC_TIME_SCALE: ${WORLD_NPC_TIME_SCALE:-}
      WORLD_NPC_PLANNER_URL: ${WORLD_NPC_PLANNER_URL:-}
      WORLD_NPC_PLANNER_API_KEY: ${WORLD_NPC_PLANNER_API_KEY:-}
      WORLD_NPC_PLANNER_MODEL: ${WORLD_NPC_PLANNER_MODEL:-}
      WORLD_NPC_MODEL_CONCURRENCY: ${WORLD_NPC_MODEL_CONCURRENCY:-}
      WORLD_NPC_MODEL_TIMEOUT_MS: ${WORLD_NPC_MODEL_TIMEOUT_MS:-}
      WORLD_NPC_DIALOGUE_TIMEOUT_MS: ${WORLD_NPC_DIALOGUE_TIMEOUT_MS:-}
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

volumes:
  state:
  models:
