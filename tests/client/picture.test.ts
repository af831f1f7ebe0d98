import assert from "node:assert/strict";
import { test } from "node:test";
import { poseAt, TownPicture, WorldClock, type Action, type NpcSnapshot, type NpcView } from "world-npc-client";

const pace = { timeScale: 1, dayLengthMinutes: 1440, paused: false, date: "2026-03-05", time: "23:00", timeMs: 828e5 };

function walk(...xy: number[]): Action {
  const path = xy.flatMap((x, at): [number, number][] => (at % 2 ? [] : [[x, xy[at + 1] ?? 0]]));
  return { kind: "walk", startedAt: 1000, endsAt: 2000, path };
}

test("a walk is covered at constant speed and held at its ends", () => {
  const corner = walk(0, 0, 30, 0, 30, 0, 30, 70);
  const cases: [string, Action, number, number[]][] = [
    ["before it starts", corner, 0, [0, 0, 0]],
    ["on the first leg", corner, 1100, [10, 0, 0]],
    ["past a repeated point", corner, 1500, [30, 20, 90]],
    ["after it ends", corner, 9000, [30, 70, 90]],
    ["going nowhere", walk(5, 6), 1500, [5, 6, 0]],
    ["in no time", { ...corner, endsAt: 1000 }, 1000, [30, 70, 90]],
  ];
  for (const [why, action, time, expected] of cases) {
    const { x = NaN, y = NaN, heading = 0 } = poseAt(action, time) ?? {};
    assert.deepEqual([x, y, (heading * 180) / Math.PI].map(Math.round), expected, why);
  }
});

test("the clock allows for the round trip, the time scale and a game calendar", () => {
  let local = 0;
  const clock = new WorldClock(() => local);
  clock.set(5000, { ...pace, timeScale: 10, dayLengthMinutes: 24 });
  local += 9000;
  assert.equal(clock.now(), 95_000);
  assert.deepEqual(clock.calendar(), { date: "2026-03-06", time: "00:30", minute: 30 });
  clock.sync(100_000, 200);
  assert.equal(clock.now(), 101_000);
  clock.witness(100_500);
  assert.equal(clock.now(), 101_000);
  clock.witness(102_000);
  assert.equal(clock.now(), 102_000);
  clock.set(0, { ...pace, paused: true });
  local += 600_000;
  assert.deepEqual([clock.now(), clock.calendar().time], [600_000, "23:00"]);
});

test("the picture drops what is stale, and stands an NPC still under an unknown action", () => {
  const town = new TownPicture();
  const ada = { npcId: "ada", mapId: "m", x: 0, y: 0, version: 5, activeAction: walk(0, 0, 100, 0) } as NpcView;
  const snapshot: NpcSnapshot = {
    type: "npc_snapshot",
    seq: 10,
    at: 0,
    mapId: "m",
    worldId: "w",
    npcs: [ada],
    ...pace,
  };
  const about = { at: 1500, mapId: "m", npcId: "ada" };
  town.apply(snapshot);
  assert.equal(town.apply({ ...about, type: "npc_left", seq: 10, reason: "presence" }), false);
  assert.equal(town.apply({ ...snapshot, seq: 9, npcs: [] }), false);
  town.apply({ ...about, type: "npc_action_started", seq: 11, version: 4, action: walk(7, 7) });
  assert.equal(town.pose("ada", 1250)?.x, 25);

  town.apply({ ...about, type: "npc_action_completed", seq: 12, version: 5, outcome: "interrupted", x: 50, y: 0 });
  assert.equal(town.pose("ada", 1900)?.x, 50);
  const action = { kind: "fly", startedAt: 1500, endsAt: 3000 } as unknown as Action;
  town.apply({ ...about, type: "npc_action_started", seq: 13, version: 6, action });
  assert.deepEqual([town.npc("ada")?.version, town.pose("ada", 2500)?.x], [6, 50]);
});
