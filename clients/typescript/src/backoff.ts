export interface RetryOptions {
  /** The first wait, 250 ms unless given. It doubles up to `maxMs`, 15 s unless given. */
  minMs?: number;
  maxMs?: number;
}

const STABLE_MS = 5000;

export class Backoff {
  private failures = 0;
  private connectedAt = Infinity;

  constructor(private readonly options: RetryOptions = {}) {}

  connected(): void {
    this.connectedAt = performance.now();
  }

  /** The waits start afresh only after a link that lasted. Jitter keeps a crowd from returning all at once. */
  nextMs(): number {
    if (performance.now() - this.connectedAt > STABLE_MS) this.failures = 0;
    this.connectedAt = Infinity;
    const { minMs = 250, maxMs = 15_000 } = this.options;
    return Math.min(maxMs, minMs * 2 ** this.failures++) * (0.5 + Math.random() / 2);
  }
}
