import { WorldNpcError, type Api, type DirectorSample, type DirectorSummary } from "world-npc-client";
import { button, byId, fill, h, KeyedChildren, setPressed, setText } from "./dom.js";
import { asClock, drawPlot, PHASES } from "./plot.js";

const POLL_MS = 1000;
const MOST_LISTED = 1000;

function inBrief({ phase, time, playerCount }: DirectorSummary): string {
  return `${PHASES[phase].label} · ${asClock(time)} · ${playerCount} ${playerCount === 1 ? "player" : "players"}`;
}

/** The directors, and a plot of the chosen one. It asks the service only while its tab is in view. */
export class Matches {
  private readonly rows = new KeyedChildren(byId("match-list"));
  private chosen?: string;
  private samples: DirectorSample[] = [];
  private asking = false;

  constructor(private readonly api: Api) {
    const keys = Object.values(PHASES).map(({ label, colour }) => h("li", { "data-kind": colour }, label));
    byId("plot-keys").prepend(...keys);
    new ResizeObserver(() => drawPlot(byId("plot"), this.samples)).observe(byId("match"));
    setInterval(() => document.hidden || void this.poll(), POLL_MS);
  }

  async poll(): Promise<void> {
    if (this.asking || byId("matches").hidden) return;
    this.asking = true;
    const wanted = this.chosen;
    try {
      const { directors, next } = await this.api.directors({ limit: MOST_LISTED });
      const shown = directors.find(({ id }) => id === wanted) ?? directors[0];
      this.samples = shown ? (await this.api.directorHistory(shown.id)).samples : [];
      this.showList(directors, shown);
      this.showMatch(shown);
      const more = next === null ? "" : `Only the first ${MOST_LISTED} are listed.`;
      setText(byId("match-note"), shown ? more : "No director is running. A game starts one with PUT /directors/{id}.");
      if (this.chosen === wanted) this.chosen = shown?.id;
    } catch (error) {
      // The feed reports a broken link, and a match that has just ended leaves the next list.
      if (!(error instanceof WorldNpcError)) throw error;
    } finally {
      this.asking = false;
    }
  }

  private showList(directors: DirectorSummary[], shown?: DirectorSummary): void {
    const choose = (id: string) => {
      this.chosen = id;
      void this.poll();
    };
    this.rows.show(
      directors,
      ({ id }) => id,
      ({ id }) => button(() => choose(id), h("strong", {}, id), h("small")),
      (row, director) => {
        row.dataset.kind = PHASES[director.phase].colour;
        setPressed(row, director === shown);
        setText(row.lastElementChild, inBrief(director));
      },
    );
  }

  private showMatch(director?: DirectorSummary): void {
    byId("match").hidden = !director;
    if (!director) return;
    const figure = (label: string, value: string | number) => h("li", {}, h("b", {}, String(value)), label);
    setText(byId("match-name"), director.id);
    fill(
      byId("match-figures"),
      figure("Phase", PHASES[director.phase].label),
      figure("Stress", director.stress.toFixed(2)),
      figure("Target", director.target),
      figure("Living", director.enemies),
    );
    drawPlot(byId("plot"), this.samples);
  }
}
