// A game in small: four bots fight down a corridor that a director paces, then hold its end against three waves.
// Watch it on the console's Matches tab.
// Usage: WORLD_NPC_TOKEN=$(world-npc token --subject game --role backend) node corridor.js [URL] [SPEED]
import { setTimeout as sleep } from "node:timers/promises";
import { Api, WorldNpcError } from "world-npc-client";

const api = new Api({ url: process.argv[2] ?? "http://127.0.0.1:8080", token: process.env.WORLD_NPC_TOKEN });
const SPEED = Number(process.argv[3] ?? 10);
const MATCH = "corridor";
const LENGTH = 500;
const DT = 0.5;

/** @type {(x: number, z?: number) => import("world-npc-client").Vec3} */
const at = (x, z = 0) => [x, 0, z];
const doors = Array.from({ length: LENGTH / 10 + 6 }, (_, index) => at(10 * index, index % 2 ? 3 : -3));
const bots = ["Ana", "Bo", "Cy", "Di"].map((id) => ({ id, health: 1 }));
/** @type {{ id: number, x: number, speed: number, life: number, orderId?: string }[]} */
let enemies = [];
let partyX = 0;
let ticks = 0;
let spawned = 0;

/** @param {string} news */
const tell = (news) => console.log(`${String(Math.floor(ticks * DT)).padStart(4)} s  ${news}`);

/**
 * Gives false if the door is jammed, as every ninth is.
 * @type {(x: number, kind: string, life: number, orderId?: string) => boolean}
 */
function spawn(x, kind, life, orderId) {
  if (++spawned % 9 === 0) return false;
  enemies.push({ id: spawned, x, speed: kind === "runner" ? 7 : 4, life, orderId });
  return true;
}

/** Half a second of the game: enemies close in and bite, and the bots shoot the nearest and bandage themselves. */
async function fight() {
  const gap = (/** @type {{ x: number }} */ enemy) => Math.abs(enemy.x - partyX);
  for (const enemy of enemies) enemy.x += Math.sign(partyX - enemy.x) * Math.min(enemy.speed * DT, gap(enemy));
  const near = enemies.filter((enemy) => gap(enemy) < 5).sort((a, b) => gap(a) - gap(b));
  for (const enemy of near.slice(0, bots.length)) enemy.life -= 0.9 * DT;
  for (const [index, bot] of bots.entries()) {
    const bites = near.filter((enemy) => enemy.id % bots.length === index).length;
    bot.health = Math.min(1, Math.max(0.05, bot.health + (bites > 0 ? -0.01 * bites : 0.05) * DT));
  }
  enemies = enemies.filter((enemy) => enemy.life > 0);
  partyX = Math.min(LENGTH, partyX + (near.length < 3 ? 3 : 1) * DT);
  ticks += 1;
  await sleep((1000 * DT) / SPEED);
}

/**
 * A tick that got no answer may have been carried out. Its `requestId` makes it safe to send again.
 * @type {<Reply>(call: () => Promise<Reply>, tries?: number) => Promise<Reply>}
 */
async function retrying(call, tries = 10) {
  try {
    return await call();
  } catch (error) {
    if (tries <= 1 || !["network", "timeout", "overloaded"].includes(WorldNpcError.from(error).code)) throw error;
    await sleep(500);
    return retrying(call, tries - 1);
  }
}

async function walkTheCorridor() {
  await api.putDirector(MATCH, {
    rules: { buildUpPerPlayer: 3, peakPerPlayer: 5, relaxPerPlayer: 0.5, fadeSeconds: 15, stressPerThreat: 0.03 },
    population: ["walker", "walker", "runner"],
    spawnPoints: doors,
    route: [at(0), at(LENGTH + 50)],
  });
  /** @type {string[]} */
  let refused = [];
  while (partyX < LENGTH) {
    await fight();
    const report = {
      requestId: ticks,
      dt: DT,
      players: bots.map(({ id, health }) => ({ id, health, position: at(partyX) })),
      enemies: enemies.map(({ id, x, orderId }) => ({ id, orderId, position: at(x), targeting: x > partyX - 30 })),
      seen: doors.flatMap(([x], index) => (x > partyX && x < partyX + 30 ? [index] : [])),
      refused,
    };
    const { spawns, reclaim, events, target } = await retrying(() => api.tickDirector(MATCH, report));
    refused = spawns.flatMap(({ position, kind, orderId }) => (spawn(position[0], kind, 1, orderId) ? [] : [orderId]));
    enemies = enemies.filter(({ id }) => !reclaim.includes(id));
    for (const event of events) {
      if (event.type === "phase_changed") tell(`${event.to} at ${Math.round(partyX)} m, wanting ${target}`);
    }
  }
}

async function holdTheEnd() {
  const rules = { count: 3, firstQuietSeconds: 10, quietSeconds: 10, waveBase: 4, wavePerPlayer: 2 };
  await api.putWaves(MATCH, { rules, players: bots.length });
  for (let giveBack = 0, stage = "quiet"; stage !== "done";) {
    await fight();
    const report = { requestId: ticks, giveBack, dt: DT, alive: enemies.length, players: bots.length, take: 4 };
    const wave = await retrying(() => api.tickWaves(MATCH, report));
    const tries = Array.from({ length: wave.taken }, () => spawn(LENGTH + 30, "walker", wave.strength));
    giveBack = tries.filter((worked) => !worked).length;
    if (wave.stage === "horde" && stage !== "horde") tell(`wave ${wave.index} of ${wave.budget}`);
    stage = wave.stage;
  }
  await api.deleteWaves(MATCH);
}

try {
  await walkTheCorridor();
  await holdTheEnd();
  // The director is left to expire, so that its plot can still be read.
  tell("the party has won");
} catch (error) {
  if (!(error instanceof WorldNpcError)) throw error;
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = 1;
}
