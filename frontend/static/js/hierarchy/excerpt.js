/** Plays an item's stretches one after another, skipping what lies between them. */
export class Excerpt {
  /** @type {import("./tree.js").Span[]} The first is the one being played. */
  #left = [];
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    // A jump of the listener's own ends the excerpt, and the sound goes on from there.
    player.addEventListener("seek", () => {
      this.#left = [];
    });
    player.addEventListener("time", () => {
      if (player.playing && player.timeMs >= this.#left[0]?.end_ms) this.play(this.#left.slice(1));
    });
  }

  /** @param {import("./tree.js").Span[]} spans */
  play(spans) {
    this.#left = [];
    if (spans.length) this.#player.play(spans[0].start_ms);
    else this.#player.pause();
    this.#left = spans;
  }
}
