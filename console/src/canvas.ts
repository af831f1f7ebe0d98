import type { Point } from "world-npc-client";
import type { Camera } from "./camera.js";

export const SANS = "Inter, system-ui, sans-serif";

/** The style sheet's colours, by name. Make a new one when the scheme changes. */
export function readPalette(): (name: string) => string {
  const style = getComputedStyle(document.documentElement);
  const known = new Map<string, string>();
  return (name) => {
    if (!known.has(name)) known.set(name, style.getPropertyValue(`--${name}`));
    return known.get(name) ?? "";
  };
}

/** Clears a canvas and sizes it to the camera, for drawing in CSS pixels. */
export function freshPen(canvas: HTMLCanvasElement, camera: Camera): CanvasRenderingContext2D {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  const [width, height] = [Math.round(camera.width * devicePixelRatio), Math.round(camera.height * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height);
  return Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
}

export function trace(points: Point[], path = new Path2D()): Path2D {
  points.forEach(([x, y], index) => (index === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
  return path;
}

export function disc([x, y]: Point, radius: number, path = new Path2D()): Path2D {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

export function stroke(pen: CanvasRenderingContext2D, path: Path2D, colour: string, width: number): void {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke(path);
}

export function paint(pen: CanvasRenderingContext2D, path: Path2D, colour: string): void {
  Object.assign(pen, { fillStyle: colour }).fill(path);
}
