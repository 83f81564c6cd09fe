const IDLE_AFTER_MS = 60_000;
const SIGNS_OF_WORK = ["keydown", "input", "pointerdown", "pointermove", "wheel"];
const TELL_TABS_EVERY_MS = 1000;

/**
 * The time spent on one assignment. Listening counts; a hidden tab and idling past a minute do not.
 * Of windows that are side by side, only the one that was last used counts.
 */
export class ActiveTime {
  #totalMs;
  #countedTo = performance.now();
  #lastSign = performance.now();
  #visible = !document.hidden;
  #inUse = true;
  #toldTabsAt = -Infinity;
  #tabs = new BroadcastChannel("earmark-active-time");

  /**
   * @param {number} earlierMs
   * @param {import("../player.js").Player} player
   * @param {AbortSignal} signal
   */
  constructor(earlierMs, player, signal) {
    this.#totalMs = earlierMs;
    const options = { signal, passive: true, capture: true };
    for (const type of SIGNS_OF_WORK) addEventListener(type, () => this.#takeOver(), options);
    player.addEventListener("time", () => player.playing && this.#notice(), { signal });
    document.addEventListener("visibilitychange", () => this.#count(), { signal });
    this.#tabs.onmessage = () => this.#giveWay();
    signal.addEventListener("abort", () => this.#tabs.close());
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

  #takeOver() {
    this.#notice();
    if (this.#inUse && this.#countedTo - this.#toldTabsAt < TELL_TABS_EVERY_MS) return;
    this.#inUse = true;
    this.#toldTabsAt = this.#countedTo;
    this.#tabs.postMessage(null);
  }

  #giveWay() {
    this.#count();
    this.#inUse = false;
  }

  #notice() {
    this.#count();
    this.#lastSign = this.#countedTo;
  }

  #count() {
    const now = performance.now();
    const activeTo = Math.min(now, this.#lastSign + IDLE_AFTER_MS);
    if (this.#visible && this.#inUse) this.#totalMs += Math.max(activeTo - this.#countedTo, 0);
    this.#countedTo = now;
    this.#visible = !document.hidden;
  }
}
