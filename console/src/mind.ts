import { WorldNpcError, type Act, type Api, type Mind, type WorldClock } from "world-npc-client";
import type { Names } from "./atlas.js";
import { instantInWords } from "./dates.js";
import { button, byId, h, KeyedChildren, refill, setText } from "./dom.js";
import { happeningInWords, type Happenings } from "./happenings.js";
import type { Overlay } from "./overlay.js";
import { attendanceInWords, learningInWords } from "./reasons.js";
import { signed, Ties } from "./ties.js";
import { VISITOR } from "./visitor.js";

export function actInWords({ name, locationId = "", ...rest }: Act, names: Names): string {
  if (name === "follow") return "Follows you";
  if (name === "stop") return "Stops going with you";
  if (name === "lead") return `Leads you to ${names.place(locationId)}`;
  if (name === "meet") return `Promises to meet you at ${names.place(locationId)}`;
  return [`Does ${name}`, ...Object.entries(rest).map(([key, choice]) => `${key}: ${choice}`)].join(" · ");
}

/** Where a click in the Mind tab leads. */
export interface MindLinks {
  npc(npcId: string): void;
  happening(happeningId: string): void;
}

/** The Mind tab: whom an NPC likes, what it knows, where it is expected, and its last prompt for the visitor. */
export class MindView {
  private readonly element = byId("mind");
  private readonly body = byId("mind-body");
  private readonly knows = new KeyedChildren(byId("knows"));
  private readonly ties: Ties;
  private npcId: string | undefined;

  constructor(
    private readonly api: Api,
    private readonly names: Names,
    private readonly clock: WorldClock,
    private readonly happenings: Happenings,
    private readonly on: MindLinks,
  ) {
    this.ties = new Ties(names, (npcId) => on.npc(npcId));
  }

  get overlay(): Overlay | undefined {
    return this.element.hidden || this.body.hidden ? undefined : this.ties.overlay;
  }

  open(npcId: string | undefined): void {
    this.npcId = npcId;
    this.body.hidden = true;
    setText(byId("mind-problem"), "");
    void this.load();
  }

  async load(): Promise<void> {
    const { npcId } = this;
    if (npcId === undefined || this.element.hidden) return;
    try {
      // Production shows no prompt. Only the list of happenings has what a gathering is, and whom a text is about.
      const prompt = this.api.lastPrompt(npcId).catch(() => undefined);
      const [mind, last] = await Promise.all([this.api.mind(npcId, VISITOR), prompt, this.happenings.list.poll()]);
      if (npcId !== this.npcId) return;
      this.ties.show(npcId, mind.relations);
      this.showKnows(mind);
      this.showEngagements(mind);
      setText(byId("mind-liking"), `Liking for you: ${signed(mind.liking ?? 0)}`);
      setText(byId("prompt"), last?.messages.map(({ role, text }) => `${role}: ${text}`).join("\n\n") ?? "");
      byId("mind-prompt").hidden = !last;
      setText(byId("mind-problem"), "");
      this.body.hidden = false;
    } catch (error) {
      if (npcId !== this.npcId || !this.body.hidden) return;
      setText(byId("mind-problem"), `Nothing to show: ${WorldNpcError.from(error).message}.`);
    }
  }

  private showKnows({ knows }: Mind): void {
    this.knows.show(
      [...knows].sort((a, b) => b.at - a.at),
      ({ happeningId }) => happeningId,
      ({ happeningId }) =>
        h(
          "li",
          {},
          button(() => this.on.happening(happeningId), h("span"), h("small")),
        ),
      (element, known) => {
        const about = this.happenings.find(known.happeningId)?.about ?? null;
        const how = `${learningInWords(known, this.names)} · ${instantInWords(known.at, this.clock)}`;
        setText(element.querySelector("span"), happeningInWords({ text: known.text, about }));
        setText(element.querySelector("small"), how);
      },
    );
  }

  private showEngagements({ gatherings, promises }: Mind): void {
    const gathered = gatherings.map(({ id, reason }) => {
      const gathering = this.happenings.gathering(id);
      const where = gathering ? `${this.names.place(gathering.locationId)} · ` : "";
      return h("li", {}, gathering?.text ?? id, h("small", {}, where + attendanceInWords(reason)));
    });
    const promised = promises.map(({ userId, locationId }) =>
      h("li", {}, `To meet ${userId === VISITOR ? "you" : userId} at ${this.names.place(locationId)}`),
    );
    refill(byId("gatherings"), gathered);
    refill(byId("promises"), promised);
  }
}
