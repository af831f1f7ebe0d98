import type { Absence, Knower, PlanReply } from "world-npc-client";
import type { Names } from "./atlas.js";

const REASONS: Record<string, string> = {
  routine: "the world file says to keep to the routine",
  no_model: "no model is set up",
  pending: "the model has not answered yet",
  day_over: "too little of the day was left to plan",
  unreachable: "the model's server could not be reached",
  server_error: "the model's server reported an error",
  timeout: "the model took too long",
  rate_limited: "the model's server asked for fewer calls",
  no_quota: "the model's account has no quota left",
  unauthorized: "the model's server refused the API key",
  bad_endpoint: "the model's URL or name seems to be wrong",
  paused: "calls to the model are paused after repeated failures",
  bad_request: "the model's server rejected the request",
  too_long: "the prompt does not fit the model's context",
  refused: "the model declined to answer",
  bad_reply: "the model's answer could not be used",
  budget: "today's token budget is spent",
  resident_budget: "this resident's tokens for today are spent",
  storage_failed: "the state file could not be written",
  overloaded: "too many calls were waiting for the model",
  moderated: "moderation flagged it, or could not judge it",
  act_refused: "the model twice chose an act that could not be done",
  cancelled: "the call was cancelled",
};

/** Why a fallback stood in for the model, as a clause. */
export function reasonInWords(reason: string): string {
  return REASONS[reason] ?? `the service gave the reason "${reason}"`;
}

const ABSENCES: Record<NonNullable<Absence>, string> = {
  not_heard: "has not heard of it",
  heard_late: "heard too late",
  not_invited: "is not invited",
  dislikes_host: "dislikes the host",
  unwilling: "does not care to go",
  away: "is away from town",
  cannot_reach: "cannot get there",
  closed: "the place is closed",
  fixed: "has a fixed duty",
  working: "has to work",
  asleep: "is asleep then",
  other_gathering: "is at another gathering",
  errand: "is on an errand",
};

export function attendanceInWords(absence: Absence): string {
  return absence === null ? "Attends" : `Absent: ${ABSENCES[absence]}`;
}

export function learningInWords({ source, fromNpcId }: Pick<Knower, "source" | "fromNpcId">, names: Names): string {
  if (source === "saw") return "Saw it";
  return `Told by ${fromNpcId === null ? "someone" : names.npc(fromNpcId)}`;
}

export function originOf(plan: PlanReply): [headline: string, detail: string] {
  if (plan.reused)
    return ["A reused plan", "The model wrote it for an earlier day. The token budget allows no new one yet."];
  if (plan.planSource === "model")
    return ["Planned by the model", "Talk and notices can still change what is to come."];
  if (plan.planSource === "program") return ["Run by a program", "Its script decides what happens next."];
  const reason = plan.fallbackReason ? `, because ${reasonInWords(plan.fallbackReason)}` : "";
  return ["The usual routine", `This day comes from the world file${reason}.`];
}
