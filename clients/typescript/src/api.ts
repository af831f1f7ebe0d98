import { WorldNpcError } from "./error.js";
import { Http, refusalIn, type ApiOptions, type Call } from "./http.js";
import type * as authored from "./wire/authored.js";
import type * as calls from "./wire/calls.js";
import type { NpcInteractionError, NpcSnapshot, NpcSpeaking, NpcSpoke, TownEvent } from "./wire/events.js";
import type * as matches from "./wire/matches.js";
import type * as scenes from "./wire/scenes.js";
import type { AbsentNpc, Instant, NpcView, Point, World } from "./wire/town.js";

const KEEP_ALIVE_MS = 15_000;
const LONGEST_ADVANCE_MS = 600_000;

/** A path under /world-npcs, with each id escaped. */
function route(parts: TemplateStringsArray, ...ids: string[]): string {
  return "/world-npcs" + String.raw(parts, ...ids.map(encodeURIComponent));
}

/** One method for each HTTP route. A refusal, a timeout or a broken link throws a WorldNpcError. */
export class Api {
  private readonly http: Http;

  constructor(readonly options: ApiOptions) {
    this.http = new Http(options);
  }

  health(): Promise<{ ok: true }> {
    return this.get("/healthz");
  }
  metrics(): Promise<string> {
    return this.http.text({ method: "GET", path: "/metrics" });
  }
  status(): Promise<calls.Status> {
    return this.get(route`/status`);
  }

  world(): Promise<World> {
    return this.get(route`/world`);
  }
  snapshot(mapId: string): Promise<NpcSnapshot> {
    return this.get(route`/maps/${mapId}/snapshot`);
  }
  npcs(page: { cursor?: number; limit?: number } = {}): Promise<calls.NpcPage> {
    return this.get(route`/npcs`, page);
  }
  npc(npcId: string): Promise<NpcView | AbsentNpc> {
    return this.get(route`/npcs/${npcId}`);
  }
  plan(npcId: string): Promise<calls.PlanReply> {
    return this.get(route`/npcs/${npcId}/plan`);
  }

  /** With `kept`, only those that a game must not miss, of the last 30 days. */
  events(query: { after?: number; mapId?: string; wait?: number; kept?: boolean } = {}): Promise<calls.EventPage> {
    return this.http.json({ method: "GET", path: route`/events`, query, waitMs: query.wait });
  }

  /** One connection's events, each with the cursor to resume from. `Feed` adds snapshots and reconnecting. */
  async *eventStream(
    query: { after: number; mapId?: string; kept?: boolean },
    signal?: AbortSignal,
  ): AsyncGenerator<{ cursor: number; event?: TownEvent }> {
    let cursor = query.after;
    const call: Call = { method: "GET", path: route`/events`, query, signal, waitMs: KEEP_ALIVE_MS };
    for await (const { id, data } of this.http.stream(call)) {
      if (data !== undefined && id === undefined) throw refusalIn(data);
      cursor = Number(id ?? cursor);
      yield { cursor, event: data === undefined ? undefined : (JSON.parse(data) as TownEvent) };
    }
  }

  place(userId: string, presence: calls.Presence): Promise<{ ok: true }> {
    return this.put(route`/residents/${userId}/presence`, presence);
  }
  placeMany(residents: calls.PresenceEntry[]): Promise<{ results: calls.PresenceResult[] }> {
    return this.post(route`/presence`, { residents });
  }
  leave(userId: string): Promise<void> {
    return this.delete(route`/residents/${userId}/presence`);
  }

  /** With `onDelta`, the reply streams. The deltas are provisional: show the returned text in their place. */
  async say(npcId: string, body: calls.Message, onDelta?: (delta: string) => void): Promise<NpcSpoke> {
    const path = route`/npcs/${npcId}/interact`;
    if (!onDelta) return this.post(path, body);
    for await (const { data } of this.http.stream({ method: "POST", path, body })) {
      if (data === undefined) continue;
      const message = JSON.parse(data) as NpcSpeaking | NpcSpoke | NpcInteractionError;
      if (message.type === "npc_speaking") onDelta(message.delta);
      if (message.type === "npc_spoke") return message;
      if (message.type === "npc_interaction_error") throw new WorldNpcError(message.code, message.message);
    }
    throw new WorldNpcError("network", "the reply was cut short");
  }
  /** Returns once the message is taken. The reply comes as an `npc_spoke` event. */
  async sayLater(npcId: string, body: calls.Message): Promise<void> {
    await this.post(route`/npcs/${npcId}/interact`, { ...body, wait: false });
  }
  /** Gives undefined if the press draws no line. */
  press(npcId: string, body: calls.Press = {}): Promise<NpcSpoke | authored.NpcDialog | undefined> {
    return this.post(route`/npcs/${npcId}/interact`, body);
  }
  choose(npcId: string, body: authored.Choice): Promise<authored.NpcDialog> {
    return this.post(route`/npcs/${npcId}/choose`, body);
  }
  /** Lets the NPC go on its way. */
  endTalk(npcId: string, userId?: string): Promise<void> {
    return this.delete(route`/npcs/${npcId}/interact`, { userId });
  }

