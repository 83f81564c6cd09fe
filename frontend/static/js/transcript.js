/**
 * A list of utterances that lights the spoken one and keeps it in view. Its styles are in css/transcript.css.
 *
 *     const transcript = new Transcript(utterances, player, { language: "en" });
 *     container.append(transcript.element); // It scrolls by itself: give the container a height.
 *     transcript.select([3, 12]);
 *
 * A click on a time plays from there. A click on the rest of a row calls `onChoose`, or plays if there is none.
 * `row(index)` is an utterance's element, for a page to add to. A cursor marks the row that keys act on:
 * the arrows move it and Enter plays from it. It travels with the playback until the person moves it or scrolls.
 * It fires "cursor" when that moves, and "view" when `nearView` changes or a row's text nodes are replaced.
 */
import { element } from "./dom.js";
import { clock } from "./format.js";

/**
 * @typedef {object} Utterance
 * @property {number} index Its position in the recording.
 * @property {number} start_ms
 * @property {number} end_ms
 * @property {string} text
 * @property {number} word_count
 * @property {string} [speaker]
 * @property {[number, number, string][]} [words] Start, end and text.
 * @property {boolean} [estimated] Its times are a guess, so it is never lit.
 */

const SPEAKER_COLOURS = 6;
const FOLLOW_AGAIN_MS = 8000;
const SCROLL_KEYS = ["PageUp", "PageDown"];
const ROWS_IN_BLOCK = 25;
let listsMade = 0;

