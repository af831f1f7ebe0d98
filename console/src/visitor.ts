import { WorldNpcError, type Api, type Press, type TownPicture } from "world-npc-client";
import { byId, setText } from "./dom.js";
import type { MapView } from "./map.js";

/** The resident that the console walks in as. */
export const VISITOR = "console-visitor";
/** A call that has not been refused by now was taken. It is a little over the usual cooldown between messages. */
const REFUSAL_MS = 1100;
const MAX_TRIES = 4;
const LONGEST_COOLDOWN_MS = 5000;

const sleep = (ms: number) => new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), ms));

/** That resident's name, privacy, whereabouts and purse. */
export class Visitor {
  private readonly name = byId<HTMLInputElement>("visitor-name");
  private readonly privacy = byId<HTMLInputElement>("private");
  /** Calls that move the visitor go out in order, so that a goodbye cannot overtake the next hello. */
  private turn: Promise<unknown> = Promise.resolve();
  private purseAsks = 0;

  constructor(
    private readonly api: Api,
    private readonly town: TownPicture,
    private readonly map: MapView,
    private readonly reach: () => number,
  ) {
    this.name.value = sessionStorage.getItem("name") ?? this.name.value;
    this.name.addEventListener("input", () => sessionStorage.setItem("name", this.name.value));
    // A tab keeps its own setting. A new one, as a printed link opens, begins with the last that was chosen.
    this.privacy.checked = (sessionStorage.getItem("private") ?? localStorage.getItem("private")) === "true";
    sessionStorage.setItem("private", String(this.privacy.checked));
    this.privacy.addEventListener("change", () => {
      for (const storage of [sessionStorage, localStorage]) storage.setItem("private", String(this.privacy.checked));
    });
    addEventListener("pagehide", () => this.map.visitor && void api.leave(VISITOR));
  }

  get isPrivate(): boolean {
    return this.privacy.checked;
  }

  /** Walks up to the NPC and makes a call, with the name and privacy that are set now. */
  approach<Reply>(npcId: string, call: (press: Press) => Promise<Reply>): Promise<Reply> {
    const [name, isPrivate] = [this.name.value.trim() || undefined, this.isPrivate || undefined];
    return this.inTurn(async () => {
      const [npc, pose] = [this.town.npc(npcId), this.town.pose(npcId)];
      if (!npc || !pose) throw new WorldNpcError("not_found", "they are away from town");
      this.map.visitor = { mapId: npc.mapId, x: pose.x - Math.min(40, this.reach() / 2), y: pose.y };
      return call({ userId: VISITOR, presence: { ...this.map.visitor, name }, private: isPrivate });
    });
  }

  leave(): void {
    const leave = async () => {
      if (!this.map.visitor) return;
      this.map.visitor = undefined;
      await this.api.leave(VISITOR);
    };
    // If it fails, the presence lapses by itself.
    this.inTurn(leave).catch(() => undefined);
  }

  /** A call holds up the next only until it is taken, not until its reply. It waits out a short cooldown. */
  private inTurn<Reply>(send: () => Promise<Reply>): Promise<Reply> {
    const taken = this.turn.then(async () => {
      for (let tries = 1; ; tries++) {
        const reply = send();
        const refusal = reply.then(
          () => undefined,
          (error) => WorldNpcError.from(error),
        );
        const { code, retryAfterMs = Infinity } = (await Promise.race([refusal, sleep(REFUSAL_MS)])) ?? {};
        if (code !== "throttled" || retryAfterMs > LONGEST_COOLDOWN_MS || tries === MAX_TRIES) return { reply };
        await sleep(retryAfterMs);
      }
    });
    this.turn = taken;
    return taken.then(({ reply }) => reply);
  }

  /** Once a dialog has brought it out. */
  async refreshPurse(): Promise<void> {
    if (this.purseAsks > 0) await this.showPurse();
  }

  /** Shows nothing rather than a sum that could not be checked. */
  async showPurse(): Promise<void> {
    const ask = ++this.purseAsks;
    const account = await this.api.account(VISITOR).catch(() => undefined);
    if (ask !== this.purseAsks) return;
    const held = Object.entries(account?.goods ?? {}).flatMap(([good, count]) =>
      count > 0 ? `${count} × ${good}` : [],
    );
    setText(byId("purse"), account ? [`You have ${account.credits} credits`, ...held].join(" · ") : "");
  }
}
