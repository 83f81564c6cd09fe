/** One segment's phrases, most important first, to reorder with the keys or by dragging. */
import { element, icon } from "../../dom.js";
import { findingLine } from "./rule-check.js";

/** @import { Finding } from "./rule-check.js" */

/**
 * @typedef {object} Listener
 * @property {(phrases: string[]) => void} onChange
 * @property {(phrase: string) => void} onEdit
 * @property {() => void} onLeave The focus has nowhere to be in the list.
 */

export const RANKING_KEYS = [
  { keys: ["Shift+↑", "Shift+↓"], does: "Rank higher or lower" },
  { keys: ["Enter"], does: "Reword" },
  { keys: ["Delete"], does: "Remove" },
];

export class Ranking {
  #list;
  #listener;
  /** @type {string[]} */
  #phrases = [];
  #drawn = "";
  /** @type {HTMLElement | null} */
  #dragged = null;

  /**
   * @param {HTMLElement} list
   * @param {Listener} listener
   */
  constructor(list, listener) {
    this.#list = list;
    this.#listener = listener;
    list.onkeydown = (event) => this.#press(event);
    list.onpointerdown = (event) => this.#drag(event);
  }

  /**
   * @param {string[]} phrases
   * @param {Finding[]} findings
   */
  show(phrases, findings) {
    const drawn = JSON.stringify([phrases, findings]);
    if (drawn === this.#drawn || this.#dragged) return;
    const focused = this.#rankOf(document.activeElement);
    const earlier = this.#phrases;
    [this.#drawn, this.#phrases] = [drawn, phrases];
    this.#list.replaceChildren(...phrases.map((phrase, rank) => this.#row(phrase, rank, findings)));
    if (focused >= 0) {
      const rank = phrases.indexOf(earlier[focused]);
      this.focus(rank < 0 ? focused : rank);
    } else if (earlier.length && phrases.length === earlier.length + 1 && phrases[0] === earlier[0]) {
      this.#list.scrollTop = this.#list.scrollHeight;
    }
  }

  focus(rank = 0) {
    const row = this.#list.children[Math.min(Math.max(rank, 0), this.#phrases.length - 1)];
    if (row instanceof HTMLElement) row.focus();
    else this.#listener.onLeave();
  }

  /**
   * @param {string} phrase
   * @param {number} rank
   * @param {Finding[]} findings
   */
  #row(phrase, rank, findings) {
    const attributes = { type: "button", class: "button quiet small", tabindex: "-1" };
    const remove = element("button", { ...attributes, "aria-label": `Remove ${phrase}` }, icon("close"));
    remove.onclick = () => this.#remove(rank);
    const text = element("span", { class: "segments-phrase", dir: "auto" }, phrase);
    text.ondblclick = () => this.#listener.onEdit(phrase);
    const lines = findings.filter((finding) => finding.phrase === phrase).map(findingLine);
    return element("li", { tabindex: rank ? "-1" : "0" }, text, remove, ...lines);
  }

  /** @param {EventTarget | null} target */
  #rankOf(target) {
    return [...this.#list.children].findIndex((row) => row.contains(/** @type {Node} */ (target)));
  }

  /** @param {number} rank */
  #remove(rank) {
    this.#listener.onChange(this.#phrases.toSpliced(rank, 1));
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #move(from, to) {
    if (to === from || !(to in this.#phrases)) return;
    this.#listener.onChange(this.#phrases.toSpliced(from, 1).toSpliced(to, 0, this.#phrases[from]));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey) return;
    const rank = this.#rankOf(event.target);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step && event.shiftKey) this.#move(rank, rank + step);
    else if (step) this.focus(rank + step);
    else if (event.key === "Enter") this.#listener.onEdit(this.#phrases[rank]);
    else if (event.key === "Delete" || event.key === "Backspace") this.#remove(rank);
    else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} pressed */
  #drag({ target, button }) {
    const list = this.#list;
    const from = this.#rankOf(target);
    if (button || from < 0 || /** @type {Element} */ (target).closest("button")) return;
    const row = /** @type {HTMLElement} */ (list.children[from]);
    const dragging = new AbortController();
    const follow = (/** @type {PointerEvent} */ { clientY }) => {
      this.#dragged = row;
      row.classList.add("dragged");
      const below = [...list.children].find((other) => {
        const { top, height } = other.getBoundingClientRect();
        return other !== row && clientY < top + height / 2;
      });
      if ((below ?? null) !== row.nextElementSibling) list.insertBefore(row, below ?? null);
      row.scrollIntoView({ block: "nearest" });
    };
    const drop = () => {
      dragging.abort();
      this.#dragged = null;
      row.classList.remove("dragged");
      if (!row.isConnected) return;
      const to = this.#rankOf(row);
      this.#move(from, to);
      this.focus(to);
    };
    addEventListener("pointermove", follow, { signal: dragging.signal });
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, drop, { signal: dragging.signal });
  }
}
