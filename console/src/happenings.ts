import type { Api, Calendar, Happening } from "world-npc-client";
import { PacedList } from "./paced.js";
import { VISITOR } from "./visitor.js";

export function residentName(userId: string): string {
  return userId === VISITOR ? "The visitor" : userId;
}

export function happeningInWords({ text, about }: Pick<Happening, "text" | "about">): string {
  return text.split("{player}").join(about === null ? "Someone" : residentName(about));
}

/** The town's live happenings and its calendar, as last fetched. */
export class Happenings {
  /** The newest first. */
  all: Happening[] = [];
  readonly list: PacedList<{ happenings: Happening[] }>;
  private calendar: Calendar | undefined;

  constructor(private readonly api: Api) {
    this.list = new PacedList(
      () => api.happenings(),
      ({ happenings }) => (this.all = happenings.reverse()).length,
    );
  }

  async loadCalendar(): Promise<Calendar> {
    return (this.calendar = await this.api.calendar());
  }

  find(happeningId: string): Happening | undefined {
    return this.all.find((each) => each.happeningId === happeningId);
  }

  /** A calendar's event or an invitation: the two share one set of ids. */
  gathering(id: string): { text: string; locationId: string } | undefined {
    const happening = this.find(id);
    if (happening?.invites) return { text: happeningInWords(happening), locationId: happening.invites.locationId };
    return this.calendar?.events.find((event) => event.id === id);
  }
}
