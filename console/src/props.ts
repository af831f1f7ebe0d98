import type { Piece, Point, Scene, SceneLayout } from "world-npc-client";
import type { Camera } from "./camera.js";
import { disc, freshPen, paint, stroke, trace } from "./canvas.js";
import { drawFixtures } from "./crowd.js";

/** What is in the air is drawn this much of its height further up the screen. */
const LIFT = 0.5;

/** A box from above: its three pairs of faces. */
function facesOf({ x, y, z, axes, size }: Piece, scale: number): Point[][] {
  const edges = axes.map(([dx, dy, dz], index): Point => {
    const half = ((size[index] ?? 0) * scale) / 2;
    return [dx * half, (dy - dz * LIFT) * half];
  });
  const corner = (signs: number[]) =>
    edges.reduce(
      ([sumX, sumY], [dx, dy], axis): Point => {
        const sign = signs[axis] ?? 0;
        return [sumX + sign * dx, sumY + sign * dy];
      },
      [x, y - z * LIFT],
    );
  const round = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
  ];
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((side) => round.map((pair) => corner([...pair.slice(0, axis), side, ...pair.slice(axis)]))),
  );
}

/** Markets' reach, furnishings, what can break or is broken, debris and balls. */
export function drawProps(
  canvas: HTMLCanvasElement,
  scene: (Scene & SceneLayout) | undefined,
  camera: Camera,
  colour: (name: string) => string,
): void {
  const pen = freshPen(canvas, camera);
  if (!scene) return;
  const pixel = 1 / camera.scale;
  pen.save();
  pen.translate(...camera.toScreen(0, 0));
  pen.scale(camera.scale, camera.scale);
  pen.setLineDash([3 * pixel, 4 * pixel]);
  for (const { x, y, radius, open, staffed } of Object.values(scene.markets))
    stroke(pen, disc([x, y], radius), colour(open && staffed ? "eat" : "soft"), 1.2 * pixel);
  pen.setLineDash([]);
  drawFixtures(pen, scene, pixel, colour);
  for (const { x, y, radius } of scene.props) paint(pen, disc([x, y], Math.max(radius, 3 * pixel)), colour("rest"));
  for (const { x, y, radius } of scene.damage) {
    const reach = Math.max(radius, 3 * pixel);
    const arm = reach / 2;
    paint(pen, disc([x, y], reach + pixel), colour("ground"));
    const cross = trace(
      [
        [x - arm, y - arm],
        [x + arm, y + arm],
      ],
      trace([
        [x - arm, y + arm],
        [x + arm, y - arm],
      ]),
    );
    stroke(pen, disc([x, y], reach, cross), colour("alarm"), 1.5 * pixel);
  }
  for (const piece of scene.debris) {
    const faces = facesOf(piece, piece.scale).map((face) => trace(face));
    for (const face of faces) stroke(pen, face, colour("place-ink"), 1.5 * pixel);
    for (const face of faces) paint(pen, face, colour("place"));
  }
  for (const { x, y, z, radius } of scene.balls) {
    paint(pen, disc([x, y], radius), colour("lane-edge"));
    paint(pen, disc([x, y - z * LIFT], radius), colour("eat"));
  }
  pen.restore();
}
