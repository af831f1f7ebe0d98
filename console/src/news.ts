import { WorldNpcError, type Api, type NpcLearned, type Position, type TownPicture } from "world-npc-client";
import type { Atlas, Names } from "./atlas.js";
import { spanInWords } from "./dates.js";
import { button, byId, h, KeyedChildren, setText } from "./dom.js";
import { HappeningForm } from "./happening-form.js";
import { happeningInWords, type Happenings } from "./happenings.js";
import type { MapView } from "./map.js";
import type { Overlay } from "./overlay.js";
import { plain } from "./people.js";
import { SpreadView } from "./spread-view.js";

const MAX_ROWS = 20;
const PAGES = ["news-list", "new-happening", "happening"] as const;

/** The News tab. It shows the list of happenings, the form for a new one, or the one that is being watched. */
export class News {
  private readonly search = byId<HTMLInputElement>("news-search");
  private readonly rows = new KeyedChildren(byId("happenings"));
  private readonly form: HappeningForm;
  private watched: SpreadView | undefined;

  constructor(
    private readonly api: Api,
    atlas: () => Atlas,
    private readonly town: TownPicture,
    private readonly names: Names,
    private readonly map: MapView,
    private readonly happenings: Happenings,
    private readonly onChoose: (npcId: string) => void,
  ) {
    this.form = new HappeningForm(api, atlas, town, map, (happeningId) => {
      this.watch(happeningId);
      void this.reloadList();
    });
    this.search.addEventListener("input", () => this.showRows());
    byId("start-happening").addEventListener("click", () => this.takePoint(map.centre));
    for (const id of ["new-cancel", "happening-back"]) byId(id).addEventListener("click", () => this.backToList());
    byId("happening-delete").addEventListener("click", () => void this.deleteWatched());
  }

  get overlay(): Overlay | undefined {
    return this.watched?.overlay;
  }

  get isShown(): boolean {
    return !byId("news").hidden && !byId("overview").hidden;
  }

  /** A point on the map opens the form there, or moves the form's happening there. */
  takePoint(at: Position): void {
    // A click that misses a walker should not end the watching.
    if (this.watched) return;
    if (this.map.reach) return this.form.aim(at);
    this.turnTo("new-happening");
    this.form.open(at);
  }

  watch(happeningId: string): void {
    this.turnTo("happening");
    const gone = () => {
      this.backToList();
      setText(byId("news-problem"), "That happening has been deleted or forgotten.");
    };
    this.watched = new SpreadView(this.api, happeningId, this.town, this.names, { npc: this.onChoose, gone });
    byId("happening-back").focus();
    void this.watched.poll();
  }

  focus(npcId: string): void {
    const row = byId("knowers").querySelector<HTMLElement>(`[data-npc="${CSS.escape(npcId)}"] button`);
    (row ?? byId("show-news")).focus();
  }

  backToList(): void {
    const hadFocus = byId("news").contains(document.activeElement);
    this.turnTo("news-list");
    if (hadFocus) byId("start-happening").focus();
  }

  /** So that a click on the map chooses a person again, once the form is out of sight. */
  closeForm(): void {
    if (this.map.reach) this.turnTo("news-list");
  }

  takeLearned(event: NpcLearned): void {
    this.watched?.takeLearned(event);
  }

  refresh(): void {
    this.watched?.refresh();
    this.form.refresh();
  }

  async poll(): Promise<void> {
    await this.watched?.poll();
    if (!this.isShown) return;
    await this.happenings.list.poll();
    this.showRows();
  }

  private turnTo(page: (typeof PAGES)[number]): void {
    this.watched?.close();
    this.watched = this.map.reach = undefined;
    for (const id of PAGES) byId(id).hidden = id !== page;
    setText(byId("news-problem"), "");
  }

  private async reloadList(): Promise<void> {
    // If it fails, the next poll asks again.
    await this.happenings.list.load().catch(() => undefined);
    this.showRows();
  }

  private async deleteWatched(): Promise<void> {
    const { watched } = this;
    if (!watched || !confirm("Make everyone forget this happening?")) return;
    try {
      await this.api.forgetHappening(watched.happeningId);
    } catch (error) {
      return setText(byId("happening-problem"), `It was not deleted: ${WorldNpcError.from(error).message}.`);
    }
    if (watched === this.watched) this.backToList();
    await this.reloadList();
  }

  private showRows(): void {
    const { all } = this.happenings;
    const wanted = plain(this.search.value.trim());
    const found = wanted ? all.filter((each) => plain(happeningInWords(each)).includes(wanted)) : all;
    this.search.hidden = all.length <= MAX_ROWS && !wanted;
    this.rows.show(
      found.slice(0, MAX_ROWS),
      ({ happeningId }) => happeningId,
      ({ happeningId }) =>
        h(
          "li",
          {},
          button(() => this.watch(happeningId), h("span"), h("small")),
        ),
      (element, happening) => {
        const { importance, invites } = happening;
        const gathering = invites ? ` · ${spanInWords(invites)} · ${this.names.place(invites.locationId)}` : "";
        setText(element.querySelector("span"), happeningInWords(happening));
        setText(element.querySelector("small"), `Importance ${importance}${gathering}`);
      },
    );
    const more = found.length > MAX_ROWS ? `${found.length - MAX_ROWS} more. Search to find them.` : "";
    const none = wanted ? "No happening has those words." : "There is nothing to gossip about.";
    setText(byId("happenings-note"), found.length === 0 ? none : more);
  }
}
