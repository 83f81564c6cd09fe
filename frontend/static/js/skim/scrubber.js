/**
 * Makes an element a timeline of a recording: a pointer, a finger or the arrow keys show each clip's extract.
 * Everything is in memory, so showing one makes no request. Its styles are in css/skim.css.
 */
import { element } from "../dom.js";
import { counted } from "../format.js";
import { timesOf, titleOf, whyEmpty } from "./previews.js";

/**
 * @typedef {import("./previews.js").Previews} Previews
 * @typedef {import("./previews.js").ClipPreview} ClipPreview
 */

const SVG = "http://www.w3.org/2000/svg";
const PIXELS_A_BAR = 5;
const MARGIN = 8;
const TAP_SLOP = 8;
const MOST_LINES = 6;

const card = element("div", { class: "card skim-preview", "aria-hidden": "true", hidden: "" });
document.body.append(card);
/** @type {Scrubber | null} Whose clip the card shows. */
let showing = null;
addEventListener("keydown", (event) => event.key === "Escape" && showing?.hide());
addEventListener(
  "pointerdown",
  ({ target }) => showing?.element.contains(/** @type {Node} */ (target)) || showing?.hide(),
);

export class Scrubber {
  #previews;
  #onChoose;
  #position = 0;
  /** The time under the pointer, which decides the chapter. */
  #ms = 0;
  #shown = "";
  #sketch = document.createElementNS(SVG, "svg");
  #band = element("div", { class: "skim-band", hidden: "" });

  /**
   * @param {HTMLElement} track
   * @param {Previews} previews
   * @param {string} label
   * @param {(clip: ClipPreview, ms: number) => void} onChoose On a click, Enter, or a second tap.
   */
  constructor(track, previews, label, onChoose) {
    this.element = track;
    this.#previews = previews;
    this.#onChoose = onChoose;
    this.#sketch.setAttribute("class", "skim-sketch");
    this.#sketch.setAttribute("preserveAspectRatio", "none");
    track.classList.add("skim-track");
    track.append(this.#sketch, this.#band);
    Object.assign(track, { role: "slider", tabIndex: 0, ariaLabel: label, ariaValueMin: "0" });
    this.update(previews);

    let chooses = false;
    let downAt = 0;
    track.onpointerdown = (event) => {
      const before = showing === this ? this.#position : -1;
      this.#point(event);
      chooses = event.pointerType === "mouse" || before === this.#position;
      downAt = event.clientX;
    };
    track.onpointermove = (event) => this.#point(event);
    track.onclick = (event) => chooses && Math.abs(event.clientX - downAt) < TAP_SLOP && this.#choose();
    track.onpointerleave = (event) => event.pointerType !== "touch" && this.hide();
    track.onpointercancel = track.onblur = () => this.hide();
    track.onfocus = () => track.matches(":focus-visible") && this.#step(0);
    track.onkeydown = (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const step = { ArrowRight: 1, ArrowLeft: -1, End: Infinity, Home: -Infinity }[event.key];
      if (step) this.#step(step);
      else if (event.key === "Enter") this.#choose();
      else return;
      event.preventDefault();
    };
  }

  /** @param {Previews} previews */
  update(previews) {
    this.#previews = previews;
    this.element.ariaValueMax = String(Math.max(previews.clips.length - 1, 0));
    this.#draw();
    this.#describe();
    this.#shown = "";
    if (showing === this) this.#show();
  }

  hide() {
    this.#band.hidden = true;
    if (showing !== this) return;
    card.hidden = true;
    showing = null;
  }

  /** @param {PointerEvent} event */
  #point({ clientX }) {
    const { left, width } = this.element.getBoundingClientRect();
    this.#ms = ((clientX - left) / width) * this.#previews.duration_ms;
    const following = this.#previews.clips.findIndex((clip) => clip.start_ms > this.#ms);
    this.#position = Math.max((following < 0 ? this.#previews.clips.length : following) - 1, 0);
    this.#show();
  }

  /** @param {number} step */
  #step(step) {
    const { clips } = this.#previews;
    this.#position = Math.max(Math.min(this.#position + step, clips.length - 1), 0);
    const clip = clips[this.#position];
    this.#ms = clip?.extract[0]?.start_ms ?? clip?.start_ms ?? 0;
    this.#show();
  }

