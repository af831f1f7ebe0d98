import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { build } from "esbuild";
import { PATIENT, serve, token } from "../support/service.js";

test("the calls run a director and a wave schedule", PATIENT, async (t) => {
  const { api } = await serve(t);
  const id = "a/b?c é";
  await api.putDirector(id, { rules: { spawnBurst: 1 }, population: ["rat"], spawnPoints: [[40, 0, 0]] });
  const { spawns } = await api.tickDirector(id, { dt: 1, players: [{ id: 1, position: [0, 0, 0] }] });
  assert.deepEqual(spawns, [{ orderId: "1", kind: "rat", position: [40, 0, 0] }]);
  assert.equal((await api.director(id)).pendingOrders, 1);
  assert.equal((await api.directors()).directors[0]?.id, id);
  assert.equal((await api.directorHistory(id)).samples[0]?.target, 5);
  await api.deleteDirector(id);
  await assert.rejects(api.tickDirector(id, { dt: 1 }), { code: "not_found" });

  assert.equal((await api.putWaves(id, { rules: { firstQuietSeconds: 0 }, players: 4 })).budget, 28);
  assert.equal((await api.tickWaves(id, { dt: 2, alive: 0, take: 9 })).taken, 3);
  assert.equal((await api.waves(id)).sent, 3);
  assert.equal((await api.waveSchedules({ limit: 1 })).waves[0]?.stage, "horde");
  await api.deleteWaves(id);
  assert.deepEqual(await api.waveSchedules(), { waves: [], next: null });
});

test("the example game goes through every phase, then three waves", PATIENT, async (t) => {
  const { api, url, folder } = await serve(t);
  const outfile = join(folder, "corridor.mjs");
  const entryPoints = ["clients/typescript/example/corridor.js"];
  await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", tsconfig: "tsconfig.json" });
  const env = { WORLD_NPC_TOKEN: token("game", "backend") };
  const { stdout } = await promisify(execFile)(process.execPath, [outfile, url, "1000"], { env, signal: t.signal });
  const news = [...stdout.matchAll(/ s {2}(\w+)/g)].map(([, word]) => word).join(" ");
  assert.match(news, /^(sustain fade relax build_up ){2}.*wave wave wave the$/);
  const director = await api.director("corridor");
  assert.ok(director.refusedOrders > 0 && director.spawned > 50);
  assert.equal(director.expiredOrders, 0);
});
