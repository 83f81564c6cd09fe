/** Choosing whole words in the transcript, with a pointer or with the keys. */
import { light, textHolder } from "./lights.js";

/** @import { Stretch, Word, Words } from "./words.js" */

/**
 * @typedef {object} Listener
 * @property {(stretch: Stretch | null) => void} onChoosing The keys have moved, or stopped choosing.
 * @property {(stretch: Stretch) => void} onChosen
 */

export const WORD_KEYS = [
  { keys: ["←", "→", "↑", "↓"], does: "Move" },
  { keys: ["Shift+←", "Shift+→"], does: "More or fewer words" },
  { keys: ["Enter"], does: "Add them as a phrase" },
];

export class WordPicker {
  #transcript;
  #words;
  #listener;
  /** @type {{anchor: Word, head: Word, first: number, last: number} | null} */
  #choice = null;

  /**
   * @param {import("../../transcript.js").Transcript} transcript
   * @param {Words} words
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(transcript, words, listener, signal) {
    this.#transcript = transcript;
    this.#words = words;
    this.#listener = listener;
    const { element } = transcript;
    element.addEventListener("keydown", (event) => this.#press(event), { capture: true });
    element.addEventListener("focusout", () => this.stop());
    element.addEventListener("pointerdown", ({ button }) => {
      this.stop();
      // A drag may end outside the transcript. The wait lets its click pass while the words are still selected.
      const take = () => setTimeout(() => this.#takeSelection());
      if (button === 0) addEventListener("pointerup", take, { once: true, signal });
    });
    transcript.addEventListener("view", () => this.#light());
  }

  get choosing() {
    return this.#choice !== null;
  }

  /**
   * Starts at the cursor, and keeps between two utterances.
   * @param {number} first
   * @param {number} last
   */
  start(first, last) {
    this.#transcript.focus();
    const word = this.#words.edge(this.#transcript.current.index, 1, first, last);
    if (word) this.#choose({ anchor: word, head: word, first, last });
  }

  stop() {
    if (!this.#choice) return;
    this.#choice = null;
    this.#light();
    this.#listener.onChoosing(null);
  }

  /** @returns {Stretch | null} */
  get #stretch() {
    if (!this.#choice) return null;
    const { anchor, head } = this.#choice;
    return (anchor.index - head.index || anchor.start - head.start) > 0 ? [head, anchor] : [anchor, head];
  }

  /** @param {{anchor: Word, head: Word, first: number, last: number}} choice */
  #choose(choice) {
    this.#choice = choice;
    this.#transcript.reveal(choice.head.index);
    this.#light();
    this.#listener.onChoosing(this.#stretch);
  }

  #light() {
    light(this.#transcript, "choosing", this.#stretch ? [this.#stretch] : []);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [choice, stretch] = [this.#choice, this.#stretch];
    if (!choice || !stretch || ["Shift", " "].includes(event.key)) return;
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const head = plain ? this.#destination(event.key, choice) : null;
    if (head) {
      this.#choose({ ...choice, head, anchor: event.shiftKey ? choice.anchor : head });
    } else {
      // Any other key ends the choosing, and then does what it always does.
      this.stop();
      if (event.key !== "Enter") return;
      this.#listener.onChosen(stretch);
      if (!plain) return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {string} key
   * @param {{head: Word, first: number, last: number}} choice
   * @returns {Word | null} Null if the key does not move.
   */
  #destination(key, { head, first, last }) {
    const words = this.#words;
    const right = textHolder(this.#transcript, head.index).matches(":dir(rtl)") ? -1 : 1;
    /** @type {Record<string, () => Word | undefined>} */
    const moves = {
      ArrowRight: () => words.beside(head, right, first, last),
      ArrowLeft: () => words.beside(head, right > 0 ? -1 : 1, first, last),
      ArrowDown: () => words.edge(head.index + 1, 1, first, last),
      ArrowUp: () => words.of((words.edge(head.index - 1, -1, first, last) ?? head).index)[0],
      Home: () => words.of(head.index)[0],
      End: () => words.of(head.index).at(-1),
    };
    return key in moves ? (moves[key]() ?? head) : null;
  }

  #takeSelection() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const touched = this.#transcript.nearView.flatMap(({ index }) => this.#wordsUnder(range, index));
    if (!touched.length) return;
    selection.removeAllRanges();
    this.#listener.onChosen([touched[0], touched[touched.length - 1]]);
  }

  /**
   * @param {Range} range
   * @param {number} index
   */
  #wordsUnder(range, index) {
    const holder = textHolder(this.#transcript, index);
    if (!range.intersectsNode(holder)) return [];
    const offsetOf = (/** @type {Node} */ node, /** @type {number} */ offset) => {
      const before = new Range();
      before.setStart(holder, 0);
      before.setEnd(node, offset);
      return before.toString().length;
    };
    const { startContainer, startOffset, endContainer, endOffset } = range;
    const from = holder.contains(startContainer) ? offsetOf(startContainer, startOffset) : 0;
    const to = holder.contains(endContainer) ? offsetOf(endContainer, endOffset) : Infinity;
    return this.#words.of(index).filter(({ start, end }) => end > from && start < to);
  }
}
