/** In metres, with y up. */
export type Vec3 = [x: number, y: number, z: number];
/** A game's own name for a player or an enemy. */
export type GameId = string | number;
export type Phase = "build_up" | "sustain" | "fade" | "relax";
export type Stage = "idle" | "quiet" | "horde" | "done";

export interface DirectorRules {
  peakPerPlayer: number;
  buildUpPerPlayer: number;
  relaxPerPlayer: number;
  absoluteCap: number;
  spawnBurst: number;
  peakStress: number;
  relaxBreakStress: number;
  sustainSeconds: number;
  fadeSeconds: number;
  relaxSeconds: number;
  relaxDistance: number;
  spawnAhead: number;
  spawnMinDistance: number;
  spawnMaxDistance: number;
  behindFraction: number;
  spawnInterval: number;
  reclaimInterval: number;
  spawnOutOfSight: boolean;
  thinSpawnPoints: boolean;
  stressDecay: number;
  stressPerThreat: number;
  stressPerDamage: number;
  stressThreatRadius: number;
  stressFromWorstPlayer: boolean;
  enabled: boolean;
}

export interface DirectorSetup {
  rules?: Partial<DirectorRules>;
  /** Kinds of enemy, ordered in turn. */
  population?: string[];
  spawnPoints?: Vec3[];
  route?: Vec3[];
  /** Changes only what is given, and goes on with the match. */
  keepState?: boolean;
}

export interface PlayerReport {
  id: GameId;
  position: Vec3;
  /** From 0 to 1. */
  health?: number;
}

export interface EnemyReport {
  id: GameId;
  position: Vec3;
  /** A switch, or a player's id. */
  targeting?: boolean | GameId | null;
  orderId?: string;
}

export interface DirectorReport {
  /** Seconds since the last tick. */
  dt: number;
  players?: PlayerReport[];
  forget?: GameId[];
  /** All that live. */
  enemies?: EnemyReport[];
  /** Orders that the game will not carry out. */
  refused?: string[];
  /** Indexes of the spawn points that a player sees. */
  seen?: number[];
  /** Makes a retry safe. */
  requestId?: GameId;
}

export interface Pace {
  phase: Phase;
  stress: number;
  travel: number;
  target: number;
  /** Living enemies and pending orders. */
  alive: number;
}

export interface SpawnOrder {
  orderId: string;
  kind: string;
  position: Vec3;
}

export type DirectorEvent =
  { type: "phase_changed"; from: Phase; to: Phase } | { type: "wave_spawned"; position: Vec3; placed: number };

export interface DirectorTick extends Pace {
  spawns: SpawnOrder[];
  reclaim: GameId[];
  events: DirectorEvent[];
}

export interface DirectorSummary extends Pace {
  id: string;
  time: number;
  enemies: number;
  playerCount: number;
}

export interface Director extends DirectorSummary {
  phaseSeconds: number;
  pendingOrders: number;
  usablePoints: number;
  spawned: number;
  spawnedBehind: number;
  refusedPlacements: number;
  refusedOrders: number;
  expiredOrders: number;
  players: { id: string; position: Vec3; health: number; stress: number; travel: number }[];
  rules: DirectorRules;
  population: string[];
  spawnPoints: Vec3[];
  route: Vec3[];
}

export interface DirectorSample {
  time: number;
  phase: Phase;
  stress: number;
  target: number;
  enemies: number;
}

export interface WaveRules {
  style: "rounds" | "cycle" | "clock";
  count: number;
  firstQuietSeconds: number;
  quietSeconds: number;
  hordeSeconds: number;
  waveBase: number;
  wavePerPlayer: number;
  growth: number;
  growthAccel: number;
  releaseBase: number;
  releaseGrowth: number;
  overtimeSeconds: number;
  stragglerCount: number;
  stragglerSeconds: number;
  twilightSeconds: number;
}

export interface WaveSetup {
  rules?: Partial<WaveRules>;
  players?: number;
}

export interface WaveReport {
  /** Those taken that could not be spawned, and the wave that they came from. */
  giveBack?: number;
  giveBackIndex?: number;
  dt: number;
  /** Includes those taken that have yet to appear. */
  alive?: number;
  players?: number;
  /** The most that the game can spawn now. */
  take?: number;
  stop?: boolean;
  requestId?: GameId;
}

/** `remaining`, `daylight` and `secondsLeft` are -1 where the style or stage has no such thing. */
export interface WaveStatus {
  stage: Stage;
  index: number;
  budget: number;
  sent: number;
  overtime: boolean;
  remaining: number;
  strength: number;
  daylight: number;
  secondsLeft: number;
}

export type WaveEvent = { type: "stage_changed"; stage: Stage; index: number } | { type: "finished" };

export interface WaveTick extends WaveStatus {
  taken: number;
  events: WaveEvent[];
}

export interface WaveSchedule extends WaveStatus {
  id: string;
  stageSeconds: number;
  players: number;
  alive: number;
  owed: number;
  idleSeconds: number;
  rules: WaveRules;
}

/** `cursor` is the last page's `next`. */
export type MatchPage = { cursor?: string; limit?: number };
