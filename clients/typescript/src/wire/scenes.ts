import type { Account, Goods, Task } from "./authored.js";
import type { Stamped } from "./events.js";
import type { Instant, Point } from "./town.js";

type Triple = [number, number, number];

/** One move of a vehicle. Speeds are in pixels a second. */
export interface VehicleMove {
  from: Point;
  to: Point;
  velocity: Point;
  radius?: number;
  height?: number;
  requestId?: string;
}

/** `z` is the height above the ground, and `up` the speed upward. */
interface Flying {
  x: number;
  y: number;
  z: number;
  velocity: Point;
  up: number;
}

export interface Piece extends Flying {
  index: number;
  /** In radians a second, about its own axes. */
  spin: Triple;
  /** Along its own axes. */
  size: Triple;
  /** Its own axes, each as [x, y, z]. */
  axes: [Triple, Triple, Triple];
}

interface Struck {
  placementId: string;
  zone: string | null;
  x: number;
  y: number;
  radius: number;
}

/** An object, or a zone of one, that a hit can take away. */
export interface Prop extends Struck {
  mode: "break" | "topple";
}

interface Wrecking extends Struck {
  direction: Point;
  lifetimeMs: number;
  pieces: Piece[];
}

export type Hit =
  | (Wrecking & { mode: "break"; pattern: "scatter" | "splinter" | "crumble" })
  | (Wrecking & { mode: "topple"; hinge: Point; angle: number; durationMs: number })
  | (Struck & { mode: "bounce"; pieces: [Flying & { index: 0; radius: number }] });

interface Stock {
  open: boolean;
  staffed: boolean;
  goods: Goods;
}

export interface Market extends Stock {
  label: string;
  npcId: string;
  x: number;
  y: number;
  radius: number;
  /** Of the goods that it trades in. */
  prices: Goods;
}

export interface Scene {
  mapId: string;
  seq: number;
  at: Instant;
  damage: (Prop & { brokenAt: Instant })[];
  debris: (Piece & { placementId: string; zone: string | null; scale: number; settled: boolean })[];
  balls: (Flying & { placementId: string; radius: number; moving: boolean })[];
  markets: Record<string, Market>;
}

/** What only an edit changes. */
export interface SceneLayout {
  props: (Prop & { label: string })[];
  goods: Record<string, { label: string; food: number }>;
  tasks: Record<
    string,
    | { action: "work" | "collect" | "repair"; label: string; market: string; pay: number; to?: string }
    | { action: "invite"; good: string; seats: string[] }
  >;
}

/** An id that is left out means the nearest that fits. Buying and selling need `good`. */
export interface CommerceOrder {
  action: "buy" | "sell" | "eat" | "work" | "collect" | "deliver" | "repair" | "invite" | "cancel";
  market?: string;
  good?: string;
  task?: string;
  npcId?: string;
  requestId?: string;
}

export interface Economy {
  accounts: Record<string, Omit<Account, "record"> & { npcId: string; completed: Goods }>;
  markets: Record<string, Market & { credits: number }>;
  residentTasks: (Task & { userId: string })[];
}

export type SceneEvent =
  | (Stamped<"scene_hit"> & Hit)
  | (Stamped<"scene_mended"> & { placementId: string; zone: string | null })
  | (Stamped<"scene_ball_rested"> & { placementId: string; x: number; y: number })
  /** Ask for the scene again. */
  | Stamped<"scene_reset">
  | (Stamped<"market_changed"> & Stock & { marketId: string })
  /** Sent to that resident and to backends. */
  | (Stamped<"task_ended"> & { userId: string; kind: Task["kind"]; taskId: string; outcome: "done" | "refunded" });
