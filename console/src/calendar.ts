import type { Calendar } from "world-npc-client";
import type { Names } from "./atlas.js";
import { spanInWords } from "./dates.js";
import { byId, h, refill, setText } from "./dom.js";

const MAX_EVENTS = 5;

/** The season, in the header and in the News tab, and the next events. */
export function showCalendar({ season, events }: Calendar, names: Names): void {
  const inWords = season ? `Day ${season.day} of ${season.days} of ${season.name}` : "";
  setText(byId("season"), inWords);
  setText(byId("calendar-season"), inWords);
  const rows = events
    .slice(0, MAX_EVENTS)
    .map((event) =>
      h("li", {}, event.text, h("small", {}, `${spanInWords(event)} · ${names.place(event.locationId)}`)),
    );
  refill(byId("events"), rows);
}