  exportMemory(userId: string): Promise<calls.MemoryExport> {
    return this.get(route`/residents/${userId}/memory`);
  }
  recall(userId: string, query: { npcId: string; q: string; limit?: number }): Promise<{ recalled: calls.Turn[] }> {
    return this.get(route`/residents/${userId}/memory`, query);
  }
  async eraseMemory(userId: string, scope: "talk" | "all" = "talk"): Promise<void> {
    await this.delete(route`/residents/${userId}/memory`, { scope });
  }

  notices(): Promise<{ notices: calls.Notice[] }> {
    return this.get(route`/notices`);
  }
  postNotice(notice: calls.NewNotice): Promise<{ noticeId: string }> {
    return this.post(route`/notices`, notice);
  }
  liftNotice(noticeId: string): Promise<void> {
    return this.delete(route`/notices/${noticeId}`);
  }
  sendOnErrand(npcId: string, errand: calls.Errand): Promise<{ errandId: string; arrivesAt: Instant }> {
    return this.post(route`/npcs/${npcId}/errands`, errand);
  }
  cancelErrand(npcId: string, errandId?: string): Promise<void> {
    return this.delete(errandId ? route`/npcs/${npcId}/errands/${errandId}` : route`/npcs/${npcId}/errands`);
  }
  setNpcPresence(npcId: string, body: { present: boolean; locationId?: string }): Promise<{ present: boolean }> {
    return this.put(route`/npcs/${npcId}/presence`, body);
  }
  reload(): Promise<{ ok: true; problems: calls.Problem[] }> {
    return this.post(route`/reload`, {});
  }
  /** Only for a game clock, and forward only. */
  setClock(body: { paused?: boolean; skipTo?: calls.Moment }): Promise<calls.ClockReply> {
    return this.post(route`/clock`, body);
  }
  /** Only in development, with `testToken`. */
  testTime(body: { now?: calls.Moment; advanceMs?: number; timeScale?: number }): Promise<calls.ClockReply> {
    const headers = { "x-world-npc-test-token": this.options.testToken ?? "" };
    return this.http.json({ method: "POST", path: route`/test-time`, body, headers, waitMs: LONGEST_ADVANCE_MS });
  }

  account(userId: string): Promise<authored.Account> {
    return this.get(route`/residents/${userId}/account`);
  }
  changeAccount(userId: string, change: authored.AccountChange): Promise<authored.Account> {
    return this.post(route`/residents/${userId}/account`, change);
  }

  /** Gives what the vehicle hit, and the velocity that it is left with. */
  drive(mapId: string, move: scenes.VehicleMove): Promise<{ hits: scenes.Hit[]; velocity: Point }> {
    return this.post(route`/maps/${mapId}/drive`, move);
  }
  scene(mapId: string): Promise<scenes.Scene> {
    return this.get(route`/maps/${mapId}/scene`);
  }
  sceneWithLayout(mapId: string): Promise<scenes.Scene & scenes.SceneLayout> {
    return this.get(route`/maps/${mapId}/scene`, { layout: "true" });
  }
  /** Ends the resident's shared meal, and puts them at the scene's spawn point. */
  reset(mapId: string, userId: string): Promise<{ spawn: Point | null }> {
    return this.post(route`/maps/${mapId}/reset`, { userId });
  }
  startOver(mapId: string, options: { requestId?: string } = {}): Promise<{ ok: true }> {
    return this.post(route`/maps/${mapId}/start-over`, options);
  }
  /** A refusal's `code` is its reason, such as `stock` or `range`. */
  commerce(userId: string, order: scenes.CommerceOrder): Promise<authored.Account> {
    return this.post(route`/residents/${userId}/commerce`, order);
  }
  economy(mapId: string): Promise<scenes.Economy> {
    return this.get(route`/maps/${mapId}/economy`);
  }

  directors(page: matches.MatchPage = {}): Promise<{ directors: matches.DirectorSummary[]; next: string | null }> {
    return this.get(route`/directors`, page);
  }
  /** Starts the match, or starts it again, unless `keepState` is set. */
  putDirector(id: string, setup: matches.DirectorSetup = {}): Promise<matches.Director & { warnings: string[] }> {
    return this.put(route`/directors/${id}`, setup);
  }
  tickDirector(id: string, report: matches.DirectorReport): Promise<matches.DirectorTick> {
    return this.post(route`/directors/${id}/tick`, report);
  }
  director(id: string): Promise<matches.Director> {
    return this.get(route`/directors/${id}`);
  }
  directorHistory(id: string): Promise<{ samples: matches.DirectorSample[] }> {
    return this.get(route`/directors/${id}/history`);
  }
  deleteDirector(id: string): Promise<void> {
    return this.delete(route`/directors/${id}`);
  }

  waveSchedules(
    page: matches.MatchPage = {},
  ): Promise<{ waves: (matches.WaveStatus & { id: string })[]; next: string | null }> {
    return this.get(route`/waves`, page);
  }
  /** Begins the schedule, or begins it again. */
  putWaves(
    id: string,
    setup: matches.WaveSetup = {},
  ): Promise<matches.WaveSchedule & { events: matches.WaveEvent[]; warnings: string[] }> {
    return this.put(route`/waves/${id}`, setup);
  }
  tickWaves(id: string, report: matches.WaveReport): Promise<matches.WaveTick> {
    return this.post(route`/waves/${id}/tick`, report);
  }
  waves(id: string): Promise<matches.WaveSchedule> {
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
  private delete(path: string, query?: Call["query"]): Promise<void> {
    return this.http.json({ method: "DELETE", path, query });
  }
}
