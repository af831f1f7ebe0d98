import type { Point, TownMap } from "world-npc-client";
import type { Atlas } from "./atlas.js";
import { boxAround, Room, type Box, type Camera } from "./camera.js";
import { disc, freshPen, paint, SANS, stroke, trace } from "./canvas.js";

const PLACE_MARGIN = 20;
/** Further out than this, labels are smaller, and private places have none. */
const FAR_SCALE = 0.4;
const LANE_WIDTH = 18;
/** With this many lanes, a map is a grid of tiles, and its lanes are drawn as a fine mesh. */
const MESH_LANES = 1000;
const MAX_BLOCKS_AVOIDED = 40;
const SETTLE_MS = 120;

interface Label {
  text: string;
  box: Box;
  kind: "door" | "public" | "private";
}

/** What does not move on one map: obstacles, lanes, places and doors. */
export class Ground {
  readonly points: Point[];
  readonly doors: { at: Point; toMapId: string }[] = [];
  private readonly blocks: Path2D[];
  private readonly lanes = new Path2D();
  private readonly footpaths = new Path2D();
  private readonly spots = new Path2D();
  private readonly places = new Path2D();
  private readonly labels: Label[] = [];
  private drawn: { x: number; y: number; scale: number; version: number; size: string } | undefined;
  private moved = { version: -1, at: 0 };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    atlas: Atlas,
    readonly map: TownMap,
    private readonly colour: (name: string) => string,
  ) {
    const polygons = map.obstacles.map((obstacle) => obstacle.polygon);
    this.points = [...map.nodes.map(({ x, y }): Point => [x, y]), ...polygons.flat()];
    this.blocks = polygons.map((polygon) => trace([...polygon, ...polygon.slice(0, 1)]));
    this.traceLanes(atlas);
    this.findDoors(atlas);
    this.tracePlaces(atlas);
  }

  /** While the camera moves over a large map, the last drawing is slid along, and it is redrawn once at rest. */
  update(camera: Camera, nowMs: number): void {
    const { x, y, scale, version } = camera;
    if (this.drawn?.version === version) return;
    if (this.moved.version !== version) this.moved = { version, at: nowMs };
    const size = `${camera.width} ${camera.height}`;
    if (this.isMesh && this.drawn?.size === size && nowMs - this.moved.at < SETTLE_MS) {
      const grown = scale / this.drawn.scale;
      const [midX, midY] = camera.toScreen(this.drawn.x, this.drawn.y);
      const [left, top] = [midX - (grown * camera.width) / 2, midY - (grown * camera.height) / 2];
      this.canvas.style.transform = `translate(${left}px, ${top}px) scale(${grown})`;
      return;
    }
    this.canvas.style.transform = "";
    this.drawn = { x, y, scale, version, size };
    const pen = freshPen(this.canvas, camera);
    this.drawShapes(pen, camera);
    this.drawLabels(pen, camera);
  }

  private get isMesh(): boolean {
    return this.map.edges.length >= MESH_LANES;
  }

  /** The last step to a standing spot is a footpath, or every place would be a tangle of roads. */
  private traceLanes({ world, nodes }: Atlas): void {
    const spots = new Set(world.locations.flatMap((place) => place.nodes));
    const degrees = new Map<string, number>();
    for (const id of this.map.edges.flat()) degrees.set(id, (degrees.get(id) ?? 0) + 1);
    for (const edge of this.map.edges) {
      const isFootpath = this.isMesh || edge.some((id) => spots.has(id) && degrees.get(id) === 1);
      const ends = edge.flatMap((id) => nodes.get(id) ?? []).map(({ x, y }): Point => [x, y]);
      trace(ends, isFootpath ? this.footpaths : this.lanes);
    }
  }

  private findDoors(atlas: Atlas): void {
    for (const { from, to } of atlas.world.portals.flatMap((way) => [way, { from: way.to, to: way.from }])) {
      const [here, there] = [atlas.nodes.get(from), atlas.nodes.get(to)];
      if (here?.mapId !== this.map.id || !there) continue;
      this.doors.push({ at: [here.x, here.y], toMapId: there.mapId });
      this.labels.push({ text: atlas.mapName(there.mapId), box: boxAround([[here.x, here.y]]), kind: "door" });
    }
  }

  private tracePlaces(atlas: Atlas): void {
    for (const place of atlas.world.locations.filter(({ mapId }) => mapId === this.map.id)) {
      const spots = atlas.spots(place);
      const box = boxAround(spots);
      const [width, height] = [box.right - box.left + 2 * PLACE_MARGIN, box.bottom - box.top + 2 * PLACE_MARGIN];
      this.places.roundRect(box.left - PLACE_MARGIN, box.top - PLACE_MARGIN, width, height, PLACE_MARGIN / 2);
      for (const spot of spots) disc(spot, 5, this.spots);
      this.labels.push({ text: place.name, box, kind: place.tags.includes("private") ? "private" : "public" });
    }
    // When labels compete for room, private places lose.
    this.labels.sort((a, b) => Number(a.kind === "private") - Number(b.kind === "private"));
  }

  private drawShapes(pen: CanvasRenderingContext2D, camera: Camera): void {
    const pixel = 1 / camera.scale;
    pen.save();
    pen.translate(...camera.toScreen(0, 0));
    pen.scale(camera.scale, camera.scale);
    pen.globalAlpha = 0.22;
    paint(pen, this.places, this.colour("place"));
    pen.globalAlpha = 1;
    // Outlines first, so that obstacles that touch read as one.
    for (const block of this.blocks) stroke(pen, block, this.colour("block-edge"), 2 * pixel);
    for (const block of this.blocks) paint(pen, block, this.colour("block"));
    stroke(pen, this.lanes, this.colour("lane-edge"), LANE_WIDTH + 2 * pixel);
    stroke(
      pen,
      this.footpaths,
      this.colour(this.isMesh ? "lane-edge" : "lane"),
      this.isMesh ? Math.min(2.5, pixel) : 3,
    );
    stroke(pen, this.lanes, this.colour("lane"), LANE_WIDTH);
    paint(pen, this.spots, this.colour("lane"));
    pen.restore();
    for (const door of this.doors) {
      const [x, y] = camera.toScreen(...door.at);
      const arch = trace([
        [x + 5, y + 6],
        [x - 5, y + 6],
      ]);
      arch.arc(x, y - 2, 5, Math.PI, 0);
      arch.closePath();
      stroke(pen, arch, this.colour("paper"), 4);
      paint(pen, arch, this.colour("accent"));
    }
  }

  private drawLabels(pen: CanvasRenderingContext2D, camera: Camera): void {
    const room = new Room();
    pen.lineWidth = 3;
    const isFar = camera.scale < FAR_SCALE;
    for (const { text, box, kind } of this.labels) {
      const [x, top] = camera.toScreen((box.left + box.right) / 2, box.top);
      if (!camera.shows([x, top], 100) || (isFar && kind === "private")) continue;
      const slant = /\p{Script=Han}/u.test(text) ? "" : "italic";
      pen.font = kind === "door" ? `600 11px ${SANS}` : `${slant} ${isFar ? 12 : 14}px ${this.colour("serif")}`;
      const { width } = pen.measureText(text);
      const margin = 9 + (kind === "door" ? 8 : Math.max(7, PLACE_MARGIN * camera.scale));
      const heights = [0, 6, 12, 18, 24, 30, 36].map((lift) => top - margin - lift);
      const y = heights.find((height) => this.isClear(pen, camera, x, height, width)) ?? top - margin;
      if (!room.take(x, y - 10, width + 12, 20)) continue;
      pen.fillStyle = this.colour(kind === "door" ? "accent" : "place-ink");
      pen.strokeStyle = this.colour(this.isBlocked(pen, camera, x, y) ? "block" : "ground");
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }

  /** Whether a label would lie across no obstacle's edge. */
  private isClear(pen: CanvasRenderingContext2D, camera: Camera, x: number, y: number, width: number): boolean {
    const samples = [-6, -2, 2, 6].flatMap((dy) =>
      [-0.4, 0.4].map((dx) => this.isBlocked(pen, camera, x + dx * width, y + dy)),
    );
    return new Set(samples).size === 1;
  }

  private isBlocked(pen: CanvasRenderingContext2D, camera: Camera, x: number, y: number): boolean {
    if (this.blocks.length > MAX_BLOCKS_AVOIDED) return false;
    const [left, top] = camera.toScreen(0, 0);
    const ratio = devicePixelRatio / camera.scale; // The point is in the canvas's own pixels.
    return this.blocks.some((block) => pen.isPointInPath(block, (x - left) * ratio, (y - top) * ratio));
  }
}
