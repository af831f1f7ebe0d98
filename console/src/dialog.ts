import { WorldNpcError, type Api, type NpcDialog } from "world-npc-client";
import { button, byId, fill, h } from "./dom.js";
import { RepeatGuard } from "./repeats.js";
import type { Transcript } from "./transcript.js";
import { VISITOR, type Visitor } from "./visitor.js";

const QUIT = -1;
const PASS = 0;
/** The service counts from 1. */
const NEVER_ENTERED = 0;

/** The visitor's presses, and the dialog tree that one may start. */
export class Dialog {
  private readonly guard = new RepeatGuard(byId("talk"));
  private npcId = "";
  private shown: NpcDialog | undefined;
  /** The press or pick that is under way. The choices stay on the screen meanwhile, but take no second pick. */
  private call: object | undefined;

  constructor(
    private readonly api: Api,
    private readonly visitor: Visitor,
    private readonly transcript: Transcript,
  ) {
    byId("press").addEventListener("click", () => {
      void this.step(async (npcId) => {
        const reply = await visitor.approach(npcId, (press) => api.press(npcId, press));
        if (reply?.type === "npc_dialog") return reply;
        if (reply) transcript.addLine(npcId, "said", reply.text);
        else transcript.addLine(npcId, "note", "No scripted line here. Try saying something.");
        return undefined;
      });
    });
  }

  open(npcId: string): void {
    this.npcId = npcId;
    this.call = undefined;
    this.show(undefined);
    this.guard.settle();
  }

  /** Returns whether the key was the dialog's. */
  takeKey(event: KeyboardEvent): boolean {
    const { shown } = this;
    if (!shown || byId("talk").hidden) return false;
    const number = /^[1-9]$/.test(event.key) ? Number(event.key) : Infinity;
    if (event.key === "Escape" && this.call) return false;
    if (event.key === "Escape") this.choose(shown, QUIT);
    else if (number > Math.max(1, shown.choices.length)) return false;
    else if (!this.guard.isRepeat(event)) this.choose(shown, shown.choices.length === 0 ? PASS : number);
    return true;
  }

  /**
   * Only a resident's own sockets are told when the service ends a dialog. So this sends a pick that is sure to be
   * refused, and reads the reason: a press would start the dialog again.
   */
  async checkIfEnded(): Promise<void> {
    const { shown } = this;
    if (!shown || this.call) return;
    const probe = this.api.choose(shown.npcId, { userId: VISITOR, choice: PASS, entered: NEVER_ENTERED });
    const refusal = await probe.then(
      () => undefined,
      (error) => WorldNpcError.from(error),
    );
    if (shown !== this.shown || this.call) return;
    if (refusal?.code !== "not_found" && !refusal?.message.includes("no conversation")) return;
    this.show(undefined);
    this.transcript.addLine(shown.npcId, "note", "The conversation was cut short.");
  }

  private choose(dialog: NpcDialog, choice: number): void {
    void this.step((npcId) => {
      const picked = dialog.choices[choice - 1];
      if (picked) this.transcript.addLine(npcId, "said mine", picked.text);
      return this.api.choose(npcId, { userId: VISITOR, choice, entered: dialog.entered });
    });
  }

  private async step(send: (npcId: string) => Promise<NpcDialog | undefined>): Promise<void> {
    if (this.call) return;
    const { npcId } = this;
    const call = (this.call = {});
    const next = await send(npcId).catch((error) => {
      this.transcript.addLine(npcId, "note problem", `That did not work: ${WorldNpcError.from(error).message}.`);
    });
    if (next?.line) this.transcript.addLine(npcId, "said", next.line);
    if (call !== this.call) return;
    this.call = undefined;
    this.show(next && !next.closed ? next : undefined);
    if (next) await this.visitor.showPurse();
  }

  private show(dialog: NpcDialog | undefined): void {
    if (dialog === this.shown) return;
    const hadFocus = byId("talk").contains(document.activeElement);
    this.shown = dialog;
    this.guard.settle();
    const option = (key: string, text: string, choice: number) =>
      dialog && button(() => this.choose(dialog, choice), h("kbd", {}, key), text);
    const options = dialog?.choices.map(({ text }, index) => option(String(index + 1), text, index + 1)) ?? [];
    fill(
      byId("choices"),
      ...(options.length > 0 ? [...options, option("Esc", "Walk away", QUIT)] : [option("1", "Leave", PASS)]),
    );
    if (hadFocus) (byId("choices").querySelector("button") ?? byId("press")).focus();
  }
}
