import type { Stamped } from "./events.js";
import type { Point } from "./town.js";

/** One step of a dialog tree, sent to its owner only. */
export interface NpcDialog extends Stamped<"npc_dialog"> {
  npcId: string;
  entered: number;
}

export interface Choice {
  /** 1 to 9 among the choices shown; 0 passes an end node; -1 quits. */
  choice: number;
  /** That of the `npc_dialog` being answered. */
  entered: number;
  userId?: string;
  requestId?: string;
}

export type Goods = Record<string, number>;

export interface Account {
  credits: number;
  satiety: number;
  goods: Goods;
}

export interface Commerce {
  action: string;
  market?: string;
  good?: string;
  task?: string;
  requestId?: string;
}

export interface Economy {
  accounts: Record<string, Account>;
  markets: Record<string, { credits: number; open: boolean; goods: Goods }>;
}

export interface Drive {
  from: Point;
  to: Point;
  velocity: Point;
  radius?: number;
  height?: number;
}

export interface DriveReply {
  hits: { placementId: string; zone: string; mode: string; pieces: unknown[] }[];
  velocity: Point;
}
