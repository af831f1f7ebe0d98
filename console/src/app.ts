import { WorldNpcError, type Api, type TownEvent, type World } from "world-npc-client";
import { Atlas, type Names } from "./atlas.js";
import { showCalendar } from "./calendar.js";
import { byId, setText, tabs } from "./dom.js";
import { Happenings } from "./happenings.js";
import type { Link } from "./link.js";
import { MapView } from "./map.js";
import { Matches } from "./matches.js";
import { MindView } from "./mind.js";
import { News } from "./news.js";
import { People } from "./people.js";
import { Person } from "./person.js";
import { Saves } from "./saves.js";
import { SceneView } from "./scene.js";
import { Talk } from "./talk.js";
import { TimeControls } from "./time.js";
import { showUsage } from "./usage.js";
import { VISITOR } from "./visitor.js";

const REFRESH_MS = 250;
const POLL_MS = 3000;
/** A large world is slow to send, so the wait between two askings is this many times what the last one took. */
const WORLD_REST = 20;
const LONGEST_WORLD_REST_MS = 60_000;

/** Joins the console's parts to each other and to the service. */
export class App {
  private atlas: Atlas;
  private readonly map: MapView;
  private readonly people: People;
  private readonly person: Person;
  private readonly talk: Talk;
  private readonly time: TimeControls;
  private readonly matches: Matches;
  private readonly saves: Saves;
  private readonly scene: SceneView;
  private readonly happenings: Happenings;
  private readonly news: News;
  private readonly names: Names = {
    npc: (npcId) => this.link.town.npc(npcId)?.name ?? npcId,
    place: (locationId) => this.atlas.placeName(locationId),
    map: (mapId) => this.atlas.mapName(mapId),
  };
  private readonly showTab = tabs(["people", "news", "scene", "usage", "matches", "saves"], (id) => {
    this.townHasChanged = true;
    // The link says when it is broken.
    if (id === "news") this.news.poll().catch(() => undefined);
    else this.news.closeForm();
    if (id === "scene") this.scene.markStale();
    if (id === "usage") void this.poll();
    if (id === "matches") void this.matches.poll();
    if (id === "saves") this.saves.poll().catch(() => undefined);
  });
  private isPolling = false;
  private worldDueAt = 0;
  private townHasChanged = true;
  private usageShown = "";
  private lastEventAt = -Infinity;

  constructor(
    private readonly api: Api,
    private readonly link: Link,
    world: World,
  ) {
    const { town } = link;
    const atlas = () => this.atlas;
    this.atlas = new Atlas(world);
    this.map = new MapView(this.atlas, town, {
      npc: (npcId) => this.choose(npcId),
      point: (at) => this.news.isShown && this.news.takePoint(at),
      overlay: () => this.person.mind.overlay ?? this.news.overlay,
    });
    this.people = new People(atlas, town, {
      npc: (npcId) => this.choose(npcId),
      place: (place) => this.map.showPlace(place),
    });
    this.happenings = new Happenings(api);
    this.news = new News(api, atlas, town, this.names, this.map, this.happenings, (npcId) => this.choose(npcId));
    const mind = new MindView(api, this.names, town.clock, this.happenings, {
      npc: (npcId) => this.choose(npcId),
      happening: (happeningId) => this.watch(happeningId),
    });
    this.person = new Person(api, atlas, town, mind);
    this.talk = new Talk(api, town, this.map, () => this.atlas.world.interactRadius, this.names);
    this.time = new TimeControls(api, town.clock, () => this.map.speech.clear());
    this.matches = new Matches(api);
    this.saves = new Saves(api, () => this.startAfresh());
    this.scene = new SceneView(api, this.map, this.names.npc, () => town.clock.timeScale > 0);
    this.nameTown();
    link.listener = { event: (event) => this.takeEvent(event), mended: () => this.startAfresh() };
    byId("back").addEventListener("click", () => this.choose(undefined));
    addEventListener("keydown", (event) => this.takeKey(event));
    this.refresh();
    setInterval(() => this.refresh(), REFRESH_MS);
    void this.poll();
    setInterval(() => document.hidden || void this.poll(), POLL_MS);
  }

