import type { TownLocation, TownPicture } from "world-npc-client";
import { initialOf, kindOf, type Atlas } from "./atlas.js";
import { townsfolk } from "./crowd.js";
import { button, byId, h, KeyedChildren, setText } from "./dom.js";

const MAX_ROWS = 100;

interface Row {
  key: string;
  name: string;
  aside: string;
  detail: string;
  kind: string;
  open: () => void;
}

/** So that "simao" finds Simão. */
export function plain(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** The list of everyone, and the search over people and places. */
export class People {
  private readonly search = byId<HTMLInputElement>("search");
  private readonly list = new KeyedChildren(byId("results"));
  private readonly order = new Intl.Collator();
  private rows: Row[] = [];

  constructor(
    private readonly atlas: () => Atlas,
    private readonly town: TownPicture,
    private readonly on: { npc(npcId: string): void; place(place: TownLocation): void },
  ) {
    this.search.addEventListener("input", () => this.refresh());
    this.search.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) this.rows[0]?.open();
    });
  }

  focus(npcId: string): void {
    const index = this.rows.findIndex((row) => row.key === `npc ${npcId}`);
    (byId("results").querySelectorAll("button")[index] ?? this.search).focus();
  }

  refresh(): void {
    const wanted = plain(this.search.value.trim());
    const matches = (row: Row) => plain(`${row.name} ${row.aside} ${row.key.replace(/^\w+/, "")}`).includes(wanted);
    const found = wanted ? [...this.npcRows(), ...this.placeRows()].filter(matches) : this.npcRows();
    this.rows = found.slice(0, MAX_ROWS);
    this.list.show(this.rows, (row) => row.key, makeRow, updateRow);
    const more = found.length > MAX_ROWS ? `${found.length - MAX_ROWS} more. Search to find them.` : "";
    const none = wanted ? "Nobody and no place by that name." : "Nobody is in town.";
    setText(byId("results-note"), found.length === 0 ? none : more);
  }

  private npcRows(): Row[] {
    const npcs = townsfolk(this.town).sort((a, b) => this.order.compare(a.name, b.name));
    return npcs.map((npc) => ({
      key: `npc ${npc.npcId}`,
      name: npc.name,
      aside: npc.role,
      detail: this.atlas().doing(npc),
      kind: kindOf(npc),
      open: () => this.on.npc(npc.npcId),
    }));
  }

  private placeRows(): Row[] {
    return this.atlas().world.locations.map((place) => ({
      key: `place ${place.id}`,
      name: place.name,
      aside: place.open?.join("–") ?? "",
      detail: place.description || this.atlas().mapName(place.mapId),
      kind: "place",
      open: () => this.on.place(place),
    }));
  }
}

function makeRow(row: Row): HTMLElement {
  const words = h("div", {}, h("p", {}, h("strong"), h("small")), h("p", { class: "note" }));
  return h("li", {}, button(row.open, h("span", { class: "badge", "aria-hidden": "true" }), words));
}

function updateRow(element: HTMLElement, row: Row): void {
  element.querySelector(".badge")?.setAttribute("data-kind", row.kind);
  setText(element.querySelector(".badge"), initialOf(row.name));
  setText(element.querySelector("strong"), row.name);
  setText(element.querySelector("small"), row.aside);
  setText(element.querySelector(".note"), row.detail);
}
