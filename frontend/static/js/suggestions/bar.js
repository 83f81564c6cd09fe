/** Offers a model's suggestion under the transcript. Nothing enters the draft until the person accepts it. */
import { api } from "../api.js";
import { element, part } from "../dom.js";
import { asApiError, assignmentUrl, untilAnswered } from "../workbench/assignment.js";
import { runShortcut } from "../workbench/keys.js";
import { extractPieces } from "./extract.js";
import { segmentPieces } from "./segments.js";

/**
 * What one key accepts or dismisses: a clip's extract, or one segment.
 * @template Draft
 * @typedef {object} Piece
 * @property {number[]} rows The utterances that it marks.
 * @property {string} text
 * @property {HTMLElement} [note] Goes in its first row.
 * @property {(draft: Draft) => Draft} addTo
 * @property {(draft: Draft) => boolean} isIn
 */

/** @typedef {import("../workbench/kind.js").Context<any>} Context */

/**
 * @param {number} id The assignment's.
 * @param {Context} context
 */
export async function offerSuggestion(id, context) {
  const ask = () => api("POST", assignmentUrl(id, "suggestion"), {});
  // The work goes on without it.
  const reply = await untilAnswered(ask, () => {}, context.signal).catch(asApiError);
  if (!reply?.suggestion || context.signal.aborted) return null;
  const piecesOf = context.assignment.clip === null ? segmentPieces : extractPieces;
  const pieces = piecesOf(reply.suggestion, context.assignment);
  return pieces.length ? new SuggestionBar(`earmark:suggestion:${id}`, context, pieces) : null;
}

export class SuggestionBar {
  #key;
  #context;
  #pieces;
  /** @type {Set<number>} The places of the pieces that were accepted or dismissed. */
  #settled;
  /** @type {WeakMap<object, number[]>} By the draft that accepting them replaced, so that undo offers them again. */
  #acceptedOn = new WeakMap();
  #text = element("span", { class: "suggestion-text", role: "status" });
  #count = element("span", { class: "muted" });
  #again = element("button", { type: "button", class: "button quiet small" }, "Show again");
  #choices;

  /**
   * @param {string} key Under which the tab remembers what is settled.
   * @param {Context} context
   * @param {Piece<any>[]} pieces
   */
  constructor(key, context, pieces) {
    this.#key = key;
    this.#context = context;
    this.#pieces = pieces;
    this.#settled = new Set(recall(key));
    const all = [
      { keys: ["E"], does: "Accept all", run: () => this.#accept(this.#open) },
      { keys: ["Z"], does: "Dismiss all", run: () => this.#settle(this.#open) },
    ];
    const view = { keys: ["V"], does: "View", run: () => this.#view() };
    this.shortcuts = [
      ...(pieces[0].rows.length ? [view] : []),
      { keys: ["Y"], does: "Accept", run: () => this.#accept(this.#current) },
      { keys: ["D"], does: "Dismiss", run: () => this.#settle(this.#current) },
      ...(pieces.length > 1 ? all : []),
    ];
    this.#choices = this.shortcuts.map(keyButton);
    this.#again.onclick = () => this.#settle([], new Set());
    const { transcript, signal } = context;
    const bar = element("section", { class: "suggestion", "aria-label": "Suggestion" });
    bar.append(element("strong", {}, "Suggestion"), this.#count, this.#text, ...this.#choices, this.#again);
    part("transcript").after(bar);
    signal.addEventListener("abort", () => bar.remove());
    addEventListener("keydown", (event) => runShortcut(event, this.shortcuts), { signal });
    transcript.addEventListener("cursor", () => this.#showBar(), { signal });
    this.show();
  }

  /** Call it when the draft has changed. */
  show() {
    const draft = this.#context.draft();
    for (const place of this.#acceptedOn.get(draft) ?? []) this.#settled.delete(place);
    this.#acceptedOn.delete(draft);
    remember(this.#key, [...this.#settled]);
    const open = new Set(this.#open);
    for (const [place, { rows, note }] of this.#pieces.entries()) {
      const elements = rows.map((index) => this.#context.transcript.row(index));
      for (const row of elements)
        row.classList.toggle(note ? "suggested-start" : "suggested", open.has(place));
      if (!open.has(place)) note?.remove();
      else if (note && !note.parentElement) elements[0].prepend(note);
    }
    this.#showBar();
  }

  get #open() {
    const draft = this.#context.draft();
    return [...this.#pieces.keys()].filter(
      (place) => !this.#settled.has(place) && !this.#pieces[place].isIn(draft),
    );
  }

  /** The open piece that the cursor is in, else the next one: a list of one, or of none. */
  get #current() {
    const { index } = this.#context.transcript.current;
    const here = this.#pieces.findLastIndex(({ rows }) => rows[0] <= index);
    const open = this.#open;
    return [...open.filter((place) => place >= here), ...open].slice(0, 1);
  }

  /** @param {number[]} places */
  #accept(places) {
    if (!places.length) return;
    const before = this.#context.draft();
    this.#context.change(places.reduce((draft, place) => this.#pieces[place].addTo(draft), before));
    // A draft that is being submitted takes no change.
    if (this.#context.draft() === before) return;
    this.#acceptedOn.set(before, places);
    this.#settle(places);
  }

  /**
   * @param {number[]} places
   * @param {Set<number>} [earlier]
   */
  #settle(places, earlier = this.#settled) {
    this.#settled = new Set([...earlier, ...places]);
    this.show();
    const [next] = this.#current;
    if (next !== undefined && this.#pieces.length > 1) this.#goTo(this.#pieces[next].rows[0]);
  }

  /** Goes round the marked rows, which may all be out of sight. */
  #view() {
    const rows = this.#current.flatMap((place) => this.#pieces[place].rows);
    const { index } = this.#context.transcript.current;
    if (rows.length) this.#goTo(rows.find((row) => row > index) ?? rows[0]);
  }

  /** @param {number} index */
  #goTo(index) {
    const { transcript, player } = this.#context;
    transcript.reveal(index, { atTop: true });
    // Otherwise the playback would soon carry the cursor back.
    player.seek(transcript.current.start_ms);
  }

  #showBar() {
    const [place] = this.#current;
    const done = place === undefined;
    const draft = this.#context.draft();
    const allIn = done && this.#pieces.every((piece) => piece.isIn(draft));
    const text = done
      ? allIn
        ? "Accepted. Change whatever you disagree with."
        : "Nothing is left to decide."
      : this.#pieces[place].text;
    // A screen reader would repeat text that was drawn again.
    if (this.#text.textContent !== text) this.#text.textContent = this.#text.title = text;
    this.#count.textContent = `${place + 1} of ${this.#pieces.length}`;
    this.#count.hidden = done || this.#pieces.length === 1;
    for (const button of this.#choices) button.hidden = done;
    this.#again.hidden = !done || allIn;
  }
}

/** @param {import("../workbench/keys.js").Shortcut} shortcut */
function keyButton({ keys: [key], does, run }) {
  const attributes = { type: "button", class: "button small", "aria-keyshortcuts": key };
  const button = element("button", attributes, does, element("kbd", { "aria-hidden": "true" }, key));
  button.onclick = run;
  return button;
}

/**
 * @param {string} key
 * @returns {number[]}
 */
function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "[]");
  } catch {
    return [];
  }
}

/**
 * @param {string} key
 * @param {number[]} settled
 */
function remember(key, settled) {
  try {
    sessionStorage.setItem(key, JSON.stringify(settled));
  } catch {
    // Without storage, a reload only offers them again.
  }
}
