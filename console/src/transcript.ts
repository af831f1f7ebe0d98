import type { MemoryExport, Turn } from "world-npc-client";
import { byId, fill, h, setText } from "./dom.js";

const MAX_ENTRIES = 200;
const MAX_BROKEN_REPLIES = 20;
const BROKEN_OFF = "The reply broke off here.";

interface Entry {
  element: HTMLElement;
  /** When the service came to know all of it. Infinity for a message that is waiting, or has failed. */
  settledAt: number;
  failedMessage?: string;
}

const line = (style: string, text: string) => h("p", { class: style }, text);
const mine = (text: string, isPrivate: boolean) => line(`said mine${isPrivate ? " private" : ""}`, text);
/** The service remembers a reply that broke off as it does any other, so this tab keeps the list. */
const brokenReplies = () => JSON.parse(sessionStorage.getItem("brokenReplies") ?? "[]") as string[];

function remembered({ role, text, private: isPrivate }: Turn): Entry {
  const element = h("div", {}, role === "user" ? mine(text, isPrivate) : line("said", text));
  if (role === "assistant" && brokenReplies().includes(text)) {
    element.firstElementChild?.classList.add("broken");
    element.append(line("note problem", BROKEN_OFF));
  }
  return { element, settledAt: 0 };
}

/** A message of the visitor's, and what becomes of it. */
export class Exchange implements Entry {
  settledAt = Infinity;
  failedMessage: string | undefined;
  readonly element: HTMLElement;
  private readonly sent: HTMLElement;
  private readonly answer = line("said waiting", "…");
  private soFar = "";

  constructor(
    private readonly message: string,
    isPrivate: boolean,
  ) {
    this.sent = mine(message, isPrivate);
    this.element = h("div", {}, this.sent, this.answer);
  }

  /** Gives the reply so far. */
  stream(delta: string): string {
    return (this.answer.textContent = this.soFar += delta);
  }

  finish(text: string, isWhole: boolean, notes: string[]): void {
    Object.assign(this.answer, { className: isWhole ? "said" : "said broken", textContent: text });
    if (!isWhole) {
      this.element.append(line("note problem", BROKEN_OFF));
      sessionStorage.setItem("brokenReplies", JSON.stringify([...brokenReplies(), text].slice(-MAX_BROKEN_REPLIES)));
    }
    this.element.append(...notes.map((note) => line("note", note)));
    this.settledAt = performance.now();
  }

  fail(why: string): void {
    this.failedMessage = this.message;
    this.sent.classList.add("failed");
    this.answer.className = "said broken";
    if (this.soFar === "") this.answer.remove();
    this.element.append(line("note problem", this.soFar === "" ? why : `${BROKEN_OFF} ${why}`));
  }
}

/** What has passed between the visitor and each NPC, of which one NPC's is shown. */
export class Transcript {
  private readonly element = byId("transcript");
  private readonly hint = line("note", "");
  private readonly entries = new Map<string, Entry[]>();
  private npcId = "";

  constructor() {
    // Also when the tab is first shown, the choices grow, or a phone's keyboard comes up.
    new ResizeObserver(() => this.scrollDown()).observe(this.element);
  }

  show(npcId: string): void {
    this.npcId = npcId;
    fill(this.element, this.hint, ...(this.entries.get(npcId) ?? []).map(({ element }) => element));
    this.scrollDown();
  }

  setName(name: string): void {
    setText(
      this.hint,
      `You walk up to ${name} as a resident. Say something, or choose Interact to do what a player's key would.`,
    );
  }

  addLine(npcId: string, style: string, text: string): void {
    this.add(npcId, { element: h("div", {}, line(style, text)), settledAt: performance.now() });
  }

  add(npcId: string, entry: Entry): void {
    const entries = this.entries.get(npcId) ?? [];
    this.entries.set(npcId, entries);
    if (entries.push(entry) > MAX_ENTRIES) entries.shift()?.element.remove();
    if (npcId !== this.npcId) return;
    this.element.append(entry.element);
    this.scrollDown();
  }

  /** Puts what the service remembered at `askedAt` in place of all that was settled by then: for one NPC, or for all. */
  rebuild({ sessions }: MemoryExport, askedAt: number, onlyNpcId?: string): void {
    const turnsOf = new Map(sessions.map(({ npcId, turns }) => [npcId, turns]));
    for (const npcId of onlyNpcId === undefined ? new Set([...this.entries.keys(), ...turnsOf.keys()]) : [onlyNpcId]) {
      const turns = turnsOf.get(npcId) ?? [];
      const lastHeard = turns.filter(({ role }) => role === "user").pop()?.text;
      const newer = (this.entries.get(npcId) ?? []).filter(
        ({ settledAt, failedMessage }) => settledAt > askedAt && !(failedMessage && failedMessage === lastHeard),
      );
      this.entries.set(npcId, [...turns.map(remembered), ...newer].slice(-MAX_ENTRIES));
    }
    this.show(this.npcId);
  }

  scrollDown(): void {
    this.element.scrollTop = this.element.scrollHeight;
  }
}
