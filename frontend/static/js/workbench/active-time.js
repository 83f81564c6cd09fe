const IDLE_AFTER_MS = 60_000;
const SIGNS_OF_WORK = ["keydown", "input", "pointerdown", "pointermove", "wheel"];

/** The time spent on one assignment. Listening counts; a hidden tab and idling past a minute do not. */
export class ActiveTime {
  #totalMs;
  #countedTo = performance.now();
  #lastSign = performance.now();
  #visible = !document.hidden;

  /**
   * @param {number} earlierMs
   * @param {import("../player.js").Player} player
   * @param {AbortSignal} signal
   */
  constructor(earlierMs, player, signal) {
    this.#totalMs = earlierMs;
    const options = { signal, passive: true, capture: true };
    for (const type of SIGNS_OF_WORK) addEventListener(type, () => this.#notice(), options);
    player.addEventListener("time", () => player.playing && this.#notice(), { signal });
    document.addEventListener("visibilitychange", () => this.#count(), { signal });
  }

  get totalMs() {
    this.#count();
    return Math.round(this.#totalMs);
  }

  get idle() {
    return performance.now() - this.#lastSign > IDLE_AFTER_MS;
  }

  /** @param {number} totalMs A total reached in another tab or before a reload. */
  catchUp(totalMs) {
    this.#totalMs = Math.max(this.totalMs, totalMs);
  }

  #notice() {
    this.#count();
    this.#lastSign = this.#countedTo;
  }

  #count() {
    const now = performance.now();
    const activeTo = Math.min(now, this.#lastSign + IDLE_AFTER_MS);
    if (this.#visible) this.#totalMs += Math.max(activeTo - this.#countedTo, 0);
    this.#countedTo = now;
    this.#visible = !document.hidden;
  }
}