export class Transcript extends EventTarget {
  /** While it gives true, the playback leaves the cursor and the view where they are. */
  isHeld = () => false;
  #utterances;
  #player;
  #rows;
  #positions;
  #cursor = 0;
  #following = true;
  #followTimer = 0;
  /** @type {Map<number, HTMLElement[]>} The lit rows by position, each with its words. */
  #lit = new Map();
  /** @type {Set<number>} */
  #selected = new Set();
  /** @type {Set<number>} The first position of each block of rows that is in view or close to it. */
  #nearBlocks = new Set();
  #list = element("div", {
    class: "transcript-list",
    role: "listbox",
    tabindex: "0",
    "aria-label": "Transcript",
  });
  #scroller = element("div", { class: "transcript-scroller", tabindex: "-1" }, this.#list);
  #follow = element(
    "button",
    { type: "button", class: "button small transcript-follow" },
    "Follow the playback",
  );

  /**
   * @param {Utterance[]} utterances
   * @param {import("./player.js").Player} player
   * @param {{language?: string, onChoose?: (utterance: Utterance) => void, selectsWords?: boolean}} [options]
   *   Unless it `selectsWords`, two quick clicks choose twice.
   */
  constructor(utterances, player, { language = "", onChoose, selectsWords = false } = {}) {
    super();
    this.#utterances = utterances;
    this.#player = player;
    this.#positions = new Map(utterances.map(({ index }, position) => [index, position]));
    this.#rows = makeRows(utterances);
    const idPrefix = `transcript-${listsMade++}`;
    for (const [position, row] of this.#rows.entries()) {
      Object.assign(row, { id: `${idPrefix}-${position}`, role: "option", ariaSelected: "false" });
    }
    this.#appendInBlocks();
    this.#list.ariaMultiSelectable = "true";
    this.#scroller.lang = language;
    this.element = element("div", { class: "transcript" }, this.#scroller, this.#follow);
    this.#placeCursor(0);

    this.#list.onclick = (event) => this.#click(/** @type {HTMLElement} */ (event.target), onChoose);
    if (onChoose && !selectsWords) {
      this.#list.onmousedown = (event) => void (event.detail > 1 && event.preventDefault());
    }
    this.#list.onkeydown = (event) => this.#press(event);
    this.#follow.onclick = () => this.follow();
    for (const type of ["wheel", "touchmove", "pointerdown"]) {
      this.#scroller.addEventListener(type, () => this.#stopFollowing(), { passive: true });
    }
    // Someone who scrolled away and is still aiming at a row does not want it to move.
    this.#scroller.onpointermove = () => void (this.#following || this.#stopFollowing());
    player.addEventListener("time", () => this.#light());
    player.addEventListener("seek", () => this.follow());
    player.addEventListener("state", () => this.#showPlayback());
    this.#showPlayback();
  }

  /** The utterance under the cursor. */
  get current() {
    return this.#utterances[this.#cursor];
  }

  /** The utterances that are in view or close to it, in order. */
  get nearView() {
    const firsts = [...this.#nearBlocks];
    return this.#utterances.slice(Math.min(...firsts), Math.max(...firsts) + ROWS_IN_BLOCK);
  }

  /** @param {number} index */
  row(index) {
    return this.#rows[this.#positions.get(index) ?? -1];
  }

  /** @param {Iterable<number>} indices Highlighted, in place of the earlier ones. */
  select(indices) {
    const selected = new Set(indices);
    for (const index of new Set([...this.#selected, ...selected])) {
      this.row(index)?.setAttribute("aria-selected", String(selected.has(index)));
    }
    this.#selected = selected;
  }

  /** @param {number} step Rows down, or up if negative. */
  move(step) {
    this.#placeCursor(Math.min(Math.max(this.#cursor + step, 0), this.#rows.length - 1));
    this.#stopFollowing();
    this.#rows[this.#cursor]?.scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  /**
   * @param {number} index The utterance to put the cursor on and bring into view.
   * @param {{atTop?: boolean}} [options] `atTop` shows what follows it.
   */
  reveal(index, { atTop = false } = {}) {
    this.move((this.#positions.get(index) ?? this.#cursor) - this.#cursor);
    if (atTop) this.#rows[this.#cursor].scrollIntoView({ block: "start", behavior: "instant" });
  }

  focus() {
    this.#list.focus({ preventScroll: true });
  }

  /** Goes back to keeping the spoken utterance in view. */
  follow() {
    clearTimeout(this.#followTimer);
    this.#following = true;
    this.#showPlayback();
    this.#light();
    this.#keepUp();
  }

  /** @param {Utterance[]} utterances Shown above the list, read-only. An empty array hides them. */
  showBefore(utterances) {
    this.#scroller.querySelector(".transcript-before")?.remove();
    if (!utterances.length) return;
    const attributes = { class: "transcript-before", role: "group", "aria-label": "Before this clip" };
    this.#scroller.prepend(element("div", attributes, ...makeRows(utterances)));
    this.#stopFollowing();
    this.#scroller.scrollTop = 0;
  }

  /** The browser lays out only the blocks near the view, which keeps thousands of rows quick. */
  #appendInBlocks() {
    const watcher = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          this.#nearBlocks[isIntersecting ? "add" : "delete"](Number(target.getAttribute("data-first")));
        }
        this.dispatchEvent(new Event("view"));
      },
      { root: this.#scroller, rootMargin: "50% 0px" },
    );
    for (let first = 0; first < this.#rows.length; first += ROWS_IN_BLOCK) {
      const rows = this.#rows.slice(first, first + ROWS_IN_BLOCK);
      const block = element("div", { class: "transcript-block", "data-first": String(first) }, ...rows);
      block.style.setProperty("--rows", String(rows.length));
      watcher.observe(this.#list.appendChild(block));
    }
  }

  /**
   * @param {HTMLElement} target
   * @param {(utterance: Utterance) => void} [onChoose]
   */
  #click(target, onChoose) {
    const row = /** @type {HTMLElement | null} */ (target.closest(".utterance"));
    // A drag that selects words is not a click on their row.
    if (!row || (row.contains(getSelection()?.anchorNode ?? null) && !getSelection()?.isCollapsed)) return;
    this.#placeCursor(this.#rows.indexOf(/** @type {HTMLDivElement} */ (row)));
    const onTime = target.closest(".utterance-time") && this.#player.playable;
    if (onChoose && !onTime) onChoose(this.current);
    else this.#player.play(this.current.start_ms);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target !== this.#list) return;
    if (SCROLL_KEYS.includes(event.key)) this.#stopFollowing();
    const step = { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }[event.key];
    if (step) this.move(step);
    else if (event.key === "Enter") this.#player.play(this.current.start_ms);
    else return;
    event.preventDefault();
  }

  /** @param {number} position */
  #placeCursor(position) {
    const row = this.#rows[position];
    if (!row) return;
    this.#rows[this.#cursor].classList.remove("cursor");
    this.#cursor = position;
    row.classList.add("cursor");
    this.#list.setAttribute("aria-activedescendant", row.id);
    this.dispatchEvent(new Event("cursor"));
  }

  #stopFollowing() {
    this.#following = false;
    this.#showPlayback();
    clearTimeout(this.#followTimer);
    this.#followTimer = setTimeout(() => {
      this.#following = true;
      this.#showPlayback();
    }, FOLLOW_AGAIN_MS);
  }

  #showPlayback() {
    this.element.classList.toggle("playable", this.#player.playable);
    this.#follow.hidden = this.#following || !this.#player.playing;
  }

  #light() {
    const now = this.#player.state === "ready" ? this.#player.timeMs : -1;
    let begun = false;
    // People talk over each other, so several rows can be lit at once.
    for (const [position, utterance] of this.#utterances.entries()) {
      const spoken = utterance.start_ms <= now && now < utterance.end_ms && !utterance.estimated;
      if (spoken === this.#lit.has(position)) continue;
      const row = this.#rows[position];
      row.ariaCurrent = spoken ? "true" : null;
      if (spoken) this.#lit.set(position, wordsOf(row, utterance));
      else this.#lit.delete(position);
      begun ||= spoken;
    }
    for (const word of this.#list.querySelectorAll(".word.spoken")) {
      if (!isSpoken(/** @type {HTMLElement} */ (word), now)) word.classList.remove("spoken");
    }
    for (const word of [...this.#lit.values()].flat()) word.classList.toggle("spoken", isSpoken(word, now));
    if (!begun) return;
    this.dispatchEvent(new Event("view"));
    if (this.#following && this.#player.playing && !this.isHeld()) this.#keepUp();
  }

  #keepUp() {
    if (!this.#lit.size) return;
    this.#placeCursor(Math.max(...this.#lit.keys()));
    const row = this.#rows[this.#cursor].getBoundingClientRect();
    const view = this.#scroller.getBoundingClientRect();
    // Rows stay still under the pointer until the spoken one nears the edge.
    if (row.top < view.top || row.bottom > view.bottom - view.height / 6) {
      const top = row.top - view.top - view.height / 4;
      this.#scroller.scrollBy({ top, behavior: Math.abs(top) > view.height ? "instant" : "auto" });
    }
  }
}

/** @param {Utterance[]} utterances */
function makeRows(utterances) {
  const speakers = [...new Set(utterances.map(({ speaker }) => speaker).filter(Boolean))].sort();
  const widest = speakers.reduce((width, speaker = "") => Math.max(width, speaker.length), 0);
  return utterances.map(({ index, start_ms, estimated, speaker, text }, position) => {
    const time = element("span", { class: "utterance-time" }, `${estimated ? "~" : ""}${clock(start_ms)}`);
    const row = element("div", { class: "utterance", "data-index": String(index) }, time);
    if (speakers.length) {
      const name = element("span", { class: "utterance-speaker", title: speaker ?? "" }, speaker ?? "");
      name.dataset.colour = String(speakers.indexOf(speaker) % SPEAKER_COLOURS);
      name.classList.toggle("repeated", speaker === utterances[position - 1]?.speaker);
      name.style.width = `${Math.min(widest, 12) + 2}ch`;
      row.append(name);
    }
    row.append(element("span", { class: "utterance-text", dir: "auto" }, text));
    return row;
  });
}

/**
 * Wraps a row's timed words the first time that it is lit, leaving its text as it was.
 * @param {HTMLElement} row
 * @param {Utterance} utterance
 */
function wordsOf(row, { text, words }) {
  const holder = /** @type {HTMLElement} */ (row.querySelector(".utterance-text"));
  if (words && !holder.childElementCount) {
    holder.replaceChildren();
    let done = 0;
    for (const [start, end, written] of words) {
      const word = written.trim();
      const found = text.indexOf(word, done);
      if (found < 0) continue;
      const attributes = { class: "word", "data-start": String(start), "data-end": String(end) };
      holder.append(text.slice(done, found), element("span", attributes, word));
      done = found + word.length;
    }
    holder.append(text.slice(done));
  }
  return /** @type {HTMLElement[]} */ ([...holder.querySelectorAll(".word")]);
}

/**
 * @param {HTMLElement} word
 * @param {number} now
 */
function isSpoken(word, now) {
  return Number(word.dataset.start) <= now && now < Number(word.dataset.end);
}
