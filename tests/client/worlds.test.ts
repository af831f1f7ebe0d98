import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Api, type Point, type SaveFile } from "world-npc-client";
import { beside, chatModel, eventually, GAME_CLOCK, hamlet, host, MINUTE, PATIENT, token } from "../support/service.js";
import { assertMatches, connect, follow } from "./links.js";

const AWKWARD = "a/b?c#d %é";
const GATE = { mapId: "map_green", x: 900, y: 990 };

/** A world with a member's gateway and a backend's feed, each given only that world's URL. */
async function party(t: TestContext, settings = {}) {
  const service = await host(t, settings);
  const api = await service.create(AWKWARD);
  await service.api.addMember(AWKWARD, "sam");
  const { gateway, sockets } = connect(t, service.gatewayOf(AWKWARD));
  const { feed } = follow(t, api);
  gateway.place(GATE);
  await Promise.all([gateway.next("npc_snapshot"), feed.next("connected")]);
  const towns = [gateway.town, feed.town];
  const bothMatch = () => Promise.all(towns.map((town) => assertMatches(town, api, "map_green")));
  /** Makes a call, and waits for the snapshot that it sends to each. */
  const jump = (call: () => Promise<unknown>) =>
    Promise.all([gateway.next("npc_snapshot"), feed.next("npc_snapshot", ({ mapId }) => mapId === GATE.mapId), call()]);
  return { root: service.api, api, gateway, sockets, feed, towns, bothMatch, jump };
}

/** Runs time on until Ada is well on her way to lunch. */
async function untilAdaWalks(api: Api) {
  await eventually(async () => {
    await api.testTime({ advanceMs: 1000 });
    const ada = await api.npc("npc_ada");
    return ada.present && ada.activeAction.kind === "walk";
  });
  return api.testTime({ advanceMs: 1000 });
}

test("worlds are made, listed, forked and deleted", PATIENT, async (t) => {
  const { api, create } = await host(t);
  assert.deepEqual(await api.templates(), { templates: ["hamlet", "harbor", "whale-town"] });
  const first = await create(AWKWARD);
  assert.equal((await api.hostedWorld(AWKWARD)).awake, false);
  await assert.rejects(api.createWorld(AWKWARD, { template: "harbor" }), { code: "conflict" });
  await first.changeAccount("kim", { credits: 7 });
  await first.save("rich");
  await api.createWorld("fork", { from: { worldId: AWKWARD, save: "rich" } });
  assert.equal((await api.inWorld("fork").account("kim")).credits, 7);

  const page = await api.worlds({ limit: 1 });
  const rest = await api.worlds({ cursor: page.next ?? "" });
  assert.deepEqual([page.worlds[0]?.worldId, rest.worlds[0]?.worldId, rest.next], [AWKWARD, "fork", null]);
  await api.deleteWorld("fork", { requestId: "once" });
  await assert.rejects(api.hostedWorld("fork"), { code: "not_found" });
  await create("fork");
  await api.deleteWorld("fork", { requestId: "once" });
  assert.equal((await api.hostedWorld("fork")).template, "hamlet");
});

test("an id of dots is refused, and calls no other route", PATIENT, async (t) => {
  const { api, create } = await host(t);
  await create("a");
  await assert.rejects(api.removeMember("a", ".."), { code: "invalid_request", status: undefined });
  assert.throws(() => api.inWorld("."), { code: "invalid_request" });
  assert.equal((await api.inWorld("a").save("...")).name, "...");
});

test("a save goes through its file into another world", PATIENT, async (t) => {
  const { create } = await host(t);
  const [here, there] = [await create("here"), await create("there")];
  await here.say("npc_cy", { userId: "kim", message: "钓鱼 😀", presence: await beside(here, "npc_cy") });
  const saved = await here.save(AWKWARD, { requestId: "s" });
  assert.deepEqual([await here.saves(), saved.time], [{ saves: [saved] }, "11:59"]);
  const text = await here.saveFile(AWKWARD);
  assert.equal((JSON.parse(text) as SaveFile).file, "world-npc save");

  await assert.rejects(there.putSaveFile("copy", text.replace("钓鱼", "fish")), { code: "invalid_request" });
  await there.putSaveFile("copy", text, { requestId: "p" });
  await there.loadSave("copy", { requestId: "l" });
  assert.equal((await there.exportMemory("kim")).sessions[0]?.turns[0]?.text, "钓鱼 😀");
  await here.deleteSave(AWKWARD);
  assert.deepEqual(await here.saves(), { saves: [] });
});

