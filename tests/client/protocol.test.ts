// The gateway as a client in any language meets it: a plain socket, and none of our client's picture or clock.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import type { Action, GatewayMessage, NpcView } from "world-npc-client";
import { WebSocket } from "ws";
import { beside, eventually, MINUTE, PATIENT, serve, token } from "../support/service.js";

type Picture = Record<string, { version: number; action: Action }>;

function pictureOf(views: NpcView[]): Picture {
  return Object.fromEntries(views.map((view) => [view.npcId, { version: view.version, action: view.activeAction }]));
}

class Player {
  picture: Picture = {};
  readonly heard: GatewayMessage[] = [];
  readonly socket: WebSocket;

  constructor(url: string) {
    this.socket = new WebSocket(url).on("message", (bytes: Buffer) => {
      const message = JSON.parse(bytes.toString()) as GatewayMessage;
      this.heard.push(message);
      if (message.type === "npc_snapshot") this.picture = pictureOf(message.npcs);
      if (message.type === "npc_entered") Object.assign(this.picture, pictureOf([message.npc]));
      if (message.type === "npc_left") delete this.picture[message.npcId];
      if (message.type === "npc_action_started") {
        this.picture[message.npcId] = { version: message.version, action: message.action };
      }
    });
  }

  async ask(message: object, answer: GatewayMessage["type"]): Promise<GatewayMessage> {
    const before = this.heard.length;
    this.socket.send(JSON.stringify(message));
    return eventually(() => this.heard.slice(before).find(({ type }) => type === answer));
  }
}

test("a ws client follows an NPC through a door, talks, drops its link and rejoins", PATIENT, async (t) => {
  const { api, gatewayUrl } = await serve(t);
  const join = async (presence: object) => {
    const player = new Player(gatewayUrl);
    t.after(() => player.socket.terminate());
    await once(player.socket, "open");
    await player.ask({ type: "login", token: token("sam") }, "login_ok");
    await player.ask({ type: "presence", ...presence }, "npc_snapshot");
    return player;
  };
  const advance = async (player: Player, advanceMs: number) => {
    await api.testTime({ advanceMs });
    await player.ask({ type: "ping" }, "pong");
  };

  const first = await join(await beside(api, "npc_ada"));
  await advance(first, 3 * MINUTE);
  const [door] = first.heard.flatMap((message) =>
    message.type === "npc_action_started" && message.action.kind === "transition" ? [message.action] : [],
  );
  assert.equal(door?.to.mapId, "map_inn");
  assert.deepEqual(Object.keys(first.picture).sort(), ["npc_bo", "npc_cy"]);
  assert.deepEqual(first.picture, pictureOf((await api.snapshot("map_green")).npcs));

  await first.ask({ type: "presence", ...door.to }, "npc_snapshot");
  const reply = await first.ask({ type: "npc_interact", npcId: "npc_ada", message: "Good soup?" }, "npc_spoke");
  assert.ok(reply.type === "npc_spoke" && reply.targetUserId === "sam" && reply.text !== "");

  first.socket.terminate();
  await eventually(async () => (await api.status()).residentCount === 0);
  await api.testTime({ advanceMs: 30 * MINUTE });
  const second = await join({ mapId: "map_green", x: 900, y: -450 });
  await advance(second, 5 * 60 * MINUTE);
  assert.equal(second.heard.filter(({ type }) => type === "npc_snapshot").length, 1);
  assert.ok(second.heard.some(({ type }) => type === "npc_entered"));
  assert.deepEqual(second.picture, pictureOf((await api.snapshot("map_green")).npcs));
});
