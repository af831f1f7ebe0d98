FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/setup scripts/setup
RUN scripts/setup --build-only
COPY . .
RUN cmake -S . -B build -G Ninja -DWORLD_NPC_TESTS=OFF && cmake --build build --target world-npc

FROM debian:12-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl tzdata libcctz2 libcpp-httplib0.11 libcurl4 \
      libfmt9 libicu72 libpng16-16 libpq5 libpugixml1v5 libspdlog1.10 libsqlite3-0 libssl3 libstemmer0d libzstd1 \
      zlib1g \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --no-create-home --uid 10001 world-npc \
 && install -d -o world-npc -g world-npc -m 700 /var/lib/world-npc /var/lib/world-npc/data
COPY --from=build /src/build/world-npc /usr/local/bin/world-npc

USER 10001:10001
# The state file is data/<worldId>.db under this folder.
WORKDIR /var/lib/world-npc
VOLUME /var/lib/world-npc
# Off loopback the default is production, which needs a token key.
ENV WORLD_NPC_HOST=0.0.0.0
EXPOSE 8080 8081
HEALTHCHECK --interval=15s --timeout=3s --start-period=30s \
  CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${WORLD_NPC_PORT:-8080}/healthz" || exit 1
ENTRYPOINT ["world-npc"]
CMD ["serve"]