test("a load takes the pictures and clocks back, and they go on from there", PATIENT, async (t) => {
  const { api, towns, bothMatch, jump } = await party(t);
  const { now, time } = await untilAdaWalks(api);
  await api.save("noon");
  await api.testTime({ advanceMs: 360 * MINUTE });
  await bothMatch();
  await jump(() => api.loadSave("noon"));
  for (const town of towns) {
    assert.deepEqual([town.clock.now(), town.clock.calendar().time], [now, time]);
    assert.equal(town.npc("npc_ada")?.activeAction.kind, "walk");
  }
  await bothMatch();
  await api.testTime({ advanceMs: 3 * MINUTE });
  await bothMatch();
  assert.deepEqual([towns[0]?.npc("npc_ada"), towns[1]?.npc("npc_ada")?.mapId], [undefined, "map_inn"]);
});

test("a load refuses the message that is waiting, and the gateway stays", PATIENT, async (t) => {
  const model = await chatModel(t, "Well now, let me think about that for a while. ", "No.");
  const { api, gateway, sockets } = await party(t, model.settings);
  await api.save("quiet");
  const reply = gateway.say("npc_cy", { message: "Hello?", presence: await beside(api, "npc_cy") });
  await eventually(() => model.chats > 0);
  await Promise.all([assert.rejects(reply, { code: "conflict" }), api.loadSave("quiet")]);
  assert.deepEqual([gateway.connected, sockets.length], [true, 1]);
});

test("a freeze stops the clocks where the service's stopped, and a thaw starts them there", PATIENT, async (t) => {
  const { api, towns, bothMatch, jump } = await party(t, { TIME_SCALE: "1" });
  await jump(() => api.setClock({ frozen: true }));
  const { now } = await api.status();
  for (const { clock } of towns) assert.deepEqual([clock.frozen, clock.timeScale, clock.now()], [true, 0, now]);
  await bothMatch();
  const [thawed] = await jump(() => api.setClock({ frozen: false }));
  assert.equal(thawed.at, now);
  for (const { clock } of towns) assert.deepEqual([clock.frozen, clock.timeScale, clock.now() > now], [false, 1, true]);
});

test("a status that a freeze has overtaken does not start a feed's clock again", PATIENT, async (t) => {
  const api = await (await host(t, { TIME_SCALE: "1" })).create("a");
  const overtaken = new Api({
    ...api.options,
    fetch: async (url, init) => {
      const response = await fetch(url, init);
      if (!response.url.endsWith("/status")) return response;
      const last = feed.town.mapIds().at(-1);
      await Promise.all([feed.next("npc_snapshot", ({ mapId }) => mapId === last), api.setClock({ frozen: true })]);
      return response;
    },
  });
  const { feed } = follow(t, overtaken);
  await feed.next("connected");
  assert.equal((await feed.sync()).frozen, false);
  assert.deepEqual([feed.town.clock.frozen, feed.town.clock.now()], [true, (await api.status()).now]);
});

