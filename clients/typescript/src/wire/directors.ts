export type Point3 = [x: number, y: number, z: number];
/** A reply whose fields the service's own docs describe. */
export type Fields = Record<string, unknown>;

export interface DirectorSetup {
  rules?: Fields;
  population?: unknown;
  spawnPoints?: Point3[];
  route?: Point3[];
}

export interface DirectorTick {
  dt: number;
  players: { id: string; position: Point3; health: number }[];
  forget?: string[];
  /** All that live. */
  enemies?: { id: string; position: Point3; targeting?: string; orderId?: string | number }[];
  refused?: (string | number)[];
  seen?: number[];
  requestId?: string;
}

export interface DirectorOrders {
  phase: string;
  stress: number;
  travel: number;
  target: number;
  spawns: { orderId: string | number; kind: string; position: Point3 }[];
  reclaim: string[];
  events: unknown[];
}

export interface WavesTick {
  giveBack?: number;
  dt: number;
  alive: number;
  players: number;
  take?: number;
  requestId?: string;
}

export interface WavesState {
  stage: string;
  index: number;
  taken: number;
  budget: number;
  sent: number;
  remaining: number;
  overtime: unknown;
  strength: number;
  daylight: number;
  secondsLeft: number;
  events: unknown[];
}
