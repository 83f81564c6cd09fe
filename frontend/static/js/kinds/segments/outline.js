/** The two places that list every segment: the outline, and the headings in the transcript. */
import { element, icon } from "../../dom.js";
import { clock } from "../../format.js";

/** @import { Transcript, Utterance } from "../../transcript.js" */

/**
 * @typedef {object} Listed
 * @property {number} first
 * @property {number} last
 * @property {string[]} keyphrases
 * @property {keyof typeof STATES} state
 */

const STATES = {
  todo: { name: "To do", icon: null },
  block: { name: "To fix", icon: "close" },
  warn: { name: "Has a warning", icon: "alert" },
  done: { name: "Done", icon: "check" },
  off: { name: "Off-topic", icon: "check" },
};

/** @param {Listed} segment */
export const isLeft = ({ state }) => state === "todo" || state === "block";

/** Keeps one element for each segment, and redraws only those that changed, since there may be hundreds. */
class Listing {
  /** @type {Map<number, {shown: HTMLElement, number: Text, look: string}>} */
  #drawn = new Map();
  #draw;
  #insert;

  /**
   * @param {(segment: Listed, number: Text) => HTMLElement} draw
   * @param {(shown: HTMLElement, segment: Listed, previous?: HTMLElement) => void} insert
   */
  constructor(draw, insert) {
    this.#draw = draw;
    this.#insert = insert;
  }

  /**
   * @param {Listed[]} segments
   * @param {number} current
   * @returns {HTMLElement} The current segment's.
   */
  show(segments, current) {
    const earlier = this.#drawn;
    this.#drawn = new Map();
    /** @type {HTMLElement[]} */
    const all = [];
    for (const [place, segment] of segments.entries()) {
      const look = [segment.last, segment.state, ...segment.keyphrases].join("\n");
      let drawn = earlier.get(segment.first);
      if (drawn?.look === look) {
        earlier.delete(segment.first);
      } else {
        const number = new Text();
        drawn = { shown: this.#draw(segment, number), number, look };
        Object.assign(drawn.shown.dataset, { segment: segment.first, state: segment.state });
        this.#insert(drawn.shown, segment, all.at(-1));
      }
      if (drawn.number.data !== String(place + 1)) drawn.number.data = String(place + 1);
      if (Boolean(drawn.shown.ariaCurrent) !== (place === current)) {
        drawn.shown.ariaCurrent = place === current ? "true" : null;
      }
      this.#drawn.set(segment.first, drawn);
      all.push(drawn.shown);
    }
    for (const { shown } of earlier.values()) shown.remove();
    return all[current];
  }
}

/**
 * @param {HTMLElement} list
 * @param {Utterance[]} utterances
 * @param {(first: number) => void} onChoose
 */
export function outline(list, utterances, onChoose) {
  const listing = new Listing(
    ({ first, last, keyphrases, state }, number) => {
      const { name, icon: sign } = STATES[state];
      const gist = state === "off" ? name : keyphrases.join(" · ") || utterances[first].text;
      const times = `${clock(utterances[first].start_ms)}–${clock(utterances[last].end_ms)}`;
      const item = element(
        "button",
        { type: "button", tabindex: "-1" },
        element("span", { class: "segments-state", role: "img", "aria-label": name }, sign ? icon(sign) : ""),
        element("span", { class: "segments-gist", dir: "auto", title: gist }, gist),
        element("span", { class: "segments-when" }, number, ` · ${times}`),
      );
      item.onclick = () => onChoose(first);
      return item;
    },
    (item, _, previous) => (previous ? previous.after(item) : list.prepend(item)),
  );
  /** @type {HTMLElement | undefined} */
  let shown;
  return (/** @type {Listed[]} */ segments, /** @type {number} */ current) => {
    const item = listing.show(segments, current);
    // It waits for the frame, whose layout it then shares.
    if (item !== shown) requestAnimationFrame(() => shown?.scrollIntoView({ block: "nearest" }));
    shown = item;
  };
}

/**
 * @param {Transcript} transcript
 * @param {string} name Such as "Paragraph".
 */
export function headings(transcript, name) {
  const listing = new Listing(
    ({ first, keyphrases, state }, number) => {
      const phrases = keyphrases.map((phrase) =>
        element("span", { class: "segments-chip", dir: "auto" }, phrase),
      );
      const tone = { todo: "", off: "", block: "danger" }[/** @type {string} */ (state)];
      return element(
        "div",
        // The panel says all of this to a screen reader, and a listbox may hold only options.
        { class: "segments-heading", "aria-hidden": "true" },
        element("strong", {}, `${name} `, number),
        tone === undefined ? "" : element("span", { class: `badge ${tone}` }, STATES[state].name),
        element("span", { class: "segments-chips" }, ...phrases),
        first ? cutHandle(first) : "",
      );
    },
    (heading, { first }) => transcript.row(first).before(heading),
  );
  return listing.show.bind(listing);
}

/**
 * What is clicked to split or join at an utterance. The CSS names it, so that it is no part of the row's text.
 * @param {number} index
 */
export function cutHandle(index) {
  return element("span", { class: "segments-cut", "data-cut": String(index), "aria-hidden": "true" });
}
