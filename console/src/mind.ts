import { WorldNpcError, type Act, type Api, type Mind } from "world-npc-client";
import { byId, fill, h } from "./dom.js";
import { VISITOR } from "./visitor.js";

export interface Names {
  npc(npcId: string): string;
  place(locationId: string): string;
}

const signed = (liking: number) => (liking > 0 ? `+${liking}` : String(liking));

export function actInWords({ name, locationId = "", ...rest }: Act, names: Names): string {
  if (name === "follow") return "Follows you";
  if (name === "stop") return "Stops going with you";
  if (name === "lead") return `Leads you to ${names.place(locationId)}`;
  if (name === "meet") return `Promises to meet you at ${names.place(locationId)}`;
  return [`Does ${name}`, ...Object.entries(rest).map(([key, choice]) => `${key}: ${choice}`)].join(" · ");
}

function section(title: string, lines: string[], ifNone: string): HTMLElement[] {
  const list = h("ul", { class: "town-text" }, ...lines.map((line) => h("li", {}, line)));
  return [h("h3", {}, title), lines.length > 0 ? list : h("p", { class: "note" }, ifNone)];
}

/** The Mind tab: whom an NPC likes, what it has promised, and the prompt of its last reply to the visitor. */
export class MindView {
  private readonly element = byId("mind");
  private npcId: string | undefined;
  private shown = "";

  constructor(
    private readonly api: Api,
    private readonly names: Names,
  ) {}

  open(npcId: string | undefined): void {
    this.npcId = npcId;
    this.shown = "";
    fill(this.element);
    void this.load();
  }

  async load(): Promise<void> {
    const { npcId } = this;
    if (npcId === undefined || this.element.hidden) return;
    try {
      // Production shows no prompt.
      const prompt = this.api.lastPrompt(npcId).catch(() => undefined);
      const [mind, messages] = [await this.api.mind(npcId, VISITOR), (await prompt)?.messages];
      const wanted = JSON.stringify([mind, messages]);
      if (npcId !== this.npcId || wanted === this.shown) return;
      this.shown = wanted;
      const turns = messages?.map(({ role, text }) => `${role}: ${text}`).join("\n\n");
      const ofPrompt = turns
        ? h("pre", { class: "town-text" }, turns)
        : h("p", { class: "note" }, "No model has answered you yet.");
      fill(
        this.element,
        ...this.sections(mind),
        ...(messages ? [h("h3", {}, "Prompt of the last reply"), ofPrompt] : []),
      );
    } catch (error) {
      if (npcId !== this.npcId || this.shown) return;
      fill(this.element, h("p", { class: "problem" }, `Nothing to show: ${WorldNpcError.from(error).message}.`));
    }
  }

  private sections({ liking = 0, relations, promises }: Mind): HTMLElement[] {
    const related = relations.map((to) =>
      [this.names.npc(to.npcId), to.kind, signed(to.liking)].filter(Boolean).join(" · "),
    );
    const promised = promises.map(
      ({ userId, locationId }) => `To meet ${userId === VISITOR ? "you" : userId} at ${this.names.place(locationId)}`,
    );
    return [
      h("p", {}, `Liking for you: ${signed(liking)}`),
      ...section("Relations", related, "The world file gives none."),
      ...section("Promises", promised, "None is open."),
    ];
  }
}
