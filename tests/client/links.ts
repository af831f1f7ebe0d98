// Opens the client's two kinds of link for a test, and compares their pictures with the service's.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { Feed, Gateway, type Api, type GatewayOptions, type TownEvent, type TownPicture } from "world-npc-client";
import { WebSocket } from "ws";
import { eventually, token } from "../support/service.js";

const retry = { minMs: 10, maxMs: 100 };

export function connect(t: TestContext, url: string, options: Partial<GatewayOptions> = {}) {
  const sockets: WebSocket[] = [];
  class Tracked extends WebSocket {
    constructor(address: string) {
      super(address);
      sockets.push(this);
    }
  }
  const gateway = new Gateway({ url, token: token("sam"), WebSocket: Tracked, retry, ...options });
  t.after(() => gateway.close());
  return { gateway, sockets };
}

export function follow(t: TestContext, api: Api, after?: number) {
  const feed = new Feed(api, { retry, after });
  t.after(() => feed.close());
  const events: TownEvent[] = [];
  feed.on("event", (event) => event.type === "npc_snapshot" || events.push(event));
  return { feed, events };
}

export async function assertMatches(town: TownPicture, api: Api, mapId: string) {
  const fresh = await api.snapshot(mapId);
  const versions = (npcs: { npcId: string; version: number }[]) => npcs.map((n) => `${n.npcId} ${n.version}`).sort();
  await eventually(() => versions(town.npcs(mapId)).join() === versions(fresh.npcs).join());
  for (const view of fresh.npcs) {
    assert.deepEqual(town.npc(view.npcId)?.activeAction, view.activeAction);
    assert.equal(town.npc(view.npcId)?.dailyGoal, view.dailyGoal);
    const pose = town.pose(view.npcId, fresh.at);
    assert.ok(pose && Math.hypot(pose.x - view.x, pose.y - view.y) < 0.1, `${view.npcId} is misplaced`);
  }
}
