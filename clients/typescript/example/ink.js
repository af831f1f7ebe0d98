// A backend that plays an ink story through an NPC: it holds the NPC, has it say each line, and lets it go.
// The terminal stands in for the game's menu. A story's variable `liking` is the NPC's own for this player.
// Usage: WORLD_NPC_TOKEN=$(world-npc token --subject game --role backend) node ink.js STORY.ink NPC [URL]
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Compiler, CompilerOptions } from "inkjs/full";
import { Api, WorldNpcError } from "world-npc-client";

const [file, npcId, url = "http://127.0.0.1:8080"] = process.argv.slice(2);
if (!file || !npcId) {
  console.error("usage: node ink.js STORY.ink NPC [URL]");
  process.exit(2);
}
const api = new Api({ url, token: process.env.WORLD_NPC_TOKEN });
const userId = "player-1";

/** @param {string} path */
function compile(path) {
  // An INCLUDE is found from the story's own folder.
  const files = {
    ResolveInkFilename: (/** @type {string} */ name) => resolve(dirname(path), name),
    LoadInkFileContents: (/** @type {string} */ name) => new TextDecoder().decode(readFileSync(name)),
  };
  const options = new CompilerOptions(basename(path), [], false, (message) => console.error(message), files);
  try {
    return new Compiler(files.LoadInkFileContents(path), options).Compile();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}

const story = compile(file);
const terminal = createInterface({ input: process.stdin });
const typed = terminal[Symbol.asyncIterator]();

/** Gives the choice's position, or undefined if the player has gone. */
async function ask() {
  story.currentChoices.forEach((choice, at) => console.log(`  ${at + 1}. ${choice.text}`));
  for (let line = await typed.next(); !line.done; line = await typed.next()) {
    if (story.currentChoices[Number(line.value) - 1]) return Number(line.value) - 1;
    console.log(`Type a number from 1 to ${story.currentChoices.length}.`);
  }
}

/** @param {import("world-npc-client").NpcView} npc */
async function play({ npcId, name }) {
  const usesLiking = story.variablesState.$("liking") !== null;
  if (usesLiking) story.variablesState.$("liking", (await api.mind(npcId, userId)).liking ?? 0);
  for (;;) {
    // A hold lapses by itself, so each pick renews it.
    await api.hold(npcId, { userId });
    while (story.canContinue) {
      const text = story.Continue()?.trim();
      if (!text) continue;
      if (story.currentTags?.includes("narration")) console.log(`(${text})`);
      // With a userId, the NPC remembers having said it.
      else console.log(`${name}: ${(await api.speak(npcId, { text, userId })).text}`);
    }
    const choice = story.currentChoices.length > 0 ? await ask() : undefined;
    if (choice === undefined) break;
    story.ChooseChoiceIndex(choice);
  }
  const liking = Math.max(-100, Math.min(100, Math.round(Number(story.variablesState.$("liking")))));
  if (usesLiking) await api.setLiking(npcId, { userId, liking });
}

try {
  const npc = await api.npc(npcId);
  if (!npc.present) throw new WorldNpcError("not_found", `${npc.name} is away`);
  await api.place(userId, { mapId: npc.mapId, x: npc.x + 20, y: npc.y, name: "Sam" });
  await play(npc).finally(() => api.release(npcId, userId));
} catch (error) {
  if (!(error instanceof WorldNpcError)) throw error;
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = 1;
} finally {
  terminal.close();
}
