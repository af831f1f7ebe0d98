import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { TownPicture, WorldClock, type TownEvent } from "world-npc-client";

interface Step {
  event?: TownEvent;
  isNews?: boolean;
  wait?: number;
  pong?: { at: number; roundTripMs: number };
  expect?: { now: number; calendar?: string; npcs: object };
}

const vectors = JSON.parse(readFileSync("clients/vectors.json", "utf8")) as {
  cases: { name: string; steps: Step[] }[];
};

const rounded = (value: number) => Math.round(value * 100) / 100 + 0;

function whoIsWhere(town: TownPicture): object {
  return Object.fromEntries(
    town.npcs().map(({ npcId }) => {
      const { x = NaN, y = NaN, heading } = town.pose(npcId) ?? {};
      const degrees = heading === undefined ? null : rounded((heading * 180) / Math.PI);
      return [npcId, { mapId: town.npc(npcId)?.mapId, x: rounded(x), y: rounded(y), degrees }];
    }),
  );
}

for (const { name, steps } of vectors.cases) {
  test(name, () => {
    let localMs = 0;
    const town = new TownPicture(new WorldClock(() => localMs));
    for (const { event, isNews = true, wait = 0, pong, expect } of steps) {
      localMs += wait;
      if (event) assert.equal(town.apply(event), isNews);
      if (pong) town.clock.sync(pong.at, pong.roundTripMs);
      if (!expect) continue;
      const { date, time } = town.clock.calendar();
      const calendar = expect.calendar && { calendar: `${date} ${time}` };
      assert.deepEqual({ now: town.clock.now(), ...calendar, npcs: whoIsWhere(town) }, expect);
    }
  });
}
