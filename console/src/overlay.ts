import type { Point, Position } from "world-npc-client";
import type { Camera } from "./camera.js";
import { disc, paint, SANS, stroke, trace } from "./canvas.js";

const HEAD_PX = 9;
/** A name hangs below each person, and would hide the head of an arrow that comes from there. */
const NAME_PX = 22;
/** An arrow bows by this share of its length, so that those along one street stay apart. */
const BOW = 0.14;

/** From one NPC to another. A colour is the name of one in the style sheet. */
export interface Arrow {
  from: string;
  to: string;
  colour: string;
  width: number;
  label?: string;
}

/** What is laid over the map: the spread of a happening, or an NPC's ties. A changed one is a new object. */
export interface Overlay {
  legend: [colour: string, meaning: string][];
  /** A few hundred at most, however many are on the screen. */
  arrows(onScreen: string[]): Arrow[];
  /** In place of the colour of what they are doing. */
  colourOf?(npcId: string): string;
}

export interface PlacedArrow extends Arrow {
  /** On the screen. */
  ends: [Point, Point];
  /** The end that is on another map, if any. The door to that map stands for it. */
  door: "from" | "to" | undefined;
}

/** Who can see a happening that is about to be started. */
export type Reach = Position & { radius: number };

function toward([x, y]: Point, [toX, toY]: Point, length: number, turn = 0): Point {
  const angle = Math.atan2(toY - y, toX - x) + turn;
  return [x + length * Math.cos(angle), y + length * Math.sin(angle)];
}

/** The arrow stops `gap` short of each end. */
export function drawArrow(
  pen: CanvasRenderingContext2D,
  arrow: PlacedArrow,
  { gap, hasNames }: { gap: number; hasNames: boolean },
  colour: (name: string) => string,
): void {
  const [from, to] = arrow.ends;
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (length < 2 * gap + HEAD_PX / 2) return;
  const middle: Point = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  const bend = toward(middle, to, BOW * length, -Math.PI / 2);
  const passesName = hasNames && arrow.door !== "to" && bend[1] - to[1] > length / 4 && length > 4 * NAME_PX;
  const tip = toward(to, bend, passesName ? gap + NAME_PX : gap);
  const shaft = trace([toward(from, bend, gap)]);
  shaft.quadraticCurveTo(...bend, ...toward(tip, bend, HEAD_PX / 2));
  const barbs = [0.45, -0.45].map((turn) => toward(tip, bend, HEAD_PX + arrow.width, turn));
  pen.setLineDash(arrow.door ? [3, 6] : []);
  stroke(pen, shaft, colour(arrow.colour), arrow.width);
  pen.setLineDash([]);
  paint(pen, trace([tip, ...barbs]), colour(arrow.colour));
  if (!arrow.label || arrow.door) return;
  const top = toward(middle, bend, (BOW * length) / 2);
  Object.assign(pen, { font: `600 11px ${SANS}`, strokeStyle: colour("paper"), lineWidth: 5 });
  pen.strokeText(arrow.label, ...top);
  pen.fillText(arrow.label, ...top);
}

export function drawReach(
  pen: CanvasRenderingContext2D,
  { x, y, radius }: Reach,
  camera: Camera,
  colour: string,
): void {
  const centre = camera.toScreen(x, y);
  const circle = disc(centre, radius * camera.scale);
  pen.globalAlpha = 0.12;
  paint(pen, circle, colour);
  pen.globalAlpha = 1;
  stroke(pen, circle, colour, 1.5);
  paint(pen, disc(centre, 4), colour);
}
