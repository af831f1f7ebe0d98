import type { Instant, WorldClock } from "world-npc-client";

const DATES = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" });

/** "2026-03-05" is "Thu 5 Mar". */
export function dateInWords(date: string): string {
  return DATES.format(Date.parse(date));
}

/** Today's needs no date. */
export function instantInWords(at: Instant, clock: WorldClock): string {
  const { date, time } = clock.calendar(at);
  return date === clock.calendar().date ? time : `${dateInWords(date)} ${time}`;
}

/** Each end is a reading of the town's calendar, such as "2026-03-05T17:00". */
export function spanInWords({ start, end }: { start: string; end: string }): string {
  return `${dateInWords(start.slice(0, 10))} ${start.slice(11, 16)}–${end.slice(11, 16)}`;
}
