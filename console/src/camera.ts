import type { Point } from "world-npc-client";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function boxAround(points: Point[]): Box {
  const [x0, y0] = points[0] ?? [0, 0];
  const box = { left: x0, top: y0, right: x0, bottom: y0 };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

/** Hands out room on the screen to labels, first come first served. */
export class Room {
  private readonly taken: Box[] = [];

  reserve(x: number, top: number, width: number, height: number): void {
    this.taken.push({ left: x - width / 2, right: x + width / 2, top, bottom: top + height });
  }

  take(x: number, top: number, width: number, height: number): boolean {
    const free = this.taken.every(
      (box) => box.right <= x - width / 2 || box.left >= x + width / 2 || box.bottom <= top || box.top >= top + height,
    );
    if (free) this.reserve(x, top, width, height);
    return free;
  }
}

const MAX_SCALE = 4;
const MAX_FITTED_SCALE = 1.3;
/** The map switch covers this much of the top. */
const SWITCH_PX = 36;
const DRAG_PX = 5;

/** Which part of a map the screen shows, and the gestures that change it. */
export class Camera {
  /** The map's point at the middle of the screen. */
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** Rises with each change. */
  version = 0;
  bounds = boxAround([]);
  private fittedScale = 1;
  private fitted = true;

  constructor(
    private readonly element: HTMLElement,
    private readonly on: { tap(x: number, y: number): void; enter(): void; pan(): void },
  ) {
    new ResizeObserver(() => {
      [this.width, this.height] = [element.clientWidth, element.clientHeight];
      if (this.fitted) this.fit();
      this.version++;
    }).observe(element);
    this.listenToPointers();
    this.listenToKeys();
  }

  toScreen(x: number, y: number): Point {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  toMap([x, y]: Point): Point {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  shows([x, y]: Point, margin: number): boolean {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  fit(): void {
    const { left, top, right, bottom } = this.bounds;
    const margin = Math.min(60, this.width / 20, this.height / 12);
    const across = (this.width - 1.5 * margin) / (right - left + 1);
    const down = (this.height - SWITCH_PX - 2 * margin) / (bottom - top + 1);
    this.scale = this.fittedScale = Math.max(1e-6, Math.min(across, down, MAX_FITTED_SCALE));
    this.lookAt((left + right) / 2, (top + bottom) / 2 - SWITCH_PX / 2 / this.scale);
    this.fitted = true;
  }

  lookAt(x: number, y: number, leastScale = 0): void {
    [this.x, this.y] = [x, y];
    this.scale = Math.max(this.scale, leastScale);
    this.fitted = false;
    this.version++;
  }

  /** Keeps the screen's point (x, y) where it is. */
  zoom(factor: number, x = this.width / 2, y = this.height / 2): void {
    const before = this.scale;
    this.scale = Math.min(MAX_SCALE, Math.max(this.fittedScale / 2, before * factor));
    const shift = 1 / before - 1 / this.scale;
    this.lookAt(this.x + (x - this.width / 2) * shift, this.y + (y - this.height / 2) * shift);
  }

  private pan(dx: number, dy: number): void {
    this.lookAt(this.x - dx / this.scale, this.y - dy / this.scale);
    this.on.pan();
  }

  within(event: MouseEvent): Point {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  private listenToPointers(): void {
    const fingers = new Map<number, Point>();
    let dragging = false;
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      dragging = fingers.set(event.pointerId, this.within(event)).size > 1;
    });
    this.element.addEventListener("pointermove", (event) => {
      const [was, now] = [fingers.get(event.pointerId), this.within(event)];
      const apart = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      if (!was || !(dragging ||= apart(was, now) > DRAG_PX)) return;
      const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
      if (other) this.zoom(apart(now, other) / (apart(was, other) || 1), ...other);
      else this.pan(now[0] - was[0], now[1] - was[1]);
      fingers.set(event.pointerId, now);
    });
    this.element.addEventListener("pointerup", (event) => {
      if (fingers.delete(event.pointerId) && !dragging) this.on.tap(...this.within(event));
    });
    this.element.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      // A trackpad's pinch comes as a wheel with Ctrl held, in small steps.
      this.zoom(
        Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)),
        ...this.within(event),
      );
    };
    this.element.addEventListener("wheel", onWheel, { passive: false });
  }

  private listenToKeys(): void {
    const moves: Record<string, () => void> = {
      ArrowLeft: () => this.pan(60, 0),
      ArrowRight: () => this.pan(-60, 0),
      ArrowUp: () => this.pan(0, 60),
      ArrowDown: () => this.pan(0, -60),
      "+": () => this.zoom(1.4),
      "=": () => this.zoom(1.4),
      "-": () => this.zoom(1 / 1.4),
      "0": () => this.fit(),
      Enter: () => this.on.enter(),
    };
    this.element.addEventListener("keydown", (event) => {
      const move = moves[event.key];
      if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      move();
    });
  }
}
