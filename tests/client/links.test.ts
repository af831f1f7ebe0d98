import assert from "node:assert/strict";
import { test } from "node:test";
import { Api } from "world-npc-client";
import { beside, chatModel, eventually, MINUTE, PATIENT, serve, token } from "../support/service.js";
import { assertMatches, connect, follow } from "./links.js";

test("a feed's picture of harbor agrees with the service through a day and a night", PATIENT, async (t) => {
  const { api } = await serve(t, { WORLD: "harbor" });
  const { feed } = follow(t, api);
  await feed.next("connected");
  let walkers = 0;
  for (let hour = 0; hour < 24; hour++) {
    await api.testTime({ advanceMs: hour === 0 ? 1.5 * MINUTE : 60 * MINUTE });
    for (const mapId of feed.town.mapIds()) await assertMatches(feed.town, api, mapId);
    walkers += feed.town.npcs().filter((npc) => npc.activeAction.kind === "walk").length;
  }
  assert.ok(walkers > 0, "no position was checked in mid-walk");
});

test("a feed resumes after a broken link or from a saved cursor, with no gap or repeat", PATIENT, async (t) => {
  const { api } = await serve(t);
  let link = new AbortController();
  let mended = Promise.resolve();
  const flaky = new Api({
    ...api.options,
    fetch: async (url, init) => {
      await mended;
      const mine = (link = new AbortController());
      init?.signal?.addEventListener("abort", () => mine.abort());
      return fetch(url, { ...init, signal: mine.signal });
    },
  });
  const { feed, events } = follow(t, flaky);
  await feed.next("connected");
  const start = feed.cursor;
  await api.testTime({ advanceMs: 3 * MINUTE });
  await eventually(() => events.length > 0);
  link.abort();
  await (mended = api.testTime({ advanceMs: 360 * MINUTE }).then(() => undefined));

  const all = await api.events({ after: start });
  const late = follow(t, api, start);
  await eventually(() => feed.cursor === all.next && late.feed.cursor === all.next);
  assert.deepEqual(events, all.events);
  assert.deepEqual(late.events, all.events);
  await assertMatches(late.feed.town, api, "map_green");
});

test("a feed whose cursor has expired says so and starts from snapshots", PATIENT, async (t) => {
  const { api } = await serve(t);
  const { feed } = follow(t, api, 2 ** 52);
  await feed.next("cursor_expired");
  await feed.next("connected");
  await api.testTime({ advanceMs: 3 * MINUTE });
  await assertMatches(feed.town, api, "map_inn");
  assert.equal(feed.town.npc("npc_ada")?.mapId, "map_inn");
});

test("a gateway comes back to its map after the service restarts", PATIENT, async (t) => {
  const first = await serve(t);
  const { gateway } = connect(t, first.gatewayUrl);
  gateway.place({ mapId: "map_green", x: 0, y: 0 });
  await gateway.next("npc_snapshot");
  gateway.place({ mapId: "map_inn", x: 0, y: 0 });
  await gateway.next("npc_snapshot");
  assert.deepEqual(gateway.town.mapIds(), ["map_inn"]);

  await first.stop();
  const { api } = await serve(t, { ...first.ports, START_TIME: "2026-03-05T12:30" }, first.folder);
  await assertMatches(gateway.town, api, "map_inn");
  assert.equal(gateway.town.clock.calendar().time, "12:30");
  assert.equal(gateway.town.npc("npc_ada")?.mapId, "map_inn");
});

test("a gateway holds those in view, and keeps its radius when it comes back", PATIENT, async (t) => {
  const first = await serve(t);
  const { gateway } = connect(t, first.gatewayUrl);
  const held = () => gateway.town.npcs().map((npc) => npc.npcId);
  gateway.place({ ...(await beside(first.api, "npc_cy")), viewRadius: 10 });
  await gateway.next("npc_snapshot");
  assert.deepEqual(held(), ["npc_cy"]);
  gateway.place(await beside(first.api, "npc_ada"));
  assert.equal((await gateway.next("npc_entered")).reason, "view");
  assert.deepEqual(held(), ["npc_ada"]);

  const again = gateway.next("npc_snapshot");
  await first.stop();
  await serve(t, first.ports, first.folder);
  await again;
  assert.deepEqual(held(), ["npc_ada"]);
});

