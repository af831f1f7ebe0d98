import { WorldNpcError, type Api, type Feed, type World } from "world-npc-client";
import { Atlas } from "./atlas.js";
import { byId, setText, tabs } from "./dom.js";
import { MapView } from "./map.js";
import { Matches } from "./matches.js";
import { People } from "./people.js";
import { Person } from "./person.js";
import { SceneView } from "./scene.js";
import { Talk, VISITOR } from "./talk.js";
import { TimeControls } from "./time.js";
import { showUsage } from "./usage.js";

const REFRESH_MS = 250;
const POLL_MS = 3000;

/** Joins the console's parts to each other and to the service. */
export class App {
  private atlas: Atlas;
  private readonly map: MapView;
  private readonly people: People;
  private readonly person: Person;
  private readonly talk: Talk;
  private readonly time: TimeControls;
  private readonly matches: Matches;
  private readonly scene: SceneView;
  private readonly showTab = tabs(["people", "scene", "usage", "matches"], (id) => {
    if (id === "scene") this.scene.markStale();
    if (id === "usage") void this.poll();
    if (id === "matches") void this.matches.poll();
  });
  private worldMayHaveChanged = false;
  private townHasChanged = true;
  private usageShown = "";

  constructor(
    private readonly api: Api,
    private readonly feed: Feed,
    world: World,
  ) {
    const { town } = feed;
    const atlas = () => this.atlas;
    this.atlas = new Atlas(world);
    this.map = new MapView(this.atlas, town, (npcId) => this.choose(npcId));
    this.people = new People(atlas, town, {
      npc: (npcId) => this.choose(npcId),
      place: (place) => this.map.showPlace(place),
    });
    this.person = new Person(api, atlas, town);
    this.talk = new Talk(api, town, this.map, () => this.atlas.world.interactRadius);
    this.time = new TimeControls(api, town.clock, {
      skipped: () => this.map.speech.clear(),
      failed: (error) => setText(byId("link"), `Time did not change: ${WorldNpcError.from(error).message}`),
    });
    this.matches = new Matches(api);
    const nameOf = (npcId: string) => town.npc(npcId)?.name ?? npcId;
    this.scene = new SceneView(api, this.map, nameOf, () => town.clock.timeScale > 0);
    this.nameTown();
    this.listenToTown();
    byId("back").addEventListener("click", () => this.choose(undefined));
    addEventListener("keydown", (event) => this.takeKey(event));
    this.refresh();
    setInterval(() => this.refresh(), REFRESH_MS);
    void this.poll();
    setInterval(() => document.hidden || void this.poll(), POLL_MS);
  }

  private listenToTown(): void {
    const { feed, map } = this;
    feed.on("event", () => (this.townHasChanged = true));
    feed.on("event", ({ type, mapId }) => {
      if (mapId === map.mapId && /^(scene_|market_|task_|npc_snapshot)/.test(type)) this.scene.markStale();
    });
    feed.on("npc_snapshot", () => (this.worldMayHaveChanged = true));
    feed.on("npc_plan_changed", ({ npcId }) => npcId === this.person.npcId && void this.person.loadPlan());
    feed.on("npc_conversation", (conversation) => map.speech.converse(conversation));
    feed.on("npc_dialog", (record) => this.talk.takeClosing(record));
    feed.on("npc_spoke", (spoke) => {
      // A backend is sent private replies too, but they are not for whoever is looking at this screen.
      if (!spoke.private || spoke.targetUserId === VISITOR) map.speech.say(spoke.npcId, spoke.text);
    });
    feed.on("disconnected", () => setText(byId("link"), "The service is not answering. Trying again…"));
    feed.on("connected", () => setText(byId("link"), ""));
  }

  private choose(npcId: string | undefined): void {
    const before = this.person.npcId;
    this.map.choose(npcId);
    if (npcId === before) return;
    this.person.open(npcId);
    this.talk.open(npcId);
    if (npcId === undefined && before !== undefined) this.people.focus(before);
  }

  private takeKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const typing = event.target instanceof HTMLInputElement && event.key !== "Escape";
    if (typing) return;
    if (this.talk.takeKey(event.key)) return event.preventDefault();
    if (event.key === "Escape" || event.key === "/") this.choose(undefined);
    if (event.key !== "/") return;
    event.preventDefault();
    this.showTab("people");
    byId<HTMLInputElement>("search").select();
  }

  private refresh(): void {
    this.time.refresh();
    this.person.refresh();
    if (!this.townHasChanged) return;
    this.townHasChanged = false;
    this.people.refresh();
    this.map.refreshSwitches();
  }

  /** For what no event tells of: tokens, satiety, why a plan is still a fallback, and edits to the world. */
  private async poll(): Promise<void> {
    try {
      const status = await this.feed.sync();
      this.time.takeStatus(status);
      this.scene.markStale();
      const usage = JSON.stringify([status.model, status.plans, status.pendingPlans, status.fallbacks, status.storage]);
      if (usage !== this.usageShown) showUsage(byId("usage"), status);
      this.usageShown = usage;
      await this.person.loadPlan();
      if (this.worldMayHaveChanged) this.takeWorld(await this.api.world());
    } catch (error) {
      // The feed reports a broken link.
      if (!(error instanceof WorldNpcError)) throw error;
    }
  }

  private takeWorld(world: World): void {
    this.worldMayHaveChanged = false;
    if (JSON.stringify(world) === JSON.stringify(this.atlas.world)) return;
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
