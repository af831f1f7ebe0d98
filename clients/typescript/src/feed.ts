import type { Api } from "./api.js";
import { Backoff, type RetryOptions } from "./backoff.js";
import { Emitter, type LinkEvents } from "./emitter.js";
import { WorldNpcError } from "./error.js";
import { isFinal } from "./http.js";
import { TownPicture } from "./picture.js";
import type { Status, TownEvent } from "./wire.js";

const SYNC_EVERY_MS = 30_000;

export interface FeedOptions {
  /** One map. Without it, all. */
  mapId?: string;
  /** A saved `cursor`: the events since then are delivered too. */
  after?: number;
  /** Keeps the crowds of those maps moving, as a resident there would. */
  watch?: boolean;
  retry?: RetryOptions;
  /** A picture to keep up to date, such as an earlier feed's. Without it, a new one. */
  town?: TownPicture;
}

interface FeedEvents extends LinkEvents {
  /** Events were missed. The kept ones among them follow, and then fresh snapshots. */
  cursor_expired: undefined;
}

/** Follows the town as a backend, over HTTP: snapshots, then each event once and in order, across broken links. */
export class Feed extends Emitter<FeedEvents> {
  readonly town: TownPicture;
  /** Where to resume from. Save it with the work done for an event. */
  cursor: number | undefined;
  private readonly backoff: Backoff;
  private readonly stop = new AbortController();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private needsSnapshots = true;
  private hasGap = false;
  private snapshotsSeen = 0;

  constructor(
    private readonly api: Api,
    private readonly options: FeedOptions = {},
  ) {
    super();
    this.town = options.town ?? new TownPicture();
    this.cursor = options.after;
    this.backoff = new Backoff(options.retry);
    void this.follow();
  }

  close(): void {
    this.stop.abort();
    clearTimeout(this.timer);
  }

  /** Sets the clock from the service's status. The feed does so itself every 30 s. */
  async sync(): Promise<Status> {
    const asked = performance.now();
    const seen = this.snapshotsSeen;
    const status = await this.api.status();
    // A snapshot that came meanwhile may tell of a load or a freeze that this status is too old to show.
    if (seen === this.snapshotsSeen) this.town.clock.set(status.now, status, performance.now() - asked);
    return status;
  }

  private async follow(): Promise<void> {
    let error = new WorldNpcError("network", "the event stream ended");
    try {
      if (this.needsSnapshots) await this.takeSnapshots();
      await this.stream();
    } catch (cause) {
      error = WorldNpcError.from(cause);
    }
    clearTimeout(this.timer);
    if (this.stop.signal.aborted) return;
    const willRetry = !isFinal(error, this.api.options.token);
    const waitMs = Math.max(this.backoff.nextMs(), error.retryAfterMs ?? 0);
    if (willRetry) this.timer = setTimeout(() => void this.follow(), waitMs);
    if (error.code === "cursor_expired") {
      this.hasGap = this.needsSnapshots = true;
      this.emit("cursor_expired", undefined);
    } else {
      this.emit("disconnected", { error, willRetry });
    }
  }

  private async takeSnapshots(): Promise<void> {
    const { mapId } = this.options;
    const mapIds = mapId === undefined ? (await this.api.world()).maps.map((map) => map.id) : [mapId];
    const snapshots = [];
    for (const id of mapIds) snapshots.push(await this.api.snapshot(id));
    // From the oldest, so that no map has a gap. The picture drops what a later snapshot already shows.
    const seq = snapshots[0]?.seq ?? 0;
    if (this.hasGap) await this.deliverKept(seq);
    if (this.stop.signal.aborted) return;
    for (const id of this.town.mapIds()) this.town.forget(id);
    for (const snapshot of snapshots) this.town.reset(snapshot);
    if (this.hasGap || this.cursor === undefined) this.cursor = seq;
    this.hasGap = this.needsSnapshots = false;
    for (const snapshot of snapshots) this.deliver(snapshot);
  }

  private async deliverKept(through: number): Promise<void> {
    const page = (after: number) => this.api.events({ kept: true, after, mapId: this.options.mapId });
    // A cursor from the future is another state file's, so nothing of this one has been seen.
    const seen = this.cursor !== undefined && this.cursor <= through ? this.cursor : 0;
    let { events, next } = await page(seen).catch((cause: unknown) => {
      if (WorldNpcError.from(cause).code === "cursor_expired") return page(0);
      throw cause;
    });
    for (; events.length > 0; { events, next } = await page(next)) {
      for (const event of events) {
        if (event.seq > through || this.stop.signal.aborted) return;
        if (event.seq <= seen) continue;
        this.cursor = event.seq;
        this.deliver(event);
      }
    }
  }

  private async stream(): Promise<void> {
    const query = { after: this.cursor ?? 0, mapId: this.options.mapId, watch: this.options.watch };
    let opened = false;
    for await (const { cursor, event } of this.api.eventStream(query, this.stop.signal)) {
      if (this.stop.signal.aborted) return;
      if (!opened) {
        opened = true;
        this.backoff.connected();
        this.syncAfter(SYNC_EVERY_MS);
        this.emit("connected", undefined);
      }
      this.cursor = cursor;
      if (!event) continue;
      this.town.apply(event);
      this.deliver(event);
    }
  }

  private syncAfter(ms: number): void {
    this.timer = setTimeout(() => {
      this.syncAfter(ms);
      this.sync().catch(() => undefined); // The stream reports a broken link.
    }, ms);
  }

  private deliver(event: TownEvent): void {
    if (this.stop.signal.aborted) return;
    if (event.type === "npc_snapshot") this.snapshotsSeen += 1;
    this.emit("event", event);
    this.relay(event);
  }
}
