import type { Api, NpcSpoke, TownPicture } from "world-npc-client";
import type { Names } from "./atlas.js";
import { Chat } from "./chat.js";
import { Dialog } from "./dialog.js";
import type { MapView } from "./map.js";
import { Transcript } from "./transcript.js";
import { Visitor } from "./visitor.js";

/** The Talk tab: a visit to one NPC, with chat, presses and its dialog tree. */
export class Talk {
  private readonly transcript = new Transcript();
  private readonly visitor: Visitor;
  private readonly chat: Chat;
  private readonly dialog: Dialog;

  constructor(
    api: Api,
    private readonly town: TownPicture,
    map: MapView,
    reach: () => number,
    names: Names,
  ) {
    this.visitor = new Visitor(api, town, map, reach);
    this.chat = new Chat(api, this.visitor, this.transcript, map.speech, names);
    this.dialog = new Dialog(api, this.visitor, this.transcript);
    void this.chat.recall();
  }

  /** Leaves the last NPC, if there was one. */
  open(npcId = ""): void {
    this.visitor.leave();
    this.chat.npcId = npcId;
    this.dialog.open(npcId);
    this.transcript.show(npcId);
    this.refresh();
  }

  /** Returns whether the key was the dialog's. */
  takeKey(event: KeyboardEvent): boolean {
    return this.dialog.takeKey(event);
  }

  takeReply(reply: NpcSpoke): void {
    this.chat.takeReply(reply);
  }

  /** The service may have been started again, with other memories. */
  startAfresh(): void {
    void this.chat.recall();
  }

  refresh(): void {
    this.transcript.setName(this.town.npc(this.chat.npcId)?.name ?? "them");
  }

  /** No event tells of an account, or of a dialog's end. */
  async poll(): Promise<void> {
    await Promise.all([this.visitor.refreshPurse(), this.dialog.checkIfEnded()]);
  }
}
