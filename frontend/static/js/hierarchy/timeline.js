/** A lane for each level, with a bar wherever an item's sources lie. The lists are its keyboard's way in. */
import { element, part } from "../dom.js";
import { clock } from "../format.js";
import { spansOf } from "./tree.js";

/** @typedef {import("./tree.js").Item} Item */

export class Timeline {
  /** @type {Map<Item, HTMLElement>} */
  #marks = new Map();
  #sources = element("div", { class: "chosen" });
  #durationMs;

  /**
   * @param {Item[]} items
   * @param {import("./tree.js").Utterance[]} utterances
   * @param {import("../player.js").Player} player
   * @param {{durationMs: number, onItem: (item: Item) => void, onTime: (ms: number) => void}} options
   */
  constructor(items, utterances, player, { durationMs, onItem, onTime }) {
    this.#durationMs = durationMs || 1;
    const lane = (/** @type {string} */ name) =>
      /** @type {HTMLElement} */ (document.querySelector(`[data-lane="${name}"]`));
    for (const item of items) {
      const title = `${clock(item.spans[0].start_ms)}  ${item.text}`;
      const mark = element("div", { title, "data-item": item.id }, ...this.#bars(item.spans));
      mark.onclick = () => onItem(item);
      this.#marks.set(item, lane(item.level).appendChild(mark));
    }
    const speech = lane("transcript");
    speech.append(element("div", {}, ...this.#bars(spansOf(utterances))), this.#sources);
    speech.onclick = ({ clientX }) => {
      const { left, width } = speech.getBoundingClientRect();
      onTime(((clientX - left) / width) * durationMs);
    };
    const playhead = part("playhead");
    playhead.hidden = !player.playable;
    player.addEventListener("time", () => {
      playhead.style.setProperty("--at", `${(100 * player.timeMs) / this.#durationMs}%`);
    });
  }

  /**
   * @param {Set<Item>} family
   * @param {import("./tree.js").Span[]} sources
   */
  show(family, sources) {
    for (const [item, mark] of this.#marks) mark.classList.toggle("chosen", family.has(item));
    this.#sources.replaceChildren(...this.#bars(sources));
  }

  /** @param {import("./tree.js").Span[]} spans */
  #bars(spans) {
    return spans.map(({ start_ms, end_ms }) => {
      const bar = element("span");
      bar.style.left = `${(100 * start_ms) / this.#durationMs}%`;
      bar.style.width = `${(100 * (end_ms - start_ms)) / this.#durationMs}%`;
      return bar;
    });
  }
}
