import type { ErrorCode } from "../error.js";
import type { Account } from "./authored.js";
import type { TownEvent } from "./events.js";
import type { AbsentNpc, ActivityKind, ClockFields, Instant, NpcView, Plan, Position, Source } from "./town.js";

/** ISO 8601 (without an offset: the world's zone), or Unix milliseconds. */
export type Moment = string | number;
export type Purpose = "plan" | "replan" | "dialogue" | "encounter" | "summary";

export interface ClockReply extends ClockFields {
  now: Instant;
}

export interface Status extends ClockReply {
  worldId: string;
  env: "development" | "production";
  lagMs: number;
  plannerConfigured: boolean;
  dialogueConfigured: boolean;
  socialEnabled: boolean;
  pendingPlans: number;
  pendingConversations: number;
  npcCount: number;
  residentCount: number;
  plans: { model: number; fallback: number };
  model: {
    calls: number;
    failures: number;
    tokensToday: number;
    lastError: string | null;
    inFlight: number;
    queued: number;
    paused: boolean;
    downgrades: string[];
    missingSettings: string[];
    /** 0 means no cap. */
    dailyTokenBudget: number;
    backgroundTokensLeft: number | null;
    tokensByPurpose: Record<Purpose, number>;
  };
  fallbacks: { purpose: Purpose; reason: string; count: number }[];
  storage: { ok: boolean; persistent: boolean; lastError: string | null; turns: number; turnLimit: number };
  encounters: { npcIds: string[]; locationId: string; mapId: string; at: Instant; source: Source }[];
  /** The first 100. */
  npcs: NpcView[];
}

export interface NpcPage {
  npcs: (NpcView | AbsentNpc)[];
  total: number;
  next: number | null;
}

export interface PlanReply extends Plan {
  fallbackReason: string | null;
}

export interface EventPage {
  events: TownEvent[];
  next: number;
}

export interface Presence extends Position {
  name?: string;
  /** A tag such as "es" or "zh-TW", in which the resident is answered. */
  language?: string;
  /** What other residents see as `targetUserId`. Without one they see null. */
  publicId?: string;
}

/** A null `mapId` takes the resident off the map. */
export type PresenceEntry = { userId: string } & (Presence | { mapId: null });

export interface PresenceResult {
  userId: string | null;
  ok: boolean;
  error?: { code: ErrorCode; message: string };
}

export interface Press {
  /** A backend must say whom it acts for. */
  userId?: string;
  /** A repeated one gets the first answer, so a call can be retried safely. */
  requestId?: string;
  presence?: Presence;
  private?: boolean;
}

export interface Message extends Press {
  message: string;
  /** What the game knows of this resident. Only from a backend. It makes the reply private by default. */
  facts?: string;
}

export interface Turn {
  role: "user" | "assistant";
  text: string;
  at: Instant;
  private: boolean;
}

export interface MemoryExport {
  userId: string;
  account: Account;
  flags: Record<string, number>;
  familiarWith: string[];
  /** The kept events that are about them. */
  events: TownEvent[];
  sessions: { npcId: string; summary: string; privateSummary: string; turns: Turn[] }[];
}

export interface NewNotice {
  text: string;
  tags?: string[];
  until?: Moment;
  mapId?: string;
  closes?: string[];
  noticeId?: string;
  requestId?: string;
}

export interface Notice {
  noticeId: string;
  text: string;
  tags: string[];
  until: string | null;
  mapId: string | null;
  closes: string[];
}

export interface Errand {
  locationId: string;
  title: string;
  kind?: ActivityKind;
  /** Calendar minutes from arrival. Without it, the errand lasts until it is cancelled. */
  minutes?: number;
  requestId?: string;
}

export interface Problem {
  severity: "error" | "warning";
  code: string;
  file: string;
  line: number;
  column: number;
  message: string;
  hint: string;
}
