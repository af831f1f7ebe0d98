import { WorldNpcError, type Api, type ClockReply, type Status, type WorldClock } from "world-npc-client";
import { dateInWords } from "./dates.js";
import { button, byId, fill, setPressed, setText } from "./dom.js";

const SCALES = [0, 1, 10, 60, 600];

function failureInWords(error: unknown): string {
  const { code, message } = WorldNpcError.from(error);
  return ["unauthenticated", "forbidden", "not_found"].includes(code)
    ? "Time did not change: this tab's test token is from an earlier run. Open the link that the service printed."
    : `Time did not change: ${message}.`;
}

/** The town's clock, the button that freezes it and, in development, the buttons that drive it. */
export class TimeControls {
  private readonly scales = SCALES.map((timeScale) => ({
    timeScale,
    element: button(() => this.send({ timeScale }), timeScale === 0 ? "Pause" : `${timeScale}×`),
  }));
  private hourMs = 0;

  constructor(
    private readonly api: Api,
    private readonly clock: WorldClock,
    private readonly onSkipped: () => void,
  ) {
    const skip = button(() => this.send({ advanceMs: this.hourMs }), "+1 h");
    fill(byId("time-controls"), ...this.scales.map(({ element }) => element), skip);
    byId("freeze").addEventListener("click", () => void this.freeze(!clock.frozen));
  }

  takeStatus(status: Status): void {
    byId("time-controls").hidden = status.env !== "development" || !this.api.options.testToken;
    this.hourMs = Math.round((status.dayLengthMinutes * 60_000) / 24);
  }

  refresh(): void {
    const { date, time } = this.clock.calendar();
    setText(byId("date"), dateInWords(date));
    setText(byId("time"), time);
    setText(byId("freeze"), this.clock.frozen ? "Thaw" : "Freeze");
    byId("frozen").hidden = !this.clock.frozen;
    for (const { timeScale, element } of this.scales) setPressed(element, timeScale === this.clock.timeScale);
  }

  /** The snapshots that follow set the clock. */
  private async freeze(frozen: boolean): Promise<void> {
    setText(byId("time-problem"), "");
    try {
      await this.api.setClock({ frozen });
    } catch (error) {
      setText(byId("time-problem"), `Time did not change: ${WorldNpcError.from(error).message}.`);
    }
  }

  private send(change: { timeScale?: number; advanceMs?: number }): void {
    const changed = (reply: ClockReply) => {
      this.clock.set(reply.now, reply);
      if (change.advanceMs) this.onSkipped();
      this.refresh();
    };
    setText(byId("time-problem"), "");
    this.api.testTime(change).then(changed, (error) => setText(byId("time-problem"), failureInWords(error)));
  }
}
