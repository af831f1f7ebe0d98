import { Backoff, type RetryOptions } from "./backoff.js";
import { Emitter, type LinkEvents } from "./emitter.js";
import { WorldNpcError } from "./error.js";
import { isFinal, tokenFrom, type TokenSource } from "./http.js";
import { TownPicture } from "./picture.js";
import type { ByType, Choice, GatewayMessage, Message, NpcSpoke, Presence, Press, TownEvent } from "./wire.js";

const POLICY_VIOLATION = 1008;
const DAY_MS = 86_400_000;

interface Socket {
  send(text: string): void;
  close(): void;
  terminate?(): void;
  addEventListener(type: "open" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code: number; reason: string }) => void): void;
}

export type SocketClass = new (url: string) => Socket;

export interface GatewayOptions {
  /** Such as ws://127.0.0.1:8081/world-npcs/ws, or ws://127.0.0.1:8081/worlds/a/world-npcs/ws. */
  url: string;
  /** A function is asked again before the token expires, and for each new socket. */
  token: TokenSource;
  /** Needed before Node 22: pass the one from the package `ws`. */
  WebSocket?: SocketClass;
  retry?: RetryOptions;
  /** 15 s unless given. A link that is silent for a whole interval is dropped. */
  pingEveryMs?: number;
  /** How long `say` waits, reconnecting included. 30 s unless given. */
  timeoutMs?: number;
}

interface Question {
  message: Message & { type: "npc_interact"; npcId: string };
  settle(outcome: NpcSpoke | WorldNpcError): void;
}

function lifeLeftMs(token: string): number {
  try {
    const claims = atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    return (JSON.parse(claims) as { exp: number }).exp * 1000 - Date.now();
  } catch {
    return NaN;
  }
}

/** A WebSocket to the town that logs in, keeps a picture and a clock, and comes back by itself when it breaks. */
export class Gateway extends Emitter<LinkEvents & ByType<GatewayMessage>> {
  readonly town = new TownPicture();
  private readonly Socket: SocketClass;
  private readonly backoff: Backoff;
  private readonly watched = new Set<string>();
  private readonly questions = new Map<string, Question>();
  private readonly timers = new Map<"retry" | "ping" | "renew", ReturnType<typeof setTimeout>>();
  private socket: Socket | undefined;
  private userId: string | undefined; // Set while logged in.
  private presence: Presence | undefined;
  private pingedAt = 0;
  private heard = false;
  private closed = false;

  constructor(private readonly options: GatewayOptions) {
    super();
    const Socket = options.WebSocket ?? (globalThis as { WebSocket?: SocketClass }).WebSocket;
    if (!Socket) throw new TypeError('there is no WebSocket here: pass the class from the package "ws"');
    this.Socket = Socket;
    this.backoff = new Backoff(options.retry);
    this.connect();
  }

  get connected(): boolean {
    return this.userId !== undefined;
  }

  /** Says where this resident is, now and after each reconnect. A `viewRadius` stays until another is given. */
  place(presence: Presence): void {
    this.remember(presence);
    if (this.connected) this.send({ type: "presence", ...presence });
  }

  /** For a backend: follows a map, now and after each reconnect. */
  watch(mapId: string): void {
    this.watched.add(mapId);
    if (this.connected) this.send({ type: "watch", mapId });
  }

  unwatch(mapId: string): void {
    this.watched.delete(mapId);
    this.town.forget(mapId);
    if (this.connected) this.send({ type: "unwatch", mapId });
  }

  /** Gives the reply. If the link breaks first, the message is sent again under its requestId, and counts once. */
  say(npcId: string, fields: Message, onDelta?: (delta: string) => void): Promise<NpcSpoke> {
    const requestId = fields.requestId ?? Date.now().toString(36) + Math.random().toString(36).slice(2);
    return new Promise((resolve, reject) => {
      if (this.closed) throw new WorldNpcError("closed", "the gateway is closed");
      if (this.questions.has(requestId)) throw new WorldNpcError("conflict", "this requestId is still waiting");
      const settle = (outcome: NpcSpoke | WorldNpcError) => {
        this.questions.delete(requestId);
        clearTimeout(timer);
        stopDeltas();
        if (outcome instanceof WorldNpcError) reject(outcome);
        else resolve(outcome);
      };
      const timeoutMs = this.options.timeoutMs ?? 30_000;
      const timer = setTimeout(() => settle(new WorldNpcError("timeout", "no reply came in time")), timeoutMs);
      const stopDeltas = this.on("npc_speaking", (piece) => piece.requestId === requestId && onDelta?.(piece.delta));
      const message = { ...fields, type: "npc_interact", npcId, requestId } as const;
      this.questions.set(requestId, { message, settle });
      if (fields.userId === undefined && fields.presence) this.remember(fields.presence);
      if (this.connected) this.send(message);
    });
  }

  /** What it draws, if anything, comes as an event. Returns false, and sends nothing, while the link is down. */
  press(npcId: string, fields: Press = {}): boolean {
    if (this.connected) this.send({ ...fields, type: "npc_interact", npcId });
    return this.connected;
  }

