#include "storage/postgres/schema.h"

#include <fmt/format.h>

namespace world_npc::storage::postgres {
namespace {

constexpr std::int64_t kMigrationLock = 0x776f726c642d6e70;

// Step N turns format N into N + 1. Add steps; never edit one that has been released. During a rolling upgrade the
// older nodes are still at work, so a step may only add.
constexpr std::array kMigrations{R"sql(
IF to_regnamespace('world_npc') IS NULL THEN CREATE SCHEMA world_npc; END IF;
CREATE TABLE world_npc.format(version bigint NOT NULL);
INSERT INTO world_npc.format VALUES(0);

CREATE TABLE world_npc.nodes(
  id bigint PRIMARY KEY, url bytea NOT NULL, gateway_url bytea NOT NULL, lease_until timestamptz NOT NULL,
  awake_worlds bigint NOT NULL, takes_worlds boolean NOT NULL);
CREATE TABLE world_npc.states(
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name bytea NOT NULL UNIQUE,
  node bigint, epoch bigint NOT NULL DEFAULT 0,
  turn_count bigint NOT NULL DEFAULT 0, last_receipt bigint NOT NULL DEFAULT 0,
  opened_at bigint NOT NULL DEFAULT 0, events_dropped_through bigint NOT NULL DEFAULT 0) WITH (fillfactor = 50);
INSERT INTO world_npc.states(name) VALUES('(worlds)'), ('(matches)');

CREATE TABLE world_npc.records(
  state bigint, kind bytea, key bytea, value bytea NOT NULL, owner bytea NOT NULL, PRIMARY KEY(state, kind, key))
  WITH (fillfactor = 80);
CREATE INDEX records_by_owner ON world_npc.records(state, owner);
CREATE TABLE world_npc.spending(
  state bigint, utc_day bigint, key bytea, spender bigint, tokens bigint NOT NULL,
  PRIMARY KEY(state, utc_day, key, spender)) WITH (fillfactor = 80);
CREATE TABLE world_npc.receipts(
  state bigint, id bigint, owner bytea NOT NULL, request_id bytea NOT NULL, scope bytea NOT NULL,
  sender bytea NOT NULL, fingerprint bigint NOT NULL, answer bytea NOT NULL, kept_until bigint NOT NULL,
  PRIMARY KEY(state, kept_until, id));
CREATE INDEX receipts_by_request ON world_npc.receipts(state, owner, request_id);

CREATE SEQUENCE world_npc.talk_ids;
CREATE TABLE world_npc.pairs(
  state bigint, id bigint NOT NULL DEFAULT nextval('world_npc.talk_ids'), user_id bytea, npc_id bytea,
  last_number bigint NOT NULL, PRIMARY KEY(state, user_id, npc_id), UNIQUE(id)) WITH (fillfactor = 80);
CREATE TABLE world_npc.summaries(
  state bigint, pair bigint, private boolean, through bigint NOT NULL, text bytea NOT NULL,
  PRIMARY KEY(state, pair, private));
CREATE TABLE world_npc.turns(
  state bigint, id bigint NOT NULL DEFAULT nextval('world_npc.talk_ids'), pair bigint, private boolean, number bigint,
  from_npc boolean NOT NULL, stock boolean NOT NULL, at bigint NOT NULL, said bigint NOT NULL, text bytea NOT NULL,
  PRIMARY KEY(state, pair, private, number));
CREATE INDEX stock_replies ON world_npc.turns(state, id) WHERE stock AND from_npc;
CREATE TABLE world_npc.holders(state bigint, user_id bytea, turns bigint NOT NULL, PRIMARY KEY(state, user_id));
CREATE INDEX holders_by_turns ON world_npc.holders(state, turns DESC) WHERE turns > 0;

CREATE TABLE world_npc.events(
  state bigint, seq bigint, owner bytea NOT NULL, map_id bytea NOT NULL, stored_at bigint NOT NULL,
  json bytea NOT NULL, PRIMARY KEY(state, seq));
CREATE INDEX events_by_owner ON world_npc.events(state, owner);
CREATE TABLE world_npc.erasures(
  state bigint, resident bigint, whole boolean, stamp bigint NOT NULL, PRIMARY KEY(state, resident, whole));
CREATE TABLE world_npc.saves(
  state bigint, name bytea, town_id bytea NOT NULL, reading bigint NOT NULL, saved_at bigint NOT NULL,
  PRIMARY KEY(state, name));
CREATE TABLE world_npc.save_parts(
  state bigint, name bytea, owner bytea, json bytea NOT NULL, PRIMARY KEY(state, name, owner));
CREATE INDEX save_parts_by_owner ON world_npc.save_parts(state, owner);
)sql"};
static_assert(kMigrations.size() == kFormat);

}  // namespace

void migrate(Connection& connection) {
  connection.send("BEGIN ISOLATION LEVEL READ COMMITTED");
  connection.send("SELECT pg_advisory_xact_lock($1)", kMigrationLock);
  const bool exists =
      connection.integer("SELECT count(*) FROM pg_tables WHERE schemaname = 'world_npc' AND tablename = 'format'") > 0;
  const std::int64_t found = exists ? connection.integer("SELECT version FROM world_npc.format") : 0;
  if (found > kFormat) {
    throw DatabaseError(
        fmt::format("it has format {}, from a newer world-npc; this one reads up to {}", found, kFormat));
  }
  for (std::int64_t step = found; step < kFormat; ++step) {
    connection.send(fmt::format("DO $step$ BEGIN {} END $step$", kMigrations.at(step)));
    connection.send("UPDATE world_npc.format SET version = $1", step + 1);
  }
  connection.send("COMMIT");
  connection.wait();
}

}  // namespace world_npc::storage::postgres
