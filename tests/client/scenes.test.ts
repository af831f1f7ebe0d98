import assert from "node:assert/strict";
import { test } from "node:test";
import { Api, Feed } from "world-npc-client";
import { beside, eventually, PATIENT, serve, token } from "../support/service.js";

test("the calls break, trade and start the harbor's scene over", PATIENT, async (t) => {
  const { api, url } = await serve(t, { WORLD: "harbor" });
  const kit = new Api({ url, token: token("kit") });
  const lamp = (await api.sceneWithLayout("port")).props.find(({ mode }) => mode === "topple");
  assert.ok(lamp);
  const { hits } = await api.drive("port", { from: [lamp.x, lamp.y - 40], to: [lamp.x, lamp.y], velocity: [0, 200] });
  assert.deepEqual(hits[0]?.mode === "topple" && hits[0].hinge, [lamp.x, lamp.y + lamp.radius]);

  assert.deepEqual(await api.reset("port", "kit"), { spawn: [840, 340] });
  assert.equal((await kit.scene("port")).damage[0]?.placementId, lamp.placementId);
  await assert.rejects(kit.commerce("kit", { action: "repair" }), { code: "range", status: 409 });
  await kit.place("kit", await beside(api, "graca"));
  assert.equal((await kit.commerce("kit", { action: "repair" })).task?.target?.placementId, lamp.placementId);
  assert.equal((await api.economy("port")).residentTasks[0]?.userId, "kit");
  await api.startOver("port");
  assert.deepEqual([(await kit.scene("port")).damage, (await kit.account("kit")).task], [[], undefined]);
});

test("a feed that watches wakes the harbor's crowd, and its picture tells members apart", PATIENT, async (t) => {
  const { api } = await serve(t, { WORLD: "harbor" });
  const feed = new Feed(api, { mapId: "port", watch: true });
  t.after(() => feed.close());
  await eventually(() => feed.town.npc("yard_cat")?.activeAction.kind === "walk");
  const { planSource, object, gait } = feed.town.npc("yard_cat") ?? {};
  assert.deepEqual([planSource, object, gait], ["ambient", "cat", "walk"]);
  assert.equal(feed.town.npc("gaspar")?.object, undefined);
  await api.testTime({ advanceMs: 5000 });
  const { x, y } = await beside(api, "yard_cat");
  const pose = feed.town.pose("yard_cat", (await api.status()).now);
  assert.ok(pose && Math.hypot(pose.x - x, pose.y - y) < 0.1 && x !== 1140);
});