  /** The next step comes as an `npc_dialog`. Returns false, and sends nothing, while the link is down. */
  choose(npcId: string, fields: Choice): boolean {
    if (this.connected) this.send({ ...fields, type: "npc_choose", npcId });
    return this.connected;
  }

  close(): void {
    this.shutDown(new WorldNpcError("closed", "the gateway is closed"));
  }

  private shutDown(why: WorldNpcError): void {
    this.closed = true;
    this.detach()?.close();
    for (const question of this.questions.values()) question.settle(why);
  }

  private connect(): void {
    const socket = new this.Socket(this.options.url);
    this.socket = socket;
    this.heard = false;
    this.after("ping", this.options.pingEveryMs ?? 15_000, () => this.checkPulse());
    let refusal: string | undefined;
    socket.addEventListener("open", () => void this.logIn(socket));
    socket.addEventListener("error", () => undefined); // A close follows.
    socket.addEventListener("message", ({ data }) => {
      if (this.socket !== socket) return;
      const message = JSON.parse(String(data)) as GatewayMessage;
      refusal = message.type === "npc_interaction_error" ? message.message : undefined;
      this.heard = true;
      this.receive(message);
    });
    socket.addEventListener("close", ({ code, reason }) => {
      if (this.socket !== socket) return;
      const refused = code === POLICY_VIOLATION || reason === "overloaded";
      this.lose(
        refused ? new WorldNpcError(reason, refusal ?? reason) : new WorldNpcError("network", "the link broke"),
      );
    });
  }

  private async logIn(socket: Socket): Promise<void> {
    try {
      const token = await tokenFrom(this.options.token);
      if (this.socket !== socket) return;
      this.send({ type: "login", token });
      const leftMs = lifeLeftMs(token);
      if (typeof this.options.token === "function" && leftMs > 0) {
        this.after("renew", Math.min(DAY_MS, Math.max(250, leftMs * 0.75)), () => void this.logIn(socket));
      }
    } catch (cause) {
      if (this.socket === socket) this.lose(WorldNpcError.from(cause));
    }
  }

  private receive(message: GatewayMessage): void {
    if ("seq" in message && !this.take(message)) return;
    if (message.type === "login_ok" && !this.connected) this.resume(message.userId, message.at);
    if (message.type === "pong") this.town.clock.sync(message.at, performance.now() - this.pingedAt);
    if (message.type === "npc_interaction_error") {
      this.questions.get(message.requestId ?? "")?.settle(new WorldNpcError(message.code, message.message));
    }
    this.relay(message);
  }

  /** Returns whether the event is news. */
  private take(event: TownEvent): boolean {
    let isNews = true;
    if (event.type === "npc_snapshot") {
      // A resident follows one map at a time.
      for (const mapId of this.town.mapIds()) if (!this.watched.has(mapId)) this.town.forget(mapId);
      this.town.reset(event);
    } else {
      isNews = this.town.apply(event);
    }
    if (event.type === "npc_spoke") {
      // Another resident may have chosen the same requestId.
      const question = this.questions.get(event.requestId ?? "");
      if (question && event.targetUserId === (question.message.userId ?? this.userId)) {
        question.settle(event);
        isNews = true;
      }
    }
    if (isNews) this.emit("event", event);
    return isNews;
  }

  private remember(presence: Presence): void {
    const viewRadius = presence.viewRadius ?? this.presence?.viewRadius;
    this.presence = viewRadius === undefined ? presence : { ...presence, viewRadius };
  }

  private resume(userId: string, at: number): void {
    this.userId = userId;
    this.backoff.connected();
    this.town.clock.sync(at);
    if (this.presence) this.place(this.presence);
    for (const mapId of this.watched) this.watch(mapId);
    for (const { message } of this.questions.values()) this.send(message);
    this.ping();
    this.emit("connected", undefined);
  }

  private checkPulse(): void {
    if (!this.heard) return this.lose(new WorldNpcError("timeout", "the service has gone silent"));
    this.ping();
  }

  private ping(): void {
    this.heard = false;
    this.pingedAt = performance.now();
    this.send({ type: "ping" });
    this.after("ping", this.options.pingEveryMs ?? 15_000, () => this.checkPulse());
  }

  private lose(error: WorldNpcError): void {
    const socket = this.detach();
    if (socket?.terminate) socket.terminate();
    else socket?.close();
    const willRetry = !isFinal(error, this.options.token);
    if (willRetry) this.after("retry", this.backoff.nextMs(), () => this.connect());
    else this.shutDown(error);
    this.emit("disconnected", { error, willRetry });
  }

  private detach(): Socket | undefined {
    const socket = this.socket;
    this.socket = this.userId = undefined;
    for (const timer of this.timers.values()) clearTimeout(timer);
    return socket;
  }

  private after(name: "retry" | "ping" | "renew", ms: number, action: () => void): void {
    clearTimeout(this.timers.get(name));
    this.timers.set(name, setTimeout(action, ms));
  }

  private send(message: object): void {
    this.socket?.send(JSON.stringify(message));
  }
}
