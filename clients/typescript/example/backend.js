// A game backend in small: it follows the town, walks a player up to someone, talks, and sends them on an errand.
// Usage: WORLD_NPC_TOKEN=$(world-npc token --subject game --role backend) node backend.js [URL]
import { Api, Feed, WorldNpcError } from "world-npc-client";

const api = new Api({ url: process.argv[2] ?? "http://127.0.0.1:8080", token: process.env.WORLD_NPC_TOKEN });
const feed = new Feed(api);
const connected = feed.next("connected");

try {
  const world = await api.world();
  await connected;
  const { date, time } = feed.town.clock.calendar();
  console.log(`${world.name}, ${date} ${time}`);

  const npc = feed.town
    .npcs()
    .find((one) => !["program", "ambient"].includes(one.planSource) && one.activeAction.kind === "perform");
  const pose = npc && feed.town.pose(npc.npcId);
  if (!npc || !pose) throw new WorldNpcError("not_found", "nobody is standing still just now");

  // The game is the authority on where its players are.
  await api.place("player-1", { mapId: npc.mapId, x: pose.x + 20, y: pose.y, name: "Sam" });
  const reply = await api.say(npc.npcId, { userId: "player-1", message: "Hello! What are you doing today?" });
  console.log(`${npc.name}: ${reply.text}`);
  await api.leave("player-1");

  const { activities } = await api.plan(npc.npcId);
  const stop = activities.find((activity) => activity.start > time) ?? activities[0];
  if (stop?.locationId) {
    const setsOut = feed.next("npc_action_started", (event) => event.npcId === npc.npcId && !!event.action.errandId);
    await api.sendOnErrand(npc.npcId, { locationId: stop.locationId, title: "Waiting for Sam", minutes: 10 });
    console.log(`${npc.name} is off to ${stop.locationName}, starting with a ${(await setsOut).action.kind}`);
  }
} catch (error) {
  if (!(error instanceof WorldNpcError)) throw error;
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = 1;
} finally {
  feed.close();
}
