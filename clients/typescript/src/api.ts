import { WorldNpcError } from "./error.js";
import { Http, refusalIn, urlOf, type ApiOptions, type Call } from "./http.js";
import type * as wire from "./wire.js";
import type { BodyOf, QueryOf, ReplyOf } from "./wire.js";

const KEEP_ALIVE_MS = 15_000;
const LONGEST_ADVANCE_MS = 600_000;
/** A save file may be hundreds of megabytes, and the service reads one at a time. */
const LONGEST_UPLOAD_MS = 600_000;

/** A path with each id escaped. */
function root(parts: TemplateStringsArray, ...ids: string[]): string {
  return String.raw(parts, ...ids.map(encodeURIComponent));
}

/** The same, under /world-npcs. */
function route(parts: TemplateStringsArray, ...ids: string[]): string {
  return "/world-npcs" + root(parts, ...ids);
}

/** One method for each HTTP route. A refusal, a timeout or a broken link throws a WorldNpcError. */
export class Api {
  private readonly http: Http;

  constructor(readonly options: ApiOptions) {
    this.http = new Http(options);
  }

  health(): Promise<wire.Ok> {
    return this.get("/healthz");
  }
  /** Rejects with `overloaded` while the node should be sent no traffic. */
  ready(): Promise<wire.Ok> {
    return this.get("/readyz");
  }
  metrics(): Promise<string> {
    return this.http.text({ method: "GET", path: "/metrics" });
  }
  status(): Promise<wire.Status> {
    return this.get(route`/status`);
  }

  /** Where a service hosts many worlds: one world's routes, with the same token. Call it on the root's `Api`. */
  inWorld(worldId: string): Api {
    return new Api({ ...this.options, url: urlOf(this.options.url, root`/worlds/${worldId}`) });
  }
  templates(): Promise<ReplyOf<"listTemplates">> {
    return this.get("/templates");
  }
  /** In order of id. It wakes none. */
  worlds(page: QueryOf<"listWorlds"> = {}): Promise<ReplyOf<"listWorlds">> {
    return this.get("/worlds", page);
  }
  hostedWorld(worldId: string): Promise<wire.HostedWorld> {
    return this.get(root`/worlds/${worldId}`);
  }
  /** From a template, or from another world's save. A repeat gives the world that is there. */
  createWorld(worldId: string, order: wire.NewWorld): Promise<wire.HostedWorld> {
    return this.put(root`/worlds/${worldId}`, order);
  }
  /** With its saves. */
  deleteWorld(worldId: string, once: wire.Once = {}): Promise<void> {
    return this.delete(root`/worlds/${worldId}`, once);
  }
  addMember(worldId: string, userId: string, once: wire.Once = {}): Promise<void> {
    return this.put(root`/worlds/${worldId}/members/${userId}`, once);
  }
  removeMember(worldId: string, userId: string, once: wire.Once = {}): Promise<void> {
    return this.delete(root`/worlds/${worldId}/members/${userId}`, once);
  }

  saves(): Promise<ReplyOf<"listSaves">> {
    return this.get(route`/saves`);
  }
  /** Over any save of that name. */
  save(name: string, once: wire.Once = {}): Promise<wire.Save> {
    return this.put(route`/saves/${name}`, once);
  }
  /** Every map gets a fresh snapshot, and world time may go back. */
  loadSave(name: string, once: wire.Once = {}): Promise<wire.Save> {
    return this.post(route`/saves/${name}/load`, once);
  }
  deleteSave(name: string, once: wire.Once = {}): Promise<void> {
    return this.delete(route`/saves/${name}`, once);
  }
  /** The file's text, to be kept as it is. It parses as a `SaveFile`. */
  saveFile(name: string): Promise<string> {
    return this.http.text({ method: "GET", path: route`/saves/${name}/file` });
  }
  /** Takes such a text in under that name, and does not load it. */
  putSaveFile(name: string, text: string, once: wire.Once = {}): Promise<wire.Save> {
    const path = route`/saves/${name}/file`;
    return this.http.json({ method: "PUT", path, query: once, body: text, waitMs: LONGEST_UPLOAD_MS });
  }

