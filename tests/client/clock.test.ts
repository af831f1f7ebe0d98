import assert from "node:assert/strict";
import { test } from "node:test";
import { WorldClock } from "world-npc-client";

test("the calendar gives the minute of the day with its fraction", () => {
  const clock = new WorldClock(() => 0);
  const pace = { timeScale: 1, dayLengthMinutes: 24, paused: false, frozen: false };
  clock.set(0, { ...pace, date: "2026-03-05", time: "23:00", timeMs: 828e5 });
  assert.deepEqual(clock.calendar(90_500), { date: "2026-03-06", time: "00:30", minute: 30.5 });
});
