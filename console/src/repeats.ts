/** What most systems count as a double click. */
const SETTLE_MS = 500;

/**
 * In a dialog, each pick puts other buttons under the same pointer and the same keys. This keeps the second half of a
 * double click, or a key that is held or bounces, from picking one that nobody has read.
 */
export class RepeatGuard {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private changedAt = -Infinity;
  private lastKey = "";

  constructor(private readonly panel: HTMLElement) {
    const drop = (event: Event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    // A system may be set to a slower double click than SETTLE_MS.
    const isOnButton = ({ target }: Event) => target instanceof Element && target.closest("#choices, #press") !== null;
    panel.addEventListener("click", (event) => event.detail > 1 && isOnButton(event) && drop(event), true);
    panel.addEventListener(
      "keydown",
      (event) => ["Enter", " "].includes(event.key) && isOnButton(event) && this.isRepeat(event) && drop(event),
      true,
    );
  }

  /** Call whenever the buttons change. */
  settle(): void {
    this.changedAt = performance.now();
    this.panel.classList.add("settling");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.panel.classList.remove("settling"), SETTLE_MS);
  }

  /** A different key is meant, however soon it comes. */
  isRepeat({ key, repeat }: KeyboardEvent): boolean {
    const isBounce = key === this.lastKey && performance.now() - this.changedAt < SETTLE_MS;
    this.lastKey = key;
    return repeat || isBounce;
  }
}
