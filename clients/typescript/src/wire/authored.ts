import type { Stamped } from "./events.js";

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
  closed: "end" | "quit" | "left" | "interrupted" | "reload" | null;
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

export interface Account {
  credits: number;
  satiety: number;
  /** How many goods the bag holds. */
  capacity: number;
  goods: Goods;
}

/** Amounts to add, which may be negative. All or nothing. */
export interface AccountChange {
  credits?: number;
  goods?: Goods;
  requestId?: string;
}