  world(): Promise<wire.World> {
    return this.get(route`/world`);
  }
  snapshot(mapId: string): Promise<wire.NpcSnapshot> {
    return this.get(route`/maps/${mapId}/snapshot`);
  }
  npcs(page: QueryOf<"listNpcs"> = {}): Promise<wire.NpcPage> {
    return this.get(route`/npcs`, page);
  }
  npc(npcId: string): Promise<wire.NpcView | wire.AbsentNpc> {
    return this.get(route`/npcs/${npcId}`);
  }
  plan(npcId: string): Promise<wire.PlanReply> {
    return this.get(route`/npcs/${npcId}/plan`);
  }

  /** With `kept`, only those that a game must not miss, of the last 30 days. */
  events(query: QueryOf<"getEvents"> = {}): Promise<wire.EventPage> {
    return this.http.json({ method: "GET", path: route`/events`, query, waitMs: query.wait });
  }

  /** One connection's events, each with the cursor to resume from. `Feed` adds snapshots and reconnecting. */
  async *eventStream(
    query: { after: number; mapId?: string; kept?: boolean; watch?: boolean },
    signal?: AbortSignal,
  ): AsyncGenerator<{ cursor: number; event?: wire.TownEvent }> {
    let cursor = query.after;
    const call: Call = { method: "GET", path: route`/events`, query, signal, waitMs: KEEP_ALIVE_MS };
    for await (const { id, data } of this.http.stream(call)) {
      if (data !== undefined && id === undefined) throw refusalIn(data);
      cursor = Number(id ?? cursor);
      yield { cursor, event: data === undefined ? undefined : (JSON.parse(data) as wire.TownEvent) };
    }
  }

  place(userId: string, presence: wire.Presence): Promise<wire.Ok> {
    return this.put(route`/residents/${userId}/presence`, presence);
  }
  placeMany(residents: wire.PresenceEntry[]): Promise<ReplyOf<"setPresences">> {
    return this.post(route`/presence`, { residents });
  }
  leave(userId: string): Promise<void> {
    return this.delete(route`/residents/${userId}/presence`);
  }

  /** With `onDelta`, the reply streams. The deltas are provisional: show the returned text in their place. */
  async say(npcId: string, body: wire.Message, onDelta?: (delta: string) => void): Promise<wire.NpcSpoke> {
    const path = route`/npcs/${npcId}/interact`;
    if (!onDelta) return this.post(path, body);
    for await (const { data } of this.http.stream({ method: "POST", path, body })) {
      if (data === undefined) continue;
      const message = JSON.parse(data) as wire.NpcSpeaking | wire.NpcSpoke | wire.NpcInteractionError;
      if (message.type === "npc_speaking") onDelta(message.delta);
      if (message.type === "npc_spoke") return message;
      if (message.type === "npc_interaction_error") throw new WorldNpcError(message.code, message.message);
    }
    throw new WorldNpcError("network", "the reply was cut short");
  }
  /** Returns once the message is taken. The reply comes as an `npc_spoke` event. */
  async sayLater(npcId: string, body: wire.Message): Promise<void> {
    await this.post(route`/npcs/${npcId}/interact`, { ...body, wait: false });
  }
  /** Gives undefined if the press draws no line. */
  press(npcId: string, body: wire.Press = {}): Promise<wire.NpcSpoke | wire.NpcDialog | undefined> {
    return this.post(route`/npcs/${npcId}/interact`, body);
  }
  choose(npcId: string, body: wire.Choice): Promise<wire.NpcDialog> {
    return this.post(route`/npcs/${npcId}/choose`, body);
  }
  /** Lets the NPC go on its way. */
  endTalk(npcId: string, userId?: string): Promise<void> {
    return this.delete(route`/npcs/${npcId}/interact`, { userId });
  }

  /** The NPC speaks first: the game's own `text`, or what the model makes of a `prompt`. */
  speak(npcId: string, body: wire.Saying): Promise<wire.NpcSpoke> {
    return this.post(route`/npcs/${npcId}/say`, body);
  }
  /** The NPC stops and faces the resident, until it is released or the time is up. */
  async hold(npcId: string, body: BodyOf<"hold">): Promise<void> {
    await this.put(route`/npcs/${npcId}/hold`, body);
  }
  release(npcId: string, userId: string): Promise<void> {
    return this.delete(route`/npcs/${npcId}/hold`, { userId });
  }