test("the pictures follow an NPC that is added, changed and removed, and a load that undoes it", PATIENT, async (t) => {
  const { api, towns, bothMatch, jump } = await party(t);
  const named = (npcId: string, name?: string) =>
    eventually(() => towns.every((town) => town.npc(npcId)?.name === name));
  await api.save("before");
  assert.equal((await api.putNpc(AWKWARD, { name: "Eli", home: "loc_hut", work: "loc_mill" })).ok, true);
  await named(AWKWARD, "Eli");
  await api.putNpc(AWKWARD, { name: "Elias", home: "loc_hut", work: "loc_mill", meta: { sprite: "e.png" } });
  await named(AWKWARD, "Elias");
  for (const town of towns) assert.deepEqual(town.npc(AWKWARD)?.meta, { sprite: "e.png" });
  await api.deleteNpc("npc_bo");
  await named("npc_bo", undefined);
  await bothMatch();
  await jump(() => api.loadSave("before"));
  await Promise.all([named("npc_bo", "Bo"), named(AWKWARD, undefined), bothMatch()]);
});

test("a block turns a walker round in the pictures, until it is lifted", PATIENT, async (t) => {
  const { api, towns, bothMatch } = await party(t);
  await untilAdaWalks(api);
  await bothMatch();
  const walk = towns[0]?.npc("npc_ada")?.activeAction;
  assert.ok(walk?.kind === "walk");
  const [x = 0, y = 0] = walk.path.at(-1) ?? [];
  const polygon: Point[] = [
    [x - 5, y - 5],
    [x + 5, y - 5],
    [x, y + 5],
  ];
  await api.putBlock("map_green", AWKWARD, { polygon });
  assert.deepEqual(await api.blocks("map_green"), { blocks: [{ id: AWKWARD, polygon }] });
  await bothMatch();
  assert.notDeepEqual(towns[0]?.npc("npc_ada")?.activeAction, walk);
  await api.deleteBlock("map_green", AWKWARD);
  assert.deepEqual(await api.blocks("map_green"), { blocks: [] });
});

test("a feed and a gateway wake a world, and an old cursor expires", PATIENT, async (t) => {
  const service = await host(t, { WORLD_IDLE_MS: "50" }, hamlet(t, GAME_CLOCK));
  const api = await service.create("a");
  const asleep = () => eventually(async () => !(await service.api.hostedWorld("a")).awake);
  const before = follow(t, api).feed;
  await before.next("connected");
  const { cursor } = before;
  const { now, time } = await api.testTime({ advanceMs: MINUTE });
  before.close();
  await asleep();

  const { feed } = follow(t, api, cursor);
  await feed.next("cursor_expired");
  await feed.next("connected");
  assert.deepEqual([feed.town.clock.now(), feed.town.clock.calendar().time], [now, time]);
  await assertMatches(feed.town, api, "map_green");
  feed.close();
  await asleep();

  const { gateway } = connect(t, service.gatewayOf("a"), { token: token("sam", undefined, 3600, "a") });
  gateway.place(GATE);
  await gateway.next("npc_snapshot");
  assert.equal(gateway.town.clock.now(), now);
  await assertMatches(gateway.town, api, "map_green");
});

test("a deleted world ends its gateway and its feed for good", PATIENT, async (t) => {
  const { root, gateway, feed } = await party(t);
  const ends = [gateway.next("disconnected"), feed.next("disconnected", ({ willRetry }) => !willRetry)];
  await root.deleteWorld(AWKWARD);
  for (const { error, willRetry } of await Promise.all(ends))
    assert.deepEqual([error.code, willRetry], ["not_found", false]);
});

test("a removed member's gateway ends for good", PATIENT, async (t) => {
  const { root, gateway } = await party(t);
  const [{ error, willRetry }] = await Promise.all([gateway.next("disconnected"), root.removeMember(AWKWARD, "sam")]);
  assert.deepEqual([error.code, willRetry], ["forbidden", false]);
});

test("a gateway does not retry a world that is not there, or not its resident's", PATIENT, async (t) => {
  const { create, gatewayOf } = await host(t);
  await create("a");
  for (const [worldId, given, code] of [
    ["a", token("sam"), "forbidden"],
    ["gone", token("sam"), "forbidden"],
    ["gone", token("game", "backend"), "not_found"],
  ] as const) {
    const { error, willRetry } = await connect(t, gatewayOf(worldId), { token: () => given }).gateway.next(
      "disconnected",
    );
    assert.deepEqual([error.code, willRetry], [code, false]);
  }
});
