// Runs the real program for the client's and the console's tests, which start in the project's root.
import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Api } from "world-npc-client";

export const MINUTE = 60_000;
export const PATIENT = { timeout: 120_000 };
const SECRET = "s".repeat(32);
const PROGRAM = resolve(process.env.PROGRAM_UNDER_TEST ?? "build/world-npc");

// Not removed before the service has stopped: a hook that fails would skip the later one that stops it.
const spentFolders: string[] = [];
process.once("exit", () => spentFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function token(sub: string, role?: string, seconds = 3600, worlds?: string | string[]): string {
  const parts = [{ alg: "HS256" }, { sub, npc_role: role, npc_world: worlds, exp: Date.now() / 1000 + seconds }];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

/** Waits for another process to reach a state, and returns what showed it. */
export async function eventually<T>(look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(10)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`it never happened: ${look.toString()}`);
}

/** A scratch folder holding the hamlet as world.json. */
export function hamlet(t: TestContext, ...edits: [string, string][]): string {
  const folder = mkdtempSync(join(tmpdir(), "world-npc-"));
  t.after(() => spentFolders.push(folder));
  const world = readFileSync("tests/fixtures/world-format-1/world.json", "utf8");
  writeFileSync(
    join(folder, "world.json"),
    edits.reduce((edited, [old, fresh]) => edited.replace(old, fresh), world),
  );
  return folder;
}

/** An edit for `hamlet`. Ada, who meets Bo at the well at 17:00, tells him any news that matters. */
export const ADA_LIKES_BO: [string, string] = [
  '"role": "Miller",',
  '"role": "Miller", "relations": [{"npcId": "npc_bo", "kind": "friend", "liking": 90}, {"npcId": "npc_cy", "liking": -40}],',
];

/** An edit for `hamlet`: a day takes 20 minutes. */
export const GAME_CLOCK: [string, string] = ['"interactRadius"', '"clock": {"dayLengthMinutes": 20}, "interactRadius"'];

/** `world-npc serve` with time held still, at 11:59 on a Thursday. A setting of "" is unset. */
export async function serve(t: TestContext, settings: Record<string, string> = {}, folder = hamlet(t)) {
  const all = {
    ...{ WORLD: ".", PORT: "0", GATEWAY_PORT: "0", STATE_PATH: "state.db", ENV: "development", JWT_SECRET: SECRET },
    ...{ TIME_SCALE: "0", START_TIME: "2026-03-05T11:59", TEST_CONTROLS: "on", TEST_CONTROL_TOKEN: "tick" },
    ...{ INTERACT_COOLDOWN_MS: "0", ...settings },
  };
  const env = Object.fromEntries(Object.entries(all).map(([name, value]) => [`WORLD_NPC_${name}`, value]));
  const child = spawn(PROGRAM, ["serve"], { cwd: folder, env });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    await exited;
  };
  t.after(stop);
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (bytes: Buffer) => (output.stdout += bytes.toString()));
  child.stderr.on("data", (bytes: Buffer) => (output.stderr += bytes.toString()));
  const [, url = "", gatewayUrl = ""] = await eventually(() => {
    if (child.exitCode !== null) throw new Error(output.stderr);
    return /(http:\S+) and (ws:\S+\/ws)/.exec(output.stdout + output.stderr);
  });
  const api = new Api({ url, token: token("game", "backend"), testToken: "tick" });
  const ports = { PORT: new URL(url).port, GATEWAY_PORT: new URL(gatewayUrl).port };
  return { url, gatewayUrl, api, folder, ports, output, stop, child };
}

/** Many worlds, with the folder's world.json as the template `hamlet`. */
export async function host(t: TestContext, settings: Record<string, string> = {}, folder = hamlet(t)) {
  mkdirSync(join(folder, "templates/hamlet"), { recursive: true });
  copyFileSync(join(folder, "world.json"), join(folder, "templates/hamlet/world.json"));
  const service = await serve(
    t,
    { WORLD: "", STATE_PATH: "", TEMPLATES: "templates", DATA: "data", ...settings },
    folder,
  );
  const gatewayOf = (worldId: string) => service.gatewayUrl.replace("{worldId}", encodeURIComponent(worldId));
  const create = async (worldId: string) => {
    await service.api.createWorld(worldId, { template: "hamlet" });
    return service.api.inWorld(worldId);
  };
  return { ...service, gatewayOf, create };
}

/** A model that chats: it streams `opening` at once and `ending` when released. Any other call gets `otherwise`. */
export async function chatModel(t: TestContext, opening: string, ending: string, otherwise = "No.") {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const model = { release, chats: 0, settings: {} };
  const chunk = (choice: object) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`;
  const server = createServer((request, response) => {
    void text(request).then(async () => {
      if (request.headers["x-world-npc-purpose"] !== "dialogue") {
        const reply = { choices: [{ message: { content: otherwise }, finish_reason: "stop" }] };
        return response.setHeader("Content-Type", "application/json").end(JSON.stringify(reply));
      }
      model.chats += 1;
      response.setHeader("Content-Type", "text/event-stream").write(chunk({ delta: { content: opening } }));
      await released;
      return response.end(chunk({ delta: { content: ending }, finish_reason: "stop" }) + "data: [DONE]\n\n");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  model.settings = { PLANNER_URL: url, PLANNER_API_KEY: "none", PLANNER_MODEL: "stand-in" };
  return model;
}

export async function beside(api: Api, npcId: string) {
  const view = await api.npc(npcId);
  if (!view.present) throw new Error(`${npcId} is away`);
  return { mapId: view.mapId, x: view.x, y: view.y };
}
