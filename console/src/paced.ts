const REST_MS_PER_ROW = 3;
const LONGEST_REST_MS = 60_000;

/** Keeps asking for a list that the service only gives whole. The longer the list, the less often. */
export class PacedList<Reply> {
  private dueAt = 0;
  private asks = 0;

  /** `take` gives the number of rows that it was handed. */
  constructor(
    private readonly ask: () => Promise<Reply>,
    private readonly take: (reply: Reply) => number,
  ) {}

  async poll(): Promise<void> {
    if (performance.now() >= this.dueAt) await this.load();
  }

  /** Asks now. An earlier asking that is still out is dropped. */
  async load(): Promise<void> {
    const ask = ++this.asks;
    let rows = 0;
    this.dueAt = Infinity;
    try {
      const reply = await this.ask();
      if (ask === this.asks) rows = this.take(reply);
    } finally {
      if (ask === this.asks) this.dueAt = performance.now() + Math.min(LONGEST_REST_MS, rows * REST_MS_PER_ROW);
    }
  }
}