  private takeEvent(event: TownEvent): void {
    const { map } = this;
    this.townHasChanged = true;
    // Someone has loaded a save, or made time jump.
    if (event.type === "npc_snapshot" && event.at < this.lastEventAt) this.startAfresh();
    this.lastEventAt = event.at;
    if (event.type === "npc_spoke") this.talk.takeReply(event);
    if (event.mapId === map.mapId && /^(scene_|market_|task_|npc_snapshot)/.test(event.type)) this.scene.markStale();
    if (event.type === "npc_plan_changed" && event.npcId === this.person.npcId) void this.person.loadPlan();
    if (event.type === "npc_learned") this.news.takeLearned(event);
    if (event.type === "npc_conversation") map.speech.converse(event);
    // A backend is sent private replies too, but they are not for whoever is looking at this screen.
    if (event.type === "npc_spoke" && (!event.private || event.targetUserId === VISITOR))
      map.speech.say(event.npcId, event.text);
  }

  /** The service may now be running another town, or another past of this one. */
  private startAfresh(): void {
    if (!this.link.town.npc(this.person.npcId ?? "")) this.choose(undefined);
    this.map.speech.clear();
    this.map.setAtlas(this.atlas);
    this.talk.startAfresh();
    this.worldDueAt = 0;
    void this.poll();
  }

  private choose(npcId: string | undefined): void {
    const before = this.person.npcId;
    this.map.choose(npcId);
    if (npcId === before) return;
    this.townHasChanged = true;
    this.person.open(npcId);
    this.talk.open(npcId);
    if (npcId === undefined && before !== undefined) (this.news.isShown ? this.news : this.people).focus(before);
  }

  private watch(happeningId: string): void {
    this.choose(undefined);
    this.showTab("news");
    this.news.watch(happeningId);
  }

  private takeKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isInField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (isInField && event.key !== "Escape") return;
    // Held down, it would quit the dialog and then close the NPC.
    if (event.key === "Escape" && event.repeat) return;
    if (this.talk.takeKey(event)) return event.preventDefault();
    if (event.key === "Escape" && this.news.isShown) return this.news.backToList();
    if (event.key === "Escape" || event.key === "/") this.choose(undefined);
    if (event.key !== "/") return;
    event.preventDefault();
    this.showTab("people");
    byId<HTMLInputElement>("search").select();
  }

  private refresh(): void {
    this.time.refresh();
    this.person.refresh();
    this.talk.refresh();
    if (!this.townHasChanged) return;
    this.townHasChanged = false;
    // Sorting a city takes long enough to be felt in the other tabs.
    if (byId("people").offsetParent) this.people.refresh();
    this.news.refresh();
    this.map.refreshSwitches();
  }

  /** For what no event tells of: tokens, accounts, the calendar, why a plan is a fallback, and edits to the world. */
  private async poll(): Promise<void> {
    if (this.isPolling) return;
    this.isPolling = true;
    try {
      const status = await this.link.status();
      this.time.takeStatus(status);
      this.scene.markStale();
      const { model, plans, reusedPlans, pendingPlans, fallbacks, storage } = status;
      const usage = JSON.stringify([model, plans, reusedPlans, pendingPlans, fallbacks, storage]);
      if (usage !== this.usageShown) showUsage(byId("usage"), status);
      this.usageShown = usage;
      showCalendar(await this.link.watch(this.happenings.loadCalendar()), this.names);
      const { person, talk, news, saves } = this;
      const asked = [person.loadPlan(), person.mind.load(), talk.poll(), news.poll(), saves.poll()];
      await this.link.watch(Promise.all(asked));
      if (performance.now() >= this.worldDueAt) await this.link.watch(this.loadWorld());
    } catch (error) {
      // The link says when it is broken.
      if (!(error instanceof WorldNpcError)) throw error;
    } finally {
      this.isPolling = false;
    }
  }

  private async loadWorld(): Promise<void> {
    const askedAt = performance.now();
    const world = await this.api.world();
    const isSame = JSON.stringify(world) === JSON.stringify(this.atlas.world);
    this.worldDueAt = askedAt + Math.min(LONGEST_WORLD_REST_MS, WORLD_REST * (performance.now() - askedAt));
    if (isSame) return;
    this.link.renew();
    this.atlas = new Atlas(world);
    this.map.setAtlas(this.atlas);
    this.townHasChanged = true;
    this.nameTown();
  }

  private nameTown(): void {
    const { name, language } = this.atlas.world;
    document.title = `${name} · world-npc`;
    setText(byId("town-name"), name);
    for (const element of document.querySelectorAll(".town-text")) element.setAttribute("lang", language);
  }
}
