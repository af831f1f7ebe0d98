import { Feed, TownPicture, type Api, type Status, type TownEvent, type WorldNpcError } from "world-npc-client";
import { byId, setText } from "./dom.js";

const RETRY_MS = 1500;
const PATIENCE_MS = 2500;

export interface LinkListener {
  event(event: TownEvent): void;
  /** The link was broken, and the picture has been taken afresh. */
  mended(): void;
}

/** The console's link to the service, and the word in the header when it fails. */
export class Link {
  readonly town = new TownPicture();
  listener: LinkListener | undefined;
  /** Settles when the first picture is in. */
  readonly ready: Promise<void>;
  private onReady = () => {};
  private feed: Feed;
  private isBroken = false;
  private isSlow = false;

  constructor(
    private readonly api: Api,
    private readonly onRefused: (error: WorldNpcError) => void,
  ) {
    this.ready = new Promise((resolve) => (this.onReady = resolve));
    this.feed = this.follow();
  }

  /** Takes the picture again, with the maps that there are now. */
  renew(): void {
    if (this.isBroken) return;
    this.feed.close();
    this.feed = this.follow();
  }

  status(): Promise<Status> {
    return this.watch(this.feed.sync());
  }

  /** A hung service keeps its streams open, so only a call that goes unanswered shows it. */
  async watch<Reply>(call: Promise<Reply>): Promise<Reply> {
    const setSlow = (isSlow: boolean) => {
      this.isSlow = isSlow;
      this.show();
    };
    const watchdog = setTimeout(() => setSlow(true), PATIENCE_MS);
    const reply = await call.finally(() => clearTimeout(watchdog));
    setSlow(false);
    return reply;
  }

  private follow(): Feed {
    const feed = new Feed(this.api, { town: this.town, watch: true });
    feed.on("event", (event) => this.listener?.event(event));
    feed.on("connected", () => {
      if (this.isBroken) this.listener?.mended();
      this.isBroken = this.isSlow = false;
      this.show();
      this.onReady();
    });
    // The service may come back on another state file, where this feed's cursor means nothing. So it is not resumed.
    feed.on("disconnected", ({ error, willRetry }) => {
      feed.close();
      this.isBroken = true;
      this.show();
      if (!willRetry) return this.onRefused(error);
      setTimeout(() => (this.feed = this.follow()), Math.max(RETRY_MS, error.retryAfterMs ?? 0));
    });
    return feed;
  }

  private show(): void {
    setText(byId("link"), this.isBroken || this.isSlow ? "The service is not answering. Trying again…" : "");
  }
}