test("a reply streams, and survives a link that breaks under it", PATIENT, async (t) => {
  const model = await chatModel(t, "The wheel turns well today. The river is high and ", "the flour is fine.");
  const { api, gatewayUrl } = await serve(t, model.settings);
  await api.place("sam", await beside(api, "npc_ada"));
  const { gateway, sockets } = connect(t, gatewayUrl);
  let shown = "";
  const reply = gateway.say("npc_ada", { message: "How is the mill?" }, (delta) => (shown += delta));
  await eventually(() => shown.startsWith("The wheel"));
  sockets[0]?.terminate();
  await gateway.next("connected");
  model.release();
  assert.match((await reply).text, /the flour is fine\.$/);
  assert.equal(model.chats, 1);
  await assert.rejects(gateway.say("npc_cy", { message: "Hello?" }), { code: "too_far" });
});

test("a token is renewed on the same socket, and a bad one ends the retrying", PATIENT, async (t) => {
  const { gatewayUrl } = await serve(t);
  let issued = 0;
  const renewing = connect(t, gatewayUrl, { token: () => token("sam", undefined, issued++ === 0 ? 6 : 3600) });
  await renewing.gateway.next("login_ok");
  await renewing.gateway.next("login_ok");
  assert.deepEqual([issued, renewing.sockets.length], [2, 1]);

  const { gateway } = connect(t, gatewayUrl, { token: token("sam", undefined, -600) });
  const unanswered = assert.rejects(gateway.say("npc_ada", { message: "Hello" }), { code: "unauthenticated" });
  assert.equal((await gateway.next("disconnected")).willRetry, false);
  await unanswered;
});

test("a link that goes silent is replaced, and a backend watches its maps again", PATIENT, async (t) => {
  const { api, gatewayUrl } = await serve(t);
  const { gateway, sockets } = connect(t, gatewayUrl, { token: token("game", "backend"), pingEveryMs: 500 });
  gateway.watch("map_green");
  gateway.watch("map_inn");
  await gateway.next("npc_snapshot", (snapshot) => snapshot.mapId === "map_inn");
  sockets.at(-1)?.pause();
  const lost = gateway.next("disconnected");
  await api.testTime({ advanceMs: 3 * MINUTE });
  assert.equal((await lost).error.code, "timeout");
  for (const mapId of ["map_green", "map_inn"]) await assertMatches(gateway.town, api, mapId);
});

test("a resident plays harbor's shop on the gateway, and a backend hears what it raises", PATIENT, async (t) => {
  const { api, gatewayUrl } = await serve(t, { WORLD: "harbor" });
  const { feed } = follow(t, api);
  await feed.next("connected");
  const raised = feed.next("npc_dialog_event");
  assert.equal((await api.changeAccount("sam", { credits: 5 })).credits, 25);
  const { gateway } = connect(t, gatewayUrl);
  gateway.place(await beside(api, "simao"));
  await gateway.next("npc_snapshot");
  gateway.press("simao");
  const { entered } = await gateway.next("npc_dialog");
  gateway.choose("simao", { choice: 1, entered });
  assert.equal((await gateway.next("npc_dialog")).node, "rope");
  assert.equal((await raised).name, "rope_sold");
  assert.equal((await api.exportMemory("sam")).account.goods.rope, 1);
});

test("a feed that was away over a restart gets each sale that it missed, once", PATIENT, async (t) => {
  const first = await serve(t, { WORLD: "harbor" });
  const buy = async (api: Api, userId: string) => {
    await api.place(userId, await beside(api, "simao"));
    await api.press("simao", { userId });
    await api.choose("simao", { userId, choice: 1, entered: 1 });
  };
  await buy(first.api, "early");
  const { next: saved } = await first.api.events();
  await buy(first.api, "missed");
  await first.stop();
  const { api } = await serve(t, { WORLD: "harbor" }, first.folder);
  await buy(api, "since");
  const { feed, events } = follow(t, api, saved);
  await feed.next("connected");
  await buy(api, "live");
  const buyers = () => events.flatMap((event) => (event.type === "npc_dialog_event" ? [event.userId] : []));
  await eventually(() => buyers().includes("live"));
  assert.deepEqual(buyers(), ["missed", "since", "live"]);
});
