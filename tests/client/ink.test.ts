import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { build } from "esbuild";
import { beside, eventually, MINUTE, PATIENT, serve, token } from "../support/service.js";

const STORY = "clients/typescript/example/knots.ink";

async function play(t: TestContext, { url, folder }: { url: string; folder: string }, story: string) {
  const outfile = join(folder, "ink.mjs");
  const entryPoints = ["clients/typescript/example/ink.js"];
  await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", tsconfig: "tsconfig.json" });
  const env = { WORLD_NPC_TOKEN: token("game", "backend") };
  const child = spawn(process.execPath, [outfile, story, "npc_ada", url], { env, signal: t.signal });
  const game = { input: child.stdin, output: "", status: once(child, "close").then(([status]) => status as number) };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => (game.output += String(bytes)));
  return game;
}

test("the ink example holds a walking NPC, speaks through it and lets it go", PATIENT, async (t) => {
  const service = await serve(t);
  const { api } = service;
  await api.testTime({ advanceMs: MINUTE + 2000 });
  const stopped = await beside(api, "npc_ada");
  const game = await play(t, service, STORY);
  await eventually(() => game.output.includes("2. Step aside."));
  await api.testTime({ advanceMs: MINUTE });
  assert.deepEqual(await beside(api, "npc_ada"), stopped);

  game.input.end("7\n1\n2\n");
  assert.equal(await game.status, 0, game.output);
  assert.match(game.output, /^\(She does not look up.*\)\nAda: You're standing in my light.\n[^]*Type a number/);
  const memory = JSON.stringify(await api.exportMemory("player-1"));
  assert.ok(memory.includes("Honest, at least.") && !memory.includes("look up"));
  assert.equal((await api.mind("npc_ada", "player-1")).liking, 10);
  await api.testTime({ advanceMs: 2000 });
  assert.notDeepEqual(await beside(api, "npc_ada"), stopped);

  const again = await play(t, service, STORY);
  again.input.end();
  assert.equal(await again.status, 0, again.output);
  assert.match(again.output, /Ada: You again./);
});

test("the ink example names the line of a mistake in a story", PATIENT, async (t) => {
  const service = await serve(t);
  const story = join(service.folder, "broken.ink");
  writeFileSync(story, "\uFEFFHello.\r\n-> nowhere\r\n");
  const game = await play(t, service, story);
  assert.equal(await game.status, 1);
  assert.match(game.output, /broken\.ink.* line 2: .*nowhere/);
});