  mind(npcId: string, userId?: string): Promise<wire.Mind> {
    return this.get(route`/npcs/${npcId}/mind`, { userId });
  }
  setLiking(npcId: string, body: BodyOf<"setLiking">): Promise<wire.Mind> {
    return this.patch(route`/npcs/${npcId}/mind`, body);
  }
  /** Only in development, and only of the console's visitor. */
  lastPrompt(npcId: string): Promise<ReplyOf<"getPrompt">> {
    return this.get(route`/npcs/${npcId}/prompt`);
  }
  flags(userId: string): Promise<wire.Flags> {
    return this.get(route`/residents/${userId}/flags`);
  }
  setFlags(userId: string, changes: wire.FlagChanges): Promise<wire.Flags> {
    return this.patch(route`/residents/${userId}/flags`, changes);
  }
  worldFlags(): Promise<wire.Flags> {
    return this.get(route`/flags`);
  }
  setWorldFlags(changes: wire.FlagChanges): Promise<wire.Flags> {
    return this.patch(route`/flags`, changes);
  }

  exportMemory(userId: string): Promise<wire.MemoryExport> {
    return this.get(route`/residents/${userId}/memory`);
  }
  recall(userId: string, query: { npcId: string; q: string; limit?: number }): Promise<{ recalled: wire.Turn[] }> {
    return this.get(route`/residents/${userId}/memory`, query);
  }
  async eraseMemory(userId: string, scope: "talk" | "all" = "talk"): Promise<void> {
    await this.delete(route`/residents/${userId}/memory`, { scope });
  }
  /** Only one NPC's talk with them, or only the talk from a moment on, or both. */
  async forget(userId: string, part: { npcId: string; since?: wire.Moment } | { since: wire.Moment }): Promise<void> {
    await this.delete(route`/residents/${userId}/memory`, part);
  }

  notices(): Promise<ReplyOf<"listNotices">> {
    return this.get(route`/notices`);
  }
  postNotice(notice: wire.NewNotice): Promise<ReplyOf<"postNotice">> {
    return this.post(route`/notices`, notice);
  }
  liftNotice(noticeId: string): Promise<void> {
    return this.delete(route`/notices/${noticeId}`);
  }
  sendOnErrand(npcId: string, errand: wire.Errand): Promise<ReplyOf<"sendOnErrand">> {
    return this.post(route`/npcs/${npcId}/errands`, errand);
  }
  cancelErrand(npcId: string, errandId?: string): Promise<void> {
    return this.delete(errandId ? route`/npcs/${npcId}/errands/${errandId}` : route`/npcs/${npcId}/errands`);
  }
  setNpcPresence(npcId: string, body: BodyOf<"setNpcPresence">): Promise<ReplyOf<"setNpcPresence">> {
    return this.put(route`/npcs/${npcId}/presence`, body);
  }
  reload(): Promise<ReplyOf<"reload">> {
    return this.post(route`/reload`, {});
  }
  /** Adds or replaces an NPC, given as in the world file. */
  putNpc(npcId: string, npc: wire.NewNpc): Promise<wire.Edited> {
    return this.put(route`/npcs/${npcId}`, npc);
  }
  deleteNpc(npcId: string, once: wire.Once = {}): Promise<void> {
    return this.delete(route`/npcs/${npcId}`, once);
  }
  blocks(mapId: string): Promise<ReplyOf<"listBlocks">> {
    return this.get(route`/maps/${mapId}/blocks`);
  }
  /** Closes each edge that the polygon touches. */
  putBlock(mapId: string, blockId: string, block: BodyOf<"putBlock">): Promise<void> {
    return this.put(route`/maps/${mapId}/blocks/${blockId}`, block);
  }
  deleteBlock(mapId: string, blockId: string, once: wire.Once = {}): Promise<void> {
    return this.delete(route`/maps/${mapId}/blocks/${blockId}`, once);
  }
  /** `frozen` stops world time in any world. The other fields are for a game clock, and go forward only. */
  setClock(body: BodyOf<"setClock">): Promise<wire.ClockReply> {
    return this.post(route`/clock`, body);
  }
  /** Only in development, with `testToken`. */
  testTime(body: BodyOf<"setTestTime">): Promise<wire.ClockReply> {
    const headers = { "x-world-npc-test-token": this.options.testToken ?? "" };
    return this.http.json({ method: "POST", path: route`/test-time`, body, headers, waitMs: LONGEST_ADVANCE_MS });
  }

