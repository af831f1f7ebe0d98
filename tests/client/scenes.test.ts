import assert from "node:assert/strict";
import { test } from "node:test";
import { Api } from "world-npc-client";
import { beside, PATIENT, serve, token } from "../support/service.js";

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
