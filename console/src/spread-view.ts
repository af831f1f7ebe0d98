import { WorldNpcError, type Absence, type Api, type HappeningReply } from "world-npc-client";
import type { NpcLearned, TownPicture } from "world-npc-client";
import { initialOf, type Names } from "./atlas.js";
import { instantInWords, spanInWords } from "./dates.js";
import { townsfolk } from "./crowd.js";
import { button, byId, fill, h, KeyedChildren, setText, stretch } from "./dom.js";
import { happeningInWords, residentName } from "./happenings.js";
import type { Overlay } from "./overlay.js";
import { PacedList } from "./paced.js";
import { attendanceInWords, learningInWords } from "./reasons.js";
import { Spread, type Branch } from "./spread.js";
import { signed } from "./ties.js";

/** Deeper hearers are indented no further, so that their names still fit. */
const MAX_INDENTS = 7;

/** One happening as it spreads: what it is, how many know, and the tree of who told whom. Make one for each. */
export class SpreadView {
  overlay: Overlay | undefined;
  private readonly rows = new KeyedChildren(byId("knowers"));
  private readonly knowers: PacedList<HappeningReply>;
  private spread: Spread | undefined;
  private tree: Branch[] = [];
  private isTreeStale = false;
  private absences = new Map<string, Absence>();
  /** The answer that is on its way may be older than these. */
  private learnedSinceAsked: NpcLearned[] = [];
  private isClosed = false;

  constructor(
    api: Api,
    readonly happeningId: string,
    private readonly town: TownPicture,
    private readonly names: Names,
    private readonly on: { npc(npcId: string): void; gone(): void },
  ) {
    for (const id of ["text", "facts", "count", "bar", "note", "problem"]) fill(byId(`happening-${id}`));
    fill(byId("knowers"));
    const ask = () => {
      this.learnedSinceAsked = [];
      return api.happening(happeningId);
    };
    this.knowers = new PacedList(ask, (reply) => this.take(reply));
  }

  close(): void {
    this.isClosed = true;
  }

  /** Events tell who learns. They do not tell who forgets, or who will come. */
  async poll(): Promise<void> {
    try {
      await this.knowers.poll();
    } catch (cause) {
      if (this.isClosed) return;
      const { code, message } = WorldNpcError.from(cause);
      if (code === "not_found") this.on.gone();
      else if (!this.spread) setText(byId("happening-problem"), `Nothing to show: ${message}.`);
    }
  }

  takeLearned(event: NpcLearned): void {
    if (event.happeningId !== this.happeningId) return;
    this.learnedSinceAsked.push(event);
    this.spread?.add(event);
    this.isTreeStale = true;
  }

  refresh(): void {
    const { spread } = this;
    if (!spread) return;
    if (this.isTreeStale) this.overlay = spread.overlay((this.tree = spread.tree()));
    this.isTreeStale = false;
    // One who is away from town still knows.
    const people = Math.max(townsfolk(this.town).length, spread.size, 1);
    const [known, all] = [spread.size.toLocaleString("en"), people.toLocaleString("en")];
    fill(byId("happening-count"), h("strong", {}, known), ` of ${all} ${spread.size === 1 ? "knows" : "know"}`);
    fill(byId("happening-bar"), stretch("told", spread.size / people, ""));
    const cut = `These ${this.tree.length} are the latest to learn, and those who told them.`;
    const none = "Nobody knows of it. Only those who are awake, in range and in sight of it see a happening.";
    setText(byId("happening-note"), spread.size === 0 ? none : spread.size > this.tree.length ? cut : "");
    this.rows.show(
      this.tree,
      ({ knower }) => knower.npcId,
      ({ knower }) => this.makeRow(knower.npcId),
      (element, branch) => this.updateRow(element, branch),
    );
  }

  private take(reply: HappeningReply): number {
    if (this.isClosed) return 0;
    this.spread = new Spread();
    for (const knower of [...reply.knowers, ...this.learnedSinceAsked]) this.spread.add(knower);
    this.isTreeStale = true;
    this.absences = new Map(reply.guests.map(({ npcId, reason }) => [npcId, reason]));
    setText(byId("happening-text"), happeningInWords(reply));
    setText(byId("happening-facts"), this.factsOf(reply).join(" · "));
    this.refresh();
    return reply.knowers.length;
  }

  private factsOf({ importance, spreads, about, liking, invites, guests, knowers }: HappeningReply): string[] {
    const facts = [`Importance ${importance}`];
    if (!spreads) facts.push("Never passed on");
    if (about !== null) facts.push(`${residentName(about)}: liking ${signed(liking)}`);
    if (!invites) return facts;
    facts.push(`${this.names.place(invites.locationId)}, ${spanInWords(invites)}`);
    if (invites.hostId !== null) facts.push(`Host: ${this.names.npc(invites.hostId)}`);
    const asked = guests.length < knowers.length ? ` of the first ${guests.length.toLocaleString("en")}` : "";
    return [...facts, `Attending: ${guests.filter((guest) => guest.attends).length}${asked}`];
  }

  private makeRow(npcId: string): HTMLElement {
    const badge = h("span", { class: "badge", "aria-hidden": "true" });
    const parts = [badge, h("strong"), h("time"), h("small")];
    return h(
      "li",
      { "data-npc": npcId },
      button(() => this.on.npc(npcId), ...parts),
    );
  }

  private updateRow(element: HTMLElement, { knower, depth, rowsToTeller }: Branch): void {
    const [name, npc] = [this.names.npc(knower.npcId), this.town.npc(knower.npcId)];
    const absence = this.absences.get(knower.npcId);
    const where = npc ? `Now: ${this.names.map(npc.mapId)}` : "Away from town";
    const detail = `${learningInWords(knower, this.names)} · ${absence === undefined ? where : attendanceInWords(absence)}`;
    element.style.setProperty("--depth", String(Math.min(depth, MAX_INDENTS)));
    element.style.setProperty("--rows-to-teller", String(rowsToTeller));
    element.classList.toggle("joined", depth > 0 && depth <= MAX_INDENTS);
    element.title = detail;
    element.querySelector(".badge")?.setAttribute("data-kind", knower.source);
    setText(element.querySelector(".badge"), initialOf(name));
    setText(element.querySelector("strong"), name);
    setText(element.querySelector("time"), instantInWords(knower.at, this.town.clock));
    setText(element.querySelector("small"), detail);
  }
}
