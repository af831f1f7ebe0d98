import { WorldNpcError, type Api, type PlanReply, type TownPicture } from "world-npc-client";
import { initialOf, kindOf, type Atlas } from "./atlas.js";
import { showDay } from "./day.js";
import { byId, fill, h, setText, tabs } from "./dom.js";
import type { MindView } from "./mind.js";

/** The panel for one NPC: who it is, what it is doing, and its day. */
export class Person {
  npcId: string | undefined;
  private plan: PlanReply | undefined;
  private shown = "";

  constructor(
    private readonly api: Api,
    private readonly atlas: () => Atlas,
    private readonly town: TownPicture,
    readonly mind: MindView,
  ) {
    tabs(["day", "talk", "mind"], () => void this.mind.load());
  }

  open(npcId: string | undefined): void {
    this.npcId = npcId;
    this.plan = undefined;
    this.shown = "";
    byId("person").hidden = npcId === undefined;
    byId("overview").hidden = npcId !== undefined;
    fill(byId("day"));
    this.mind.open(npcId);
    this.refresh();
    byId("person-name").focus();
    void this.loadPlan();
  }

  async loadPlan(): Promise<void> {
    const npc = this.town.npc(this.npcId ?? "");
    if (!npc) return;
    try {
      const plan = await this.api.plan(npc.npcId);
      if (npc.npcId !== this.npcId) return;
      this.plan = plan;
      this.refresh();
    } catch (error) {
      if (npc.npcId !== this.npcId || this.plan) return;
      fill(byId("day"), h("p", { class: "problem" }, `No plan to show: ${WorldNpcError.from(error).message}.`));
    }
  }

  refresh(): void {
    const npc = this.town.npc(this.npcId ?? "");
    setText(byId("person-doing"), npc ? this.atlas().doing(npc) : "Away from town");
    if (!npc) return;
    setText(byId("person-name"), npc.name);
    setText(byId("person-role"), npc.role);
    setText(byId("person-badge"), initialOf(npc.name));
    byId("person-badge").dataset.kind = kindOf(npc);
    const minute = Math.floor(this.town.clock.calendar().minute);
    const wanted = JSON.stringify([this.plan, minute]);
    if (this.plan && wanted !== this.shown) showDay(byId("day"), this.plan, minute);
    this.shown = wanted;
  }
}
