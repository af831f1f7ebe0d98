import type { ErrorCode } from "../error.js";
import type { NpcDialog, NpcDialogEvent } from "./authored.js";
import type { SceneEvent } from "./scenes.js";
import type { Action, ClockFields, Instant, NpcView, Plan, Source } from "./town.js";

export interface Stamped<Type extends string> {
  type: Type;
  seq: number;
  at: Instant;
  mapId: string;
}

type Passage = "transition" | "presence" | "reload";

export interface NpcSnapshot extends Stamped<"npc_snapshot">, ClockFields {
  worldId: string;
  npcs: NpcView[];
}

export interface NpcPlanChanged extends Stamped<"npc_plan_changed">, Plan {}

export interface NpcActionStarted extends Stamped<"npc_action_started"> {
  npcId: string;
  version: number;
  action: Action;
}

export interface NpcActionCompleted extends Stamped<"npc_action_completed"> {
  npcId: string;
  version: number;
  outcome: "done" | "interrupted";
  x: number;
  y: number;
}

export interface NpcLeft extends Stamped<"npc_left"> {
  npcId: string;
  reason: Passage;
}

export interface NpcEntered extends Stamped<"npc_entered"> {
  npcId: string;
  reason: Passage;
  npc: NpcView;
}

export interface NpcSpoke extends Stamped<"npc_spoke"> {
  npcId: string;
  targetUserId: string | null;
  text: string;
  /** One of the world's `emotions`. */
  emotion: string | null;
  /** A few words of stage direction. */
  gesture: string | null;
  source: Source;
  fallbackReason: string | null;
  requestId: string | null;
  private: boolean;
  /** The model's stream broke after some of it was shown. */
  incomplete?: boolean;
}

export interface NpcConversation extends Stamped<"npc_conversation"> {
  npcIds: string[];
  locationId: string;
  source: Source;
  lines: { npcId: string; text: string; delayMs: number }[];
}

/** Provisional text. The `npc_spoke` that follows replaces it. */
export interface NpcSpeaking {
  type: "npc_speaking";
  npcId: string;
  delta: string;
  requestId: string | null;
}

export interface NpcInteractionError {
  type: "npc_interaction_error";
  code: ErrorCode;
  message: string;
  requestId: string | null;
}

/** What happens on a map. A newer service may send other types too: ignore them. */
export type TownEvent =
  | NpcSnapshot
  | NpcPlanChanged
  | NpcActionStarted
  | NpcActionCompleted
  | NpcLeft
  | NpcEntered
  | NpcSpoke
  | NpcConversation
  | NpcDialog
  | NpcDialogEvent
  | SceneEvent;

export type GatewayMessage =
  | TownEvent
  | NpcSpeaking
  | NpcInteractionError
  | { type: "login_ok"; userId: string; worldId: string; at: Instant }
  | { type: "pong"; at: Instant; requestId: string | null };

export type ByType<Message extends { type: string }> = { [M in Message as M["type"]]: M };
