import type { PicturedNpc, Point, Pose, Position } from "world-npc-client";
import { initialOf } from "./atlas.js";
import { Room, type Camera } from "./camera.js";
import { disc, freshPen, paint, SANS, stroke, trace } from "./canvas.js";
import { byId, h, KeyedChildren, setText } from "./dom.js";
import { drawArrow, drawReach, type PlacedArrow, type Reach } from "./overlay.js";

/** Above this many on the screen, people are plain dots with no names. */
const CROWD = 150;
/** From far out, names are shown only for this many or fewer. */
const FEW = 6;
const MAX_BUBBLES = 8;

export interface Figure {
  npc: PicturedNpc;
  pose: Pose;
  /** On the screen. */
  at: Point;
  colour: string;
  chosen: boolean;
  says: string | undefined;
}

/** What is drawn under the people. */
export interface Marks {
  visitor: Position | undefined;
  reach: Reach | undefined;
  arrows: PlacedArrow[];
}

interface Caption {
  figure: Figure;
  kind: "tag" | "bubble";
  text: string;
}

/** What moves on the map: people on a canvas, and their names and speech as text above it. */
export class Figures {
  private readonly canvas = byId<HTMLCanvasElement>("figures");
  private readonly captions = new KeyedChildren(byId("tags"));
  private readonly sizes = new WeakMap<HTMLElement, { text: string; width: number; height: number }>();

  draw(figures: Figure[], { visitor, reach, arrows }: Marks, camera: Camera, colour: (name: string) => string): void {
    const pen = freshPen(this.canvas, camera);
    const crowded = figures.length > CROWD;
    const radius = crowded ? 3.5 : Math.min(15, Math.max(5.5, 17 * camera.scale));
    const chosen = figures.filter((figure) => figure.chosen);
    const others = figures.filter((figure) => !figure.chosen);
    if (reach) drawReach(pen, reach, camera, colour("told"));
    for (const arrow of arrows) drawArrow(pen, arrow, { gap: radius + 3, hasNames: !crowded }, colour);
    for (const { npc, at } of chosen) {
      const path = npc.activeAction.kind === "walk" ? npc.activeAction.path : [];
      pen.setLineDash([0.1, 7]);
      stroke(pen, trace(path.map((point) => camera.toScreen(...point))), colour("accent"), 3);
      pen.setLineDash([]);
      stroke(pen, disc(at, radius + 4.5), colour("ink"), 1.5);
    }
    if (visitor) {
      const marker = disc(camera.toScreen(visitor.x, visitor.y), radius * 0.6);
      paint(pen, marker, colour("paper"));
      stroke(pen, marker, colour("accent"), 3);
    }
    pen.font = `600 ${Math.round(radius * 1.05)}px ${SANS}`;
    for (const { npc, pose, at, colour: own } of [...others, ...chosen]) {
      pen.globalAlpha = npc.activeAction.kind === "transition" ? 1 - pose.progress * 0.8 : 1;
      if (!crowded) paint(pen, disc(at, radius + 1.75), colour("paper"));
      paint(pen, disc(at, radius), colour(own));
      pen.fillStyle = colour("paper");
      if (radius >= 7) pen.fillText(initialOf(npc.name), at[0], at[1] + 0.5);
    }
    pen.globalAlpha = 1;

    const speakers = [...chosen, ...others].filter((figure) => figure.says).slice(0, MAX_BUBBLES);
    const named = crowded || (radius < 6 && figures.length > FEW) ? chosen : [...chosen, ...others];
    const room = new Room();
    if (!crowded) for (const { at } of figures) room.reserve(at[0], at[1] - radius, 2 * radius, 2 * radius);
    const bubbleRoom = new Room();
    this.captions.show(
      [
        ...named.map((figure): Caption => ({ figure, kind: "tag", text: figure.npc.name })),
        ...speakers.map((figure): Caption => ({ figure, kind: "bubble", text: figure.says ?? "" })),
      ],
      ({ figure, kind }) => `${kind} ${figure.npc.npcId}`,
      ({ figure, kind }) => h("div", { class: kind, "data-npc": figure.npc.npcId }),
      (element, caption) => this.place(element, caption, radius, camera, caption.kind === "tag" ? room : bubbleRoom),
    );
  }

  private place(element: HTMLElement, { figure, kind, text }: Caption, radius: number, camera: Camera, room: Room) {
    const { width, height } = this.measure(element, text);
    let [x, y] = figure.at;
    let fits: boolean;
    if (kind === "bubble") {
      x = Math.min(camera.width - width / 2 - 4, Math.max(width / 2 + 4, x));
      y = Math.max(height + 4, y - radius - 11);
      element.style.setProperty("--tail", `${figure.at[0] - x}px`);
      fits = room.take(x, y - height, width, height);
    } else {
      element.classList.toggle("chosen", figure.chosen);
      const gap = radius + (figure.chosen ? 8 : 4);
      const sides: Point[] = [
        [x, y + gap],
        [x + gap + width / 2, y - height / 2],
        [x - gap - width / 2, y - height / 2],
      ];
      const side = sides.find(([left, top]) => room.take(left, top, width + 2, height));
      [x, y] = side ?? [x, y + gap];
      if (!side && figure.chosen) room.reserve(x, y, width, height);
      fits = side !== undefined || figure.chosen;
    }
    element.style.visibility = fits ? "" : "hidden";
    element.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
  }

  /** Measuring forces a layout, so it is done only when the text changes. */
  private measure(element: HTMLElement, text: string) {
    let size = this.sizes.get(element);
    if (size?.text !== text) {
      setText(element, text);
      size = { text, width: element.offsetWidth, height: element.offsetHeight };
      this.sizes.set(element, size);
    }
    return size;
  }
}
