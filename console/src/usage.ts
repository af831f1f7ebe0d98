import type { Purpose, Status } from "world-npc-client";
import { fill, h, stretch } from "./dom.js";
import { reasonInWords } from "./reasons.js";

const PURPOSES: Record<Purpose, { label: string; colour: string }> = {
  plan: { label: "Day plans", colour: "work" },
  replan: { label: "Revised plans", colour: "sleep" },
  dialogue: { label: "Talk with residents", colour: "social" },
  encounter: { label: "Talk between NPCs", colour: "eat" },
  summary: { label: "Memory summaries", colour: "leisure" },
};

function fact(label: Node | string, count: number): HTMLElement {
  return h("li", {}, h("span", {}, label), h("b", {}, count.toLocaleString("en")));
}

function health({ plannerConfigured, model }: Status): HTMLElement {
  const card = (headline: string, detail: string) => h("p", { class: "card" }, h("strong", {}, headline), detail);
  if (!plannerConfigured) {
    return card(
      "No model is set up",
      `The town runs on routines and stock lines. To add one, set ${model.missingSettings.join(", ")}.`,
    );
  }
  const lastError = model.lastError ? `The last error was: ${model.lastError}` : "No call has failed.";
  return card(model.paused ? "Calls to the model are paused" : "A model is set up", lastError);
}

/** Tokens against the budget, and how the model is doing. */
export function showUsage(section: HTMLElement, status: Status): void {
  const { tokensToday, dailyTokenBudget, tokensByPurpose } = status.model;
  const spending = Object.entries(PURPOSES).map(([purpose, look]) => ({
    ...look,
    tokens: tokensByPurpose[purpose as Purpose],
  }));
  const whole = Math.max(dailyTokenBudget, tokensToday, 1);
  const cap = dailyTokenBudget > 0 ? ` of ${dailyTokenBudget.toLocaleString("en")}` : " with no cap";
  const stretches = spending.map(({ colour, tokens, label }) => stretch(colour, tokens / whole, label));
  const keys = spending.map(({ colour, tokens, label }) =>
    fact(h("span", { class: "key", "data-kind": colour }, label), tokens),
  );
  const fallbacks = status.fallbacks.map(({ purpose, reason, count }) =>
    fact(`${PURPOSES[purpose].label}: ${reasonInWords(reason)}`, count),
  );
  fill(
    section,
    health(status),
    !status.storage.ok && h("p", { class: "problem" }, `The state file cannot be written: ${status.storage.lastError}`),
    h("h3", {}, "Tokens today"),
    h("p", { class: "figure" }, h("strong", {}, tokensToday.toLocaleString("en")), cap),
    h("div", { class: "bar budget", "aria-hidden": "true" }, ...stretches),
    h("ul", { class: "facts" }, ...keys),
    h("p", { class: "note" }, "The budget starts afresh at midnight UTC, in real time."),
    h("h3", {}, "Work"),
    h(
      "ul",
      { class: "facts" },
      fact("Days planned by the model", status.plans.model),
      fact("Of those, reused from an earlier day", status.reusedPlans),
      fact("Days from the routine", status.plans.fallback),
      fact("Plans waiting", status.pendingPlans),
      fact("Calls", status.model.calls),
      fact("Failed calls", status.model.failures),
    ),
    fallbacks.length > 0 && h("h3", {}, "Fallbacks"),
    h("ul", { class: "facts" }, ...fallbacks),
  );
}