  #choose() {
    const clip = this.#previews.clips[this.#position];
    this.hide();
    if (clip) this.#onChoose(clip, this.#ms);
  }

  #show() {
    const { clips, chapters, language, duration_ms } = this.#previews;
    const clip = clips[this.#position];
    if (!clip) return;
    const chapter = chapters.find(({ start_ms, end_ms }) => start_ms <= this.#ms && this.#ms < end_ms);
    const shown = `${clip.number} ${chapter?.first}`;
    if (showing !== this || shown !== this.#shown) {
      showing?.hide();
      [showing, this.#shown] = [this, shown];
      const lines = clip.extract.map(({ text }) => element("p", { dir: "auto", lang: language }, text));
      const more = lines.splice(MOST_LINES).length;
      if (more) lines.push(element("p", { class: "hint" }, `and ${counted(more, "more utterance")}`));
      card.replaceChildren(
        element("header", {}, element("strong", {}, timesOf(clip)), creditOf(clip)),
        chapter ? element("h3", { dir: "auto" }, titleOf(chapter)) : "",
        ...(lines.length ? lines : [element("p", { class: "muted" }, whyEmpty(clip))]),
      );
      card.hidden = this.#band.hidden = false;
      place(this.#band, clip, duration_ms);
      this.#describe();
    }
    this.#placeCard();
  }

  /** Below the track if there is room, and else on the side that has more. */
  #placeCard() {
    const track = this.element.getBoundingClientRect();
    const [above, below] = [track.top - 2 * MARGIN, innerHeight - track.bottom - 2 * MARGIN];
    card.style.maxHeight = `${Math.max(above, below)}px`;
    const { offsetWidth: width, offsetHeight: height } = card;
    const centre = track.left + (track.width * this.#ms) / (this.#previews.duration_ms || 1);
    const x = Math.max(Math.min(centre - width / 2, document.body.clientWidth - width - MARGIN), MARGIN);
    const y = height <= below || below > above ? track.bottom + MARGIN : track.top - MARGIN - height;
    card.style.translate = `${Math.round(x + scrollX)}px ${Math.round(y + scrollY)}px`;
  }

  #describe() {
    const clip = this.#previews.clips[this.#position];
    const said = clip?.extract.map(({ text }) => text).join(" ");
    this.element.ariaValueNow = String(this.#position);
    this.element.ariaValueText = clip
      ? `${timesOf(clip)}. ${said || whyEmpty(clip)} ${clip.credit}`
      : "No clip has closed yet.";
  }

  /** A bar is as tall as the talk is dense there. */
  #draw() {
    const { clips, duration_ms } = this.#previews;
    const parts = clips.flatMap(({ pace, start_ms, end_ms }) =>
      pace.map((words, n) => ({ words, ms: start_ms + ((n + 0.5) / pace.length) * (end_ms - start_ms) })),
    );
    const room = Math.floor(this.element.clientWidth / PIXELS_A_BAR);
    const partMs = clips.length ? (clips[0].end_ms - clips[0].start_ms) / clips[0].pace.length : Infinity;
    const count = Math.max(Math.min(Math.floor(duration_ms / (partMs || 1)), room), 1);
    const barAt = (/** @type {number} */ ms) =>
      Math.min(Math.floor((count * ms) / (duration_ms || 1)), count - 1);
    const bars = Array.from({ length: count }, () => ({ words: 0, parts: 0 }));
    for (const { words, ms } of parts) {
      bars[barAt(ms)].words += words;
      bars[barAt(ms)].parts++;
    }
    const heights = bars.map(({ words, parts }) => words / (parts || 1));
    const tallest = Math.max(...heights, 1);
    const path = document.createElementNS(SVG, "path");
    const strokes = heights.map(
      (each, n) => `M${n + 0.5} ${50 - (45 * each) / tallest}v${(90 * each) / tallest}`,
    );
    path.setAttribute("d", strokes.join(""));
    path.style.strokeWidth = `${Math.min((0.6 * this.element.clientWidth) / count, 6)}px`;
    this.#sketch.setAttribute("viewBox", `0 0 ${count} 100`);
    this.#sketch.replaceChildren(path);
  }
}

/** @param {ClipPreview} clip */
export function creditOf({ source, credit }) {
  const tone = { labels: "ok", run: "accent", longest: "" };
  return source ? element("span", { class: `badge ${tone[source]}` }, credit) : "";
}

/**
 * Lays an element over a stretch of a timeline.
 * @template {HTMLElement} Mark
 * @param {Mark} mark
 * @param {{start_ms: number, end_ms: number}} span
 * @param {number} durationMs
 */
export function place(mark, { start_ms, end_ms }, durationMs) {
  mark.style.left = `${(100 * start_ms) / (durationMs || 1)}%`;
  mark.style.width = `${(100 * (end_ms - start_ms)) / (durationMs || 1)}%`;
  return mark;
}
