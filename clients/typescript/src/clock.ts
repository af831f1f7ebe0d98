import type { ClockFields, Instant } from "./wire.js";

const MINUTES_PER_DAY = 1440;

export interface CalendarReading {
  /** YYYY-MM-DD and HH:MM. */
  date: string;
  time: string;
  /** Since midnight, with its fraction. */
  minute: number;
}

/** An estimate of world time, which runs on between the service's messages. */
export class WorldClock {
  private anchor = { world: 0, local: 0 };
  private scale = 1;
  private isFrozen = false;
  private day = { world: 0, reading: 0, pace: 1 };

  /** `localMs` must never go back. */
  constructor(private readonly localMs: () => number = () => performance.now()) {}

  get timeScale(): number {
    return this.scale;
  }

  /** The game has stopped world time, so `timeScale` is 0. */
  get frozen(): boolean {
    return this.isFrozen;
  }

  now(): Instant {
    return this.anchor.world + (this.localMs() - this.anchor.local) * this.scale;
  }

  /** What the town's own clock shows, which for a game clock is not world time. */
  calendar(time: Instant = this.now()): CalendarReading {
    const reading = this.day.reading + (time - this.day.world) * this.day.pace;
    const text = new Date(reading).toISOString();
    const date = text.slice(0, 10);
    return { date, time: text.slice(11, 16), minute: (reading - Date.parse(date)) / 60_000 };
  }

  /** Takes a reading that was asked for `roundTripMs` ago. */
  sync(at: Instant, roundTripMs = 0): void {
    this.anchor = { world: at, local: this.localMs() - roundTripMs / 2 };
  }

  /** Takes the time and the pace, from a snapshot or status. */
  set(at: Instant, fields: ClockFields, roundTripMs = 0): void {
    this.scale = fields.timeScale;
    this.isFrozen = fields.frozen === true;
    const pace = fields.paused ? 0 : MINUTES_PER_DAY / fields.dayLengthMinutes;
    this.day = { world: at, reading: Date.parse(fields.date) + fields.timeMs, pace };
    this.sync(at, roundTripMs);
  }

  /** An event cannot come from the future, so one that seems to shows that the estimate is behind. */
  witness(at: Instant): void {
    if (at > this.now()) this.sync(at);
  }
}
