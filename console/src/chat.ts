import { WorldNpcError, type Api, type Message, type NpcSpoke } from "world-npc-client";
import type { Names } from "./atlas.js";
import { byId } from "./dom.js";
import { actInWords } from "./mind.js";
import { reasonInWords } from "./reasons.js";
import type { Speech } from "./speech.js";
import { Exchange, type Transcript } from "./transcript.js";
import { VISITOR, type Visitor } from "./visitor.js";

/** A browser opens six connections to a host, and the feed and the polls need theirs. */
const MAX_STREAMS = 3;
const UNSTREAMED_WAIT_MS = 120_000;
const REQUEST_PREFIX = "console-";

function notesOn({ emotion, gesture, act, fallbackReason }: NpcSpoke, names: Names): string[] {
  const manner = [emotion === "neutral" ? null : emotion, gesture].filter(Boolean).join(" · ");
  return [
    manner,
    act ? actInWords(act, names) : "",
    fallbackReason ? `A stock line, because ${reasonInWords(fallbackReason)}.` : "",
  ].filter(Boolean);
}

function failureInWords({ code, message }: WorldNpcError): string {
  const isLost = code === "network" || code === "timeout";
  return isLost ? "The service stopped answering, so this may not have been heard." : `Not sent: ${message}.`;
}

/** The visitor's messages. None waits for another's reply. */
export class Chat {
  private readonly input = byId<HTMLInputElement>("message");
  private readonly tabId = `${REQUEST_PREFIX}${Math.random().toString(36).slice(2)}-`;
  private readonly awaited = new Map<string, (reply: NpcSpoke) => void>();
  private sent = 0;
  private streams = 0;
  npcId = "";

  constructor(
    private readonly api: Api,
    private readonly visitor: Visitor,
    private readonly transcript: Transcript,
    private readonly speech: Speech,
    private readonly names: Names,
  ) {
    byId("composer").addEventListener("submit", (event) => {
      event.preventDefault();
      const message = this.input.value.trim();
      this.input.value = "";
      if (message !== "") void this.say(this.npcId, message);
    });
  }

  /** Brings the transcript into line with what the NPCs remember. */
  async recall(onlyNpcId?: string): Promise<void> {
    const askedAt = performance.now();
    try {
      this.transcript.rebuild(await this.api.exportMemory(VISITOR), askedAt, onlyNpcId);
    } catch (error) {
      // The link says when it is broken, and asks again when it is mended.
      if (!(error instanceof WorldNpcError)) throw error;
    }
  }

  takeReply(reply: NpcSpoke): void {
    const { requestId, targetUserId, npcId } = reply;
    if (targetUserId !== VISITOR || !requestId?.startsWith(REQUEST_PREFIX)) return;
    this.awaited.get(requestId)?.(reply);
    // It answers another tab, or this one before it was reloaded.
    if (!requestId.startsWith(this.tabId)) void this.recall(npcId);
  }

  private async say(npcId: string, message: string): Promise<void> {
    const { isPrivate } = this.visitor;
    const exchange = new Exchange(message, isPrivate);
    this.transcript.add(npcId, exchange);
    const requestId = `${this.tabId}${++this.sent}`;
    try {
      const reply = await this.visitor.approach(npcId, (press) => {
        const body = { ...press, message, requestId };
        return this.streams < MAX_STREAMS ? this.stream(npcId, body, exchange) : this.sayAndListen(npcId, body);
      });
      exchange.finish(reply.text, !reply.incomplete, notesOn(reply, this.names));
    } catch (error) {
      exchange.fail(failureInWords(WorldNpcError.from(error)));
      // Handed back for another try, but not where Enter would send it to someone else, or in public.
      if (npcId === this.npcId && isPrivate === this.visitor.isPrivate) this.input.value ||= message;
    }
    this.transcript.scrollDown();
  }

  private stream(npcId: string, body: Message, exchange: Exchange): Promise<NpcSpoke> {
    this.streams += 1;
    const show = (delta: string) => {
      this.speech.say(npcId, exchange.stream(delta));
      if (npcId === this.npcId) this.transcript.scrollDown();
    };
    return this.api.say(npcId, body, show).finally(() => (this.streams -= 1));
  }

  private sayAndListen(npcId: string, body: Message & { requestId: string }): Promise<NpcSpoke> {
    return new Promise<NpcSpoke>((resolve, reject) => {
      this.awaited.set(body.requestId, resolve);
      setTimeout(() => reject(new WorldNpcError("timeout", "no reply came")), UNSTREAMED_WAIT_MS);
      this.api.sayLater(npcId, body).catch(reject);
    }).finally(() => this.awaited.delete(body.requestId));
  }
}
