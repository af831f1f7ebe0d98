import type { Stamped } from "./events.js";
import type { Instant } from "./town.js";

/** One step of a dialog tree, sent to its owner only. */
export interface NpcDialog extends Stamped<"npc_dialog"> {
  npcId: string;
  targetUserId: string;
  speaker: string;
  title: string;
  node: string;
  /** Null once it is closed. */
  line: string | null;
  choices: { choice: number; text: string }[];
  ends: boolean;
  entered: number;
  /** Why the conversation is over, if it is. */
  closed: "end" | "quit" | "left" | "interrupted" | "reload" | "idle" | null;
  requestId: string | null;
}

/** What a dialog's `raise` sends, to backends only. */
export interface NpcDialogEvent extends Stamped<"npc_dialog_event"> {
  npcId: string;
  name: string;
  userId: string;
  node: string;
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

/** Work, a delivery, a repair or a shared meal that is under way. */
export interface Task {
  mapId: string;
  kind: "work" | "delivery" | "repair" | "shared_meal";
  taskId: string;
  /** The one that pays. */
  market: string | null;
  /** Null until the work itself has begun. */
  endsAt: Instant | null;
  escrow: { credits: number; goods: Goods };
  /** What a repair has claimed. */
  target?: { placementId: string; zone: string | null; x: number; y: number; radius: number };
  /** A shared meal's guest. */
  npcId?: string;
}

export interface Account {
  credits: number;
  satiety: number;
  /** How many goods the bag holds. */
  capacity: number;
  goods: Goods;
  task?: Task;
  /** By map. */
  record?: Record<string, { completed: Goods; sharedMeals: Goods; milestones: string[] }>;
}

/** Amounts to add, which may be negative. All or nothing. */
export interface AccountChange {
  credits?: number;
  goods?: Goods;
  requestId?: string;
}
