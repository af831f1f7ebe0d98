/** World time, in Unix milliseconds. */
export type Instant = number;
/** Pixels, y down. */
export type Point = [x: number, y: number];
export type ActivityKind = "work" | "eat" | "social" | "leisure" | "rest" | "sleep";
export type Source = "model" | "fallback" | "program";

export interface Position {
  mapId: string;
  x: number;
  y: number;
}

interface Timed {
  startedAt: Instant;
  endsAt: Instant;
  errandId?: string;
}

export interface Walk extends Timed {
  kind: "walk";
  /** Covered at constant speed. */
  path: Point[];
}

export interface Transition extends Timed {
  kind: "transition";
  from: Position;
  to: Position;
}

export interface Perform extends Timed {
  kind: "perform";
  x: number;
  y: number;
  locationId: string | null;
  activityKind: ActivityKind | "talk";
  title: string;
  /** In radians, if a program has turned the NPC. */
  heading?: number;
}

export type Action = Walk | Transition | Perform;

export interface Activity {
  /** HH:MM. The last activity ends at 24:00. */
  start: string;
  end: string;
  /** Null for an NPC that a program drives. */
  locationId: string | null;
  locationName: string | null;
  kind: ActivityKind;
  title: string;
}

export interface Plan {
  npcId: string;
  date: string;
  planSource: Source;
  dailyGoal: string;
  activities: Activity[];
}

interface Identity {
  npcId: string;
  name: string;
  role: string;
  meta: unknown;
}

export interface NpcView extends Identity, Position {
  present: true;
  version: number;
  dailyGoal: string;
  planSource: Source;
  currentActivity: Activity;
  activeAction: Action;
}

export interface AbsentNpc extends Identity {
  present: false;
}

export interface ClockFields {
  timeScale: number;
  dayLengthMinutes: number;
  paused: boolean;
  /** YYYY-MM-DD and HH:MM on the town's calendar. */
  date: string;
  time: string;
  /** Calendar milliseconds since midnight. */
  timeMs: number;
}

export interface TownMap {
  id: string;
  name: string;
  nodes: { id: string; x: number; y: number }[];
  edges: [string, string][];
  obstacles: { polygon: Point[] }[];
}

export interface TownLocation {
  id: string;
  name: string;
  description: string;
  tags: string[];
  mapId: string;
  nodes: string[];
  open?: [string, string];
  meta: unknown;
}

export interface World {
  worldId: string;
  name: string;
  language: string;
  timezone: string;
  interactRadius: number;
  speech: "public" | "private";
  clock?: { dayLengthMinutes: number };
  maps: TownMap[];
  portals: { from: string; to: string; seconds: number }[];
  locations: TownLocation[];
  topics: { id: string; label: string; keywords: string[]; locations: string[] }[];
}
