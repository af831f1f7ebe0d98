import { WorldNpcError, type Api, type NpcDialog, type NpcSpoke, type Press, type TownPicture } from "world-npc-client";
import { button, byId, fill, h, setText } from "./dom.js";
import type { MapView } from "./map.js";
import { reasonInWords } from "./reasons.js";

/** The resident that the console walks in as. */
export const VISITOR = "console-visitor";
const QUIT = -1;
const PASS = 0;

/** A visit to one NPC: chat, presses and its dialog tree. */
export class Talk {
  private readonly message = byId<HTMLInputElement>("message");
  private readonly transcripts = new Map<string, HTMLElement[]>();
  private npcId: string | undefined;
  private dialog: NpcDialog | undefined;
  /** Calls go one after another, so that a goodbye cannot overtake the next hello. */
  private queue = Promise.resolve();

  constructor(
    private readonly api: Api,
    private readonly town: TownPicture,
    private readonly map: MapView,
    private readonly reach: () => number,
  ) {
    byId("composer").addEventListener("submit", (event) => {
      event.preventDefault();
      this.say(this.message.value.trim());
    });
    byId("press").addEventListener("click", () => this.press());
    addEventListener("pagehide", () => this.map.visitor && void this.api.leave(VISITOR));
  }

  /** Leaves the last NPC, if there was one. */
  open(npcId: string | undefined): void {
    this.enqueue(async () => {
      if (!this.map.visitor) return;
      this.map.visitor = undefined;
      await this.api.leave(VISITOR);
    });
    this.npcId = npcId;
    this.showDialog(undefined);
    const name = this.town.npc(npcId ?? "")?.name;
    const hint = h(
      "p",
      { class: "note" },
      `You walk up to ${name} as a resident. Say something, or choose Interact to do what a player's key would.`,
    );
    fill(byId("transcript"), hint, ...(this.transcripts.get(npcId ?? "") ?? []));
  }

  /** Returns whether the key answered a dialog. */
  takeKey(key: string): boolean {
    const { dialog } = this;
    if (!dialog || byId("talk").hidden) return false;
    if (key === "Escape") this.choose(dialog, QUIT);
    else if (/^[1-9]$/.test(key) && Number(key) <= dialog.choices.length) this.choose(dialog, Number(key));
    else if (key === "1" && dialog.choices.length === 0) this.choose(dialog, PASS);
    else return false;
    return true;
  }

  /** The service may end a dialog itself, as on a reload. */
  takeClosing(record: NpcDialog): void {
    const { dialog } = this;
    if (!record.closed || record.targetUserId !== VISITOR || !dialog || record.seq < dialog.seq) return;
    this.showDialog(undefined);
    this.add(dialog.npcId, "note", "The conversation was cut short.");
  }

  private say(message: string): void {
    if (message === "") return;
    this.message.value = "";
    this.enqueue(async (npcId) => {
      this.add(npcId, "said mine", message);
      const answer = this.add(npcId, "said waiting", "…");
      let soFar = "";
      try {
        const reply = await this.api.say(npcId, { ...this.approach(npcId), message }, (delta) => {
          answer.textContent = soFar += delta;
          this.map.speech.say(npcId, soFar);
          this.scrollDown();
        });
        Object.assign(answer, { className: "said", textContent: reply.text });
        this.explain(reply);
      } catch (error) {
        answer.hidden = true;
        this.message.value ||= message;
        throw error;
      }
    });
  }

  private press(): void {
    this.enqueue(async (npcId) => {
      const reply = await this.api.press(npcId, this.approach(npcId));
      if (reply?.type === "npc_dialog") return this.step(reply);
      if (reply) this.add(npcId, "said", reply.text);
      else this.add(npcId, "note", "No scripted line here. Try saying something.");
    });
  }

  /** The choices stay on the screen until the answer comes, but take no second pick. */
  private choose(dialog: NpcDialog, choice: number): void {
    if (dialog !== this.dialog) return;
    this.dialog = undefined;
    this.enqueue(async (npcId) => {
      const picked = dialog.choices[choice - 1];
      if (picked) this.add(npcId, "said mine", picked.text);
      try {
        await this.step(await this.api.choose(npcId, { userId: VISITOR, choice, entered: dialog.entered }));
      } finally {
        if (!this.dialog) this.showDialog(undefined);
      }
    });
  }

  private async step(dialog: NpcDialog): Promise<void> {
    if (dialog.closed) return;
    if (dialog.npcId === this.npcId) this.showDialog(dialog);
    this.add(dialog.npcId, "said", dialog.line ?? "");
    const { credits, goods } = await this.api.account(VISITOR);
    const held = Object.entries(goods).flatMap(([good, count]) => (count > 0 ? [`${count} × ${good}`] : []));
    setText(byId("purse"), [`You have ${credits} credits`, ...held].join(" · "));
    this.scrollDown();
  }

  private showDialog(dialog: NpcDialog | undefined): void {
    const hadFocus = byId("talk").contains(document.activeElement);
    this.dialog = dialog;
    const option = (key: string, text: string, choice: number) =>
      dialog && button(() => this.choose(dialog, choice), h("kbd", {}, key), text);
    const options = dialog?.choices.map(({ text }, index) => option(String(index + 1), text, index + 1)) ?? [];
    fill(
      byId("choices"),
      ...(options.length > 0 ? [...options, option("Esc", "Walk away", QUIT)] : [option("1", "Leave", PASS)]),
    );
    if (hadFocus) (byId("choices").querySelector("button") ?? byId("press")).focus();
  }

  private explain({ npcId, emotion, gesture, fallbackReason }: NpcSpoke): void {
    const manner = [emotion === "neutral" ? null : emotion, gesture].filter(Boolean).join(" · ");
    if (manner) this.add(npcId, "note", manner);
    if (fallbackReason) this.add(npcId, "note", `A stock line, because ${reasonInWords(fallbackReason)}.`);
    this.scrollDown();
  }

  private approach(npcId: string): Press {
    const [npc, pose] = [this.town.npc(npcId), this.town.pose(npcId)];
    if (!npc || !pose) throw new WorldNpcError("not_found", "they are away from town");
    this.map.visitor = { mapId: npc.mapId, x: pose.x - Math.min(40, this.reach() / 2), y: pose.y };
    const name = byId<HTMLInputElement>("visitor-name").value.trim() || undefined;
    const isPrivate = byId<HTMLInputElement>("private").checked || undefined;
    return { userId: VISITOR, presence: { ...this.map.visitor, name }, private: isPrivate };
  }

  private enqueue(work: (npcId: string) => Promise<void>): void {
    const npcId = this.npcId ?? "";
    this.queue = this.queue
      .then(() => work(npcId))
      .catch(
        (error) => void this.add(npcId, "note problem", `That did not work: ${WorldNpcError.from(error).message}.`),
      );
  }

  private add(npcId: string, style: string, text: string): HTMLElement {
    const line = h("p", { class: style }, text);
    this.transcripts.set(npcId, [...(this.transcripts.get(npcId) ?? []), line]);
    if (npcId === this.npcId) byId("transcript").append(line);
    this.scrollDown();
    return line;
  }

  private scrollDown(): void {
    byId("transcript").scrollTop = byId("transcript").scrollHeight;
  }
}
