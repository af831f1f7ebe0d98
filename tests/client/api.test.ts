import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Api } from "world-npc-client";
import { beside, chatModel, hamlet, PATIENT, serve, token } from "../support/service.js";

test("the calls reach a mind, its flags and its voice", PATIENT, async (t) => {
  const declared = '"flags": {"helped": false}, "worldFlags": {"year": 1}, "interactRadius"';
  const { api } = await serve(t, {}, hamlet(t, ['"interactRadius"', declared]));
  await api.setLiking("npc_ada", { userId: "kim", liking: 12 });
  assert.equal((await api.mind("npc_ada", "kim")).liking, 12);
  await api.setFlags("kim", { helped: true });
  await api.setWorldFlags({ year: 2 });
  assert.deepEqual([await api.flags("kim"), await api.worldFlags()], [{ helped: true }, { year: 2 }]);

  await api.place("kim", { mapId: "map_green", x: 0, y: 500 });
  await api.hold("npc_cy", { userId: "kim" });
  await api.release("npc_cy", "kim");
  assert.equal((await api.speak("npc_cy", { text: "Halt!", userId: "kim" })).source, "game");
  assert.equal((await api.exportMemory("kim")).sessions.length, 1);
  await api.forget("kim", { npcId: "npc_cy" });
  assert.deepEqual((await api.exportMemory("kim")).sessions, []);
  assert.deepEqual(await api.lastPrompt("npc_cy"), { messages: [] });
});

test("the calls read and steer the town", PATIENT, async (t) => {
  const folder = hamlet(t, ['"interactRadius"', '"clock": {"dayLengthMinutes": 20}, "interactRadius"']);
  const { api } = await serve(t, {}, folder);
  assert.deepEqual(await api.health(), { ok: true });
  assert.match(await api.metrics(), /world_npc_residents 0/);
  assert.equal((await api.world()).name, "Hamlet");
  assert.equal((await api.npcs({ limit: 3 })).next, 3);
  assert.equal((await api.plan("npc_ada")).fallbackReason, "no_model");

  const { noticeId } = await api.postNotice({ text: "Rain", tags: ["rain"] });
  assert.equal((await api.notices()).notices[0]?.noticeId, noticeId);
  await api.liftNotice(noticeId);
  assert.deepEqual(await api.notices(), { notices: [] });

  const { errandId } = await api.sendOnErrand("npc_bo", { locationId: "loc_well", title: "Water" });
  await api.cancelErrand("npc_bo", errandId);
  await assert.rejects(api.cancelErrand("npc_bo", errandId), { code: "not_found", status: 404 });
  await api.setNpcPresence("npc_di", { present: true });
  assert.equal((await api.npc("npc_di")).present, true);
  assert.equal((await api.setClock({ skipTo: "2026-03-05T18:00" })).time, "18:00");
  assert.equal((await api.reload()).ok, true);
});

test("a resident with an awkward id talks, is remembered and is erased", PATIENT, async (t) => {
  const model = await chatModel(t, "Coffee is a fine thing. I drink it at dawn, ", "and at dusk: 咖啡.");
  const { api, url } = await serve(t, model.settings);
  const userId = "a/b?c#d %é";
  const mine = new Api({ url, token: () => Promise.resolve(token(userId)) });
  const { results } = await api.placeMany([{ userId, ...(await beside(api, "npc_ada")) }]);
  assert.deepEqual(results, [{ userId, ok: true }]);

  const reply = await mine.say("npc_ada", { message: "I like coffee" }, model.release);
  assert.match(reply.text, /^Coffee.*咖啡/);
  await mine.endTalk("npc_ada");
  assert.equal((await mine.recall(userId, { npcId: "npc_ada", q: "like" })).recalled[0]?.text, "I like coffee");
  await mine.eraseMemory(userId);
  assert.deepEqual((await mine.exportMemory(userId)).sessions, []);
  await mine.leave(userId);
  assert.equal((await api.status()).residentCount, 0);
});

test("refusals and broken links throw errors with codes", PATIENT, async (t) => {
  const { api, url, stop } = await serve(t, { INTERACT_COOLDOWN_MS: "600000" });
  const message = { userId: "sam", message: "Hello", presence: await beside(api, "npc_ada") };
  await api.sayLater("npc_ada", message);
  const throttled = (error: { code: string; retryAfterMs: number }) =>
    error.code === "throttled" && error.retryAfterMs > 1000;
  await assert.rejects(api.say("npc_ada", message, assert.fail), throttled);
  await assert.rejects(new Api({ url }).world(), { code: "unauthenticated", status: 401 });
  const proxied = new Api({ url, fetch: () => Promise.resolve(new Response("<h1>Bad gateway", { status: 502 })) });
  await assert.rejects(proxied.world(), { code: "network", status: 502 });
  await stop();
  await assert.rejects(api.world(), { code: "network" });
});

test("the example runs from a packed and installed copy", { timeout: 300_000 }, async (t) => {
  const { url, folder } = await serve(t, { WORLD: "harbor" });
  const run = promisify(execFile);
  await run("npm", ["pack", "--pack-destination", folder], { cwd: "clients/typescript" });
  const tarball = readdirSync(folder).find((name) => name.endsWith(".tgz")) ?? "";
  await run("npm", ["install", "--offline", "--no-audit", "--prefix", folder, join(folder, tarball)], { cwd: folder });
  const env = { WORLD_NPC_TOKEN: token("game", "backend") };
  const example = "node_modules/world-npc-client/example/backend.js";
  const { stdout } = await run(process.execPath, [example, url], { cwd: folder, env });
  assert.match(stdout, /2026-03-05 11:59\n.+: .+\n.+ is off to .+\n$/);
});
