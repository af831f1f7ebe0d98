import type { Mind } from "world-npc-client";
import type { Names } from "./atlas.js";
import { button, byId, fill, h, KeyedChildren, setText, stretch } from "./dom.js";
import type { Overlay } from "./overlay.js";

const MAX_TIES = 50;
const MAX_LIKING = 100;

export const signed = (liking: number): string => (liking > 0 ? `+${liking}` : String(liking));
const colourOf = (liking: number): string => (liking === 0 ? "neutral" : liking < 0 ? "dislikes" : "likes");

/** Whom one NPC likes and dislikes, as a list and as arrows for the map. */
export class Ties {
  overlay: Overlay | undefined;
  private readonly rows = new KeyedChildren(byId("ties"));

  constructor(
    private readonly names: Names,
    private readonly onChoose: (npcId: string) => void,
  ) {}

  show(npcId: string, relations: Mind["relations"]): void {
    const strongest = [...relations].sort((a, b) => Math.abs(b.liking) - Math.abs(a.liking)).slice(0, MAX_TIES);
    const ties = strongest.sort((a, b) => b.liking - a.liking);
    const arrows = ties.map(({ npcId: to, liking }) => {
      const width = 1 + (2.5 * Math.abs(liking)) / MAX_LIKING;
      return { from: npcId, to, colour: colourOf(liking), width, label: signed(liking) };
    });
    this.overlay = { legend: ["likes", "neutral", "dislikes"].map((colour) => [colour, colour]), arrows: () => arrows };
    this.rows.show(
      ties,
      (tie) => tie.npcId,
      (tie) => {
        const parts = [h("span"), h("b"), h("small"), h("div", { class: "bar", "aria-hidden": "true" })];
        return h(
          "li",
          {},
          button(() => this.onChoose(tie.npcId), ...parts),
        );
      },
      (element, { npcId: to, kind, liking, meetings }) => {
        const met = `${meetings} ${meetings === 1 ? "meeting" : "meetings"}`;
        setText(element.querySelector("span"), this.names.npc(to));
        setText(element.querySelector("b"), signed(liking));
        setText(element.querySelector("small"), kind ? `${kind} · ${met}` : met);
        fill(element.querySelector(".bar"), stretch(colourOf(liking), Math.abs(liking) / MAX_LIKING, ""));
      },
    );
  }
}
