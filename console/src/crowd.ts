import type { Flock, PicturedNpc, Point, Pose, SceneLayout, TownPicture } from "world-npc-client";
import type { Camera } from "./camera.js";
import { disc, freshPen, paint, stroke, trace } from "./canvas.js";

/** A town with nothing else moving is drawn again this often for its birds, in world time. */
const FLIGHT_STEP_MS = 50;
const WING_PX = 7;
const TURN = 2 * Math.PI;
/** Spreads any number of birds evenly, with no two in step. */
const GOLDEN = 0.618034;

const isMember = (npc: PicturedNpc) => npc.planSource === "ambient";

/** Those who have a name and a day, on one map or on all. */
export function townsfolk(town: TownPicture, mapId?: string): PicturedNpc[] {
  return town.npcs(mapId).filter((npc) => !isMember(npc));
}

function ahead([x, y]: Point, heading: number, length: number): Point {
  return [x + length * Math.cos(heading), y + length * Math.sin(heading)];
}

/** Each bird circles on an ellipse of its own, inside the flock's. */
function wingsOf(flock: Flock, bird: number, seconds: number, camera: Camera): Point[] {
  const own = ((flock.seed + bird) * GOLDEN) % 1;
  const [wide, high] = flock.radius.map((radius) => radius * (0.55 + 0.45 * own)) as Point;
  const angle = (TURN * bird) / flock.count + (2 * flock.speed * seconds) / (wide + high);
  const at = camera.toScreen(flock.x + wide * Math.cos(angle), flock.y + high * Math.sin(angle));
  const heading = Math.atan2(high * Math.cos(angle), -wide * Math.sin(angle));
  const sweep = 2.1 + ((flock.flapDeg * Math.PI) / 180) * Math.sin(TURN * (flock.flapHz * seconds + own));
  const span = WING_PX * Math.max(0.8, camera.scale);
  return [ahead(at, heading - sweep, span), at, ahead(at, heading + sweep, span)];
}

/** What furnishing has put down, and parked vehicles. The pen is in the map's coordinates. */
export function drawFixtures(
  pen: CanvasRenderingContext2D,
  { instances, parked }: SceneLayout,
  pixel: number,
  colour: (name: string) => string,
): void {
  for (const { x, y, radius, role } of instances) {
    if (role === "prop") paint(pen, disc([x, y], Math.max(radius, 2 * pixel)), colour("neutral"));
  }
  for (const { x, y, heading, radius } of parked) {
    const half = Math.max(radius, 6 * pixel) * 0.7;
    const body = trace([ahead([x, y], heading, -half), ahead([x, y], heading, half)]);
    stroke(pen, body, colour("work"), half * 0.85);
    paint(pen, disc(ahead([x, y], heading, half), half * 0.2), colour("paper"));
  }
}

/** A crowd's members and birds. They are smaller than the townsfolk, and cannot be chosen. */
export class CrowdLayer {
  private drawn = "";

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly town: TownPicture,
  ) {}

  markStale(): void {
    this.drawn = "";
  }

  draw(mapId: string, flocks: Flock[], camera: Camera, colour: (name: string) => string): void {
    const time = this.town.clock.now();
    const members = this.town.npcs(mapId).flatMap((npc): (Pose & { isStartled: boolean })[] => {
      const pose = isMember(npc) && this.town.pose(npc.npcId, time);
      const title = "title" in npc.activeAction && npc.activeAction.title;
      return pose ? [{ ...pose, progress: 0, isStartled: title === "flee" || title === "alert" }] : [];
    });
    const flown = flocks.length > 0 ? Math.floor(time / FLIGHT_STEP_MS) : 0;
    const wanted = JSON.stringify([camera.version, flocks, flown, members]);
    if (wanted === this.drawn) return;
    this.drawn = wanted;
    const pen = freshPen(this.canvas, camera);
    const radius = Math.min(7, Math.max(3, 7 * camera.scale));
    for (const { x, y, heading, isStartled } of members) {
      const [at, own] = [camera.toScreen(x, y), colour(isStartled ? "alarm" : "soft")];
      paint(pen, disc(at, radius), own);
      if (heading !== undefined) stroke(pen, trace([at, ahead(at, heading, 1.7 * radius)]), own, radius / 2);
    }
    for (const flock of flocks) {
      for (let bird = 0; bird < flock.count; bird++)
        stroke(pen, trace(wingsOf(flock, bird, (flown * FLIGHT_STEP_MS) / 1000, camera)), colour("soft"), 1.6);
    }
  }
}
