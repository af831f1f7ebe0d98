import type { Activity, PlanReply } from "world-npc-client";
import { fill, h, stretch } from "./dom.js";
import { originOf } from "./reasons.js";

const MINUTES_PER_DAY = 1440;

function minuteOf(time: string): number {
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
}

function dayBar(activities: Activity[], minute: number): HTMLElement {
  const needle = h("span", { class: "needle" });
  needle.style.left = `${(100 * minute) / MINUTES_PER_DAY}%`;
  const stretches = activities.map(({ kind, start, end, title }) =>
    stretch(kind, (minuteOf(end) - minuteOf(start)) / MINUTES_PER_DAY, `${start}–${end} ${title}`),
  );
  const hours = ["0", "6", "12", "18", "24"].map((hour) => h("span", {}, hour));
  return h(
    "div",
    { "aria-hidden": "true" },
    h("div", { class: "bar" }, ...stretches, needle),
    h("div", { class: "hours" }, ...hours),
  );
}

function step({ kind, start, end, title, locationName }: Activity, minute: number): HTMLElement {
  const when: Record<string, string> =
    minuteOf(end) <= minute ? { class: "past" } : minuteOf(start) <= minute ? { "aria-current": "time" } : {};
  const dot = h("span", { class: "key", "data-kind": kind, title: kind });
  return h("li", when, h("time", {}, start), dot, h("span", {}, title), h("small", {}, locationName));
}

/** One NPC's goal, where its plan came from, and the plan as a timeline. */
export function showDay(section: HTMLElement, plan: PlanReply, minute: number): void {
  const [headline, detail] = originOf(plan);
  const hasDay = plan.planSource !== "program";
  fill(
    section,
    plan.dailyGoal && h("h3", {}, "Today's goal"),
    h("p", { class: "goal" }, plan.dailyGoal),
    h("p", { class: "card" }, h("strong", {}, headline), detail),
    hasDay && h("h3", {}, "The day"),
    hasDay && dayBar(plan.activities, minute),
    hasDay && h("ol", { class: "timeline" }, ...plan.activities.map((activity) => step(activity, minute))),
  );
}
