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

const ITEM_REM = 2.75;
const SPARE_ITEMS = 6;

const STATES = {
  todo: { name: "To do", icon: null },
  block: { name: "To fix", icon: "close" },
  warn: { name: "Has a warning", icon: "alert" },
  done: { name: "Done", icon: "check" },
  off: { name: "Off-topic", icon: "check" },
};

/** @param {Listed} segment */
export const isLeft = ({ state }) => state === "todo" || state === "block";

/**
 * Each run of finished segments, for the timeline.
 * @param {Listed[]} segments
 * @param {Utterance[]} utterances
 */
export function finishedSpans(segments, utterances) {
  const spans = [];
  for (const [place, segment] of segments.entries()) {
    if (isLeft(segment)) continue;
    if (!place || isLeft(segments[place - 1])) {
      spans.push({ start_ms: utterances[segment.first].start_ms, end_ms: 0, word_count: 1 });
    }
    spans[spans.length - 1].end_ms = utterances[segment.last].end_ms;
  }
  return spans;
}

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
   * @param {number} [from] Only the places from here are drawn.
   * @param {number} [to] And only up to here, which is left out.
   */
  show(segments, current, from = 0, to = segments.length) {
    const earlier = this.#drawn;
    this.#drawn = new Map();
    /** @type {HTMLElement | undefined} */
    let previous;
    for (let place = from; place < to; place++) {
      const segment = segments[place];
      const look = [segment.last, segment.state, ...segment.keyphrases].join("\n");
      let drawn = earlier.get(segment.first);
      if (drawn?.look === look) {
        earlier.delete(segment.first);
      } else {
        const number = new Text();
        drawn = { shown: this.#draw(segment, number), number, look };
        Object.assign(drawn.shown.dataset, { segment: segment.first, state: segment.state });
        this.#insert(drawn.shown, segment, previous);
      }
      if (drawn.number.data !== String(place + 1)) drawn.number.data = String(place + 1);
      if (Boolean(drawn.shown.ariaCurrent) !== (place === current)) {
        drawn.shown.ariaCurrent = place === current ? "true" : null;
      }
      this.#drawn.set(segment.first, drawn);
      previous = drawn.shown;
    }
    for (const { shown } of earlier.values()) shown.remove();
  }
}

/**
 * Its items are all one height, so only those near the view need be drawn.
 * @param {HTMLElement} scroller
 * @param {Utterance[]} utterances
 * @param {(first: number) => void} onChoose
 */
export function outline(scroller, utterances, onChoose) {
  const list = scroller.appendChild(element("div"));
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
  let shown = { segments: /** @type {Listed[]} */ ([]), current: -1 };
  let top = 0;
  const itemHeight = ITEM_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const draw = () => {
    const { segments, current } = shown;
    const from = Math.min(Math.max(Math.floor(top / itemHeight) - SPARE_ITEMS, 0), segments.length);
    const to = Math.min(from + Math.ceil(screen.height / itemHeight) + 2 * SPARE_ITEMS, segments.length);
    list.style.paddingTop = `${from * itemHeight}px`;
    list.style.height = `${segments.length * itemHeight}px`;
    listing.show(segments, current, from, to);
  };
  const keepInView = () => {
    const [start, end] = [(shown.current - 1) * itemHeight, (shown.current + 2) * itemHeight];
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, end - scroller.clientHeight), start);
  };
  list.style.setProperty("--item-height", `${itemHeight}px`);
  scroller.onscroll = () => {
    top = scroller.scrollTop;
    draw();
  };
  return (/** @type {Listed[]} */ segments, /** @type {number} */ current) => {
    // It waits for the frame, whose layout it then shares.
    if (current !== shown.current) requestAnimationFrame(keepInView);
    shown = { segments, current };
    draw();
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