  /** Those that someone may still remember, the oldest first. */
  happenings(): Promise<ReplyOf<"listHappenings">> {
    return this.get(route`/happenings`);
  }
  /** Gives its id, and who saw it. Each NPC that learns of it comes to backends as an `npc_learned`. */
  startHappening(happening: wire.NewHappening): Promise<ReplyOf<"postHappening">> {
    return this.post(route`/happenings`, happening);
  }
  /** With everyone who knows of it, and from whom. */
  happening(happeningId: string): Promise<wire.HappeningReply> {
    return this.get(route`/happenings/${happeningId}`);
  }
  forgetHappening(happeningId: string): Promise<void> {
    return this.delete(route`/happenings/${happeningId}`);
  }
  calendar(): Promise<wire.Calendar> {
    return this.get(route`/calendar`);
  }

  account(userId: string): Promise<wire.Account> {
    return this.get(route`/residents/${userId}/account`);
  }
  changeAccount(userId: string, change: wire.AccountChange): Promise<wire.Account> {
    return this.post(route`/residents/${userId}/account`, change);
  }

  /** Gives what the vehicle hit, and the velocity that it is left with. */
  drive(mapId: string, move: wire.VehicleMove): Promise<ReplyOf<"drive">> {
    return this.post(route`/maps/${mapId}/drive`, move);
  }
  scene(mapId: string): Promise<wire.Scene> {
    return this.get(route`/maps/${mapId}/scene`);
  }
  sceneWithLayout(mapId: string): Promise<wire.Scene & wire.SceneLayout> {
    return this.get(route`/maps/${mapId}/scene`, { layout: "true" });
  }
  /** Ends the resident's shared meal, and puts them at the scene's spawn point. */
  reset(mapId: string, userId: string): Promise<ReplyOf<"resetResident">> {
    return this.post(route`/maps/${mapId}/reset`, { userId });
  }
  startOver(mapId: string, options: BodyOf<"startOver"> = {}): Promise<wire.Ok> {
    return this.post(route`/maps/${mapId}/start-over`, options);
  }
  /** A refusal's `code` is its reason, such as `stock` or `range`. */
  commerce(userId: string, order: wire.CommerceOrder): Promise<wire.Account> {
    return this.post(route`/residents/${userId}/commerce`, order);
  }
  economy(mapId: string): Promise<wire.Economy> {
    return this.get(route`/maps/${mapId}/economy`);
  }

  directors(page: wire.MatchPage = {}): Promise<ReplyOf<"listDirectors">> {
    return this.get(route`/directors`, page);
  }
  /** Starts the match, or starts it again, unless `keepState` is set. */
  putDirector(id: string, setup: wire.DirectorSetup = {}): Promise<ReplyOf<"putDirector">> {
    return this.put(route`/directors/${id}`, setup);
  }
  tickDirector(id: string, report: wire.DirectorReport): Promise<wire.DirectorTick> {
    return this.post(route`/directors/${id}/tick`, report);
  }
  director(id: string): Promise<wire.Director> {
    return this.get(route`/directors/${id}`);
  }
  directorHistory(id: string): Promise<ReplyOf<"getDirectorHistory">> {
    return this.get(route`/directors/${id}/history`);
  }
  deleteDirector(id: string): Promise<void> {
    return this.delete(route`/directors/${id}`);
  }

  waveSchedules(page: wire.MatchPage = {}): Promise<ReplyOf<"listWaves">> {
    return this.get(route`/waves`, page);
  }
  /** Begins the schedule, or begins it again. */
  putWaves(id: string, setup: wire.WaveSetup = {}): Promise<ReplyOf<"putWaves">> {
    return this.put(route`/waves/${id}`, setup);
  }
  tickWaves(id: string, report: wire.WaveReport): Promise<wire.WaveTick> {
    return this.post(route`/waves/${id}/tick`, report);
  }
  waves(id: string): Promise<wire.WaveSchedule> {
    return this.get(route`/waves/${id}`);
  }
  deleteWaves(id: string): Promise<void> {
    return this.delete(route`/waves/${id}`);
  }

  private get<Reply>(path: string, query?: Call["query"]): Promise<Reply> {
    return this.http.json({ method: "GET", path, query });
  }
  private post<Reply>(path: string, body: object): Promise<Reply> {
    return this.http.json({ method: "POST", path, body });
  }
  private put<Reply>(path: string, body: object): Promise<Reply> {
    return this.http.json({ method: "PUT", path, body });
  }
  private patch<Reply>(path: string, body: object): Promise<Reply> {
    return this.http.json({ method: "PATCH", path, body });
  }
  private delete(path: string, query?: Call["query"]): Promise<void> {
    return this.http.json({ method: "DELETE", path, query });
  }
}
