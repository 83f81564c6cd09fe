/**
 * Video or audio held to one stretch of a recording. Its styles are in css/player.css.
 *
 *     const player = new Player({ media, start_ms, end_ms, utterances });
 *     container.append(player.element);
 *     player.mark(pickedUtterances);
 *     player.play(utterance.start_ms);
 *
 * It loads while detached, so a page can have the next one ready. It fires "time" when `timeMs` moves
 * (on every frame while playing), "seek" on a jump, and "state" when `state` or `playing` changes.
 */
import { element, icon } from "./dom.js";
import { clock } from "./format.js";
import { youTubeVideo } from "./youtube.js";

/**
 * @typedef {{start_ms: number, end_ms: number, word_count?: number}} Span
 * @typedef {{url: string, type: "audio" | "video" | "youtube"}} Media
 */

const SPEEDS = [0.75, 1, 1.25, 1.5, 1.75, 2, 2.5];
const SPEED_KEY = "earmark:speed";
const JUMP_MS = 5000;
// Many more would be thinner than a pixel, so the speech is then drawn in stretches.
const MOST_BARS = 400;
const STRETCHES = 100;
const TALLEST_BAR_WORDS = 20;
// A transcript often runs a little past its media.
const SHORTFALL_MS = 5000;
const UNPLAYABLE = "The media cannot be played. It may be damaged or out of reach.";
const OFFLINE = "You are offline. The media loads when you are back.";

export class Player extends EventTarget {
  /** @type {"absent" | "loading" | "ready" | "broken"} */
  state = "absent";
  #span;
  /** @type {HTMLAudioElement | HTMLVideoElement} */
  #media;
  #frame = 0;
  #listening = new AbortController();
  #marks = element("div", { class: "player-marks" });
  #playhead = element("div", { class: "player-playhead" });
  #timeline = element("div", { class: "player-timeline" }, this.#marks, this.#playhead);
  #toggle = element("button", { type: "button", class: "button primary player-toggle" });
  #clock = element("span");
  #fault = element("span");
  #shortfall = element("p", { class: "player-shortfall hint" });
  #speed = element(
    "select",
    { class: "player-speed", "aria-label": "Speed" },
    ...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))),
  );

  /** @param {Span & {media: Media | null, utterances?: Span[]}} stretch The timeline sketches the utterances. */
  constructor({ media, start_ms, end_ms, utterances = [] }) {
    super();
    this.#span = { start_ms, end_ms };
    const speech = utterances.length <= MOST_BARS ? utterances : this.#stretches(utterances);
    this.#timeline.prepend(element("div", { class: "player-speech" }, ...this.#bars(speech)));
    const type = media?.type ?? "audio";
    this.#media = type === "youtube" ? youTubeVideo() : element(type, { preload: "auto", playsinline: "" });
    this.element = element(
      "div",
      { class: "player", role: "group", "aria-label": "Player" },
      this.#media,
      this.#timeline,
      media ? this.#controls() : element("p", { class: "hint" }, "This recording has no audio or video."),
    );
    if (media) this.#load(media.url);
    this.#showState();
  }

  /** The media element's own position in the recording. There is no other clock. */
  get timeMs() {
    return Math.round(this.#media.currentTime * 1000);
  }

  get playing() {
    return !this.#media.paused && this.state !== "broken";
  }

  /** Whether there is something to hear, now or once it has loaded. */
  get playable() {
    return this.state === "loading" || this.state === "ready";
  }

  /** @param {number} [fromMs] */
  play(fromMs) {
    if (!this.playable) return;
    if (fromMs !== undefined) this.seek(fromMs);
    else if (this.timeMs >= this.#span.end_ms || this.#media.ended) this.seek(this.#span.start_ms);
    this.#applySpeed();
    // It rejects when paused before it began, or on a fault that the "error" event reports.
    this.#media.play().catch(() => {});
  }

  pause() {
    this.#media.pause();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** @param {number} ms Held to the stretch. */
  seek(ms) {
    if (!this.playable) return;
    this.#media.currentTime = Math.min(Math.max(ms, this.#span.start_ms), this.#span.end_ms) / 1000;
    this.dispatchEvent(new Event("seek"));
    this.#showTime();
  }

  /** @param {1 | -1} direction Five seconds on or back. */
  jump(direction) {
    this.seek(this.timeMs + direction * JUMP_MS);
  }

  /** @param {1 | -1} step */
  changeSpeed(step) {
    this.#setSpeed(SPEEDS[this.#speed.selectedIndex + step] ?? Number(this.#speed.value));
  }

  /** @param {Span[]} spans Drawn on the timeline, in place of the earlier ones. */
  mark(spans) {
    this.#marks.replaceChildren(...this.#bars(spans));
  }

  /** Stops the download and frees the decoder. */
  destroy() {
    this.#listening.abort();
    cancelAnimationFrame(this.#frame);
    this.#media.removeAttribute("src");
    this.#media.load();
    this.element.remove();
  }

  /** @param {string} url */
  #load(url) {
    const { signal } = this.#listening;
    const on = (/** @type {string} */ type, /** @type {() => void} */ listener) =>
      this.#media.addEventListener(type, listener, { signal });
    on("canplay", () => this.#setState("ready"));
    on("error", () => this.#break(navigator.onLine ? UNPLAYABLE : OFFLINE));
    on("play", () => this.#showState());
    on("pause", () => this.#showState());
    on("click", () => this.toggle());
    // Frames stop in a hidden tab; this event goes on.
    on("timeupdate", () => this.#showTime());
    on("loadedmetadata", () => {
      // A WebM or MP4 file may hold sound alone.
      this.element.classList.toggle("pictured", Reflect.get(this.#media, "videoWidth") > 0);
      const endMs = this.#media.duration * 1000;
      const ends = `The media ends at ${clock(endMs)}`;
      if (endMs <= this.#span.start_ms) this.#break(`${ends}, before this clip.`);
      else if (endMs + SHORTFALL_MS < this.#span.end_ms) this.#shortfall.textContent = `${ends}.`;
    });
    addEventListener("online", () => this.#reload(), { signal });
    this.state = "loading";
    this.#media.src = url;
    this.#media.currentTime = this.#span.start_ms / 1000;
    this.#applySpeed();
  }

  /** @param {string} why */
  #break(why) {
    this.#fault.textContent = why;
    this.#setState("broken");
  }

  #reload() {
    if (this.state !== "broken") return;
    const resumeMs = this.timeMs;
    this.#media.load();
    this.#setState("loading");
    this.seek(resumeMs);
  }

  #controls() {
    const jumpButton = (/** @type {1 | -1} */ direction, /** @type {string} */ name) => {
      const title = `Go ${name} ${JUMP_MS / 1000} seconds`;
      const button = element("button", { type: "button", class: "button quiet small", title }, icon(name));
      button.onclick = () => this.jump(direction);
      return button;
    };
    const retry = element("button", { type: "button", class: "button small" }, "Try again");
    retry.onclick = () => this.#reload();
    this.#toggle.onclick = () => this.toggle();
    let pointed = false;
    this.#speed.onpointerdown = this.#speed.onkeydown = (/** @type {Event} */ event) => {
      pointed = event.type === "pointerdown";
    };
    this.#speed.onchange = () => {
      this.#setSpeed(Number(this.#speed.value));
      // After a click, Space should play rather than open the list again.
      if (pointed) this.#speed.blur();
    };
    this.#makeSlider();
    return element(
      "div",
      {},
      element(
        "div",
        { class: "player-controls" },
        this.#toggle,
        jumpButton(-1, "back"),
        jumpButton(1, "forward"),
        element("span", { class: "player-clock" }, this.#clock, ` / ${clock(this.#span.end_ms)}`),
        this.#speed,
      ),
      this.#shortfall,
      element("p", { class: "player-fault notice warn" }, this.#fault, retry),
    );
  }

  #makeSlider() {
    const { start_ms, end_ms } = this.#span;
    const timeline = this.#timeline;
    Object.assign(timeline, {
      role: "slider",
      tabIndex: 0,
      ariaLabel: "Position",
      ariaValueMin: String(Math.floor(start_ms / 1000)),
      ariaValueMax: String(Math.ceil(end_ms / 1000)),
    });
    const seekTo = (/** @type {PointerEvent} */ event) => {
      const { left, width } = timeline.getBoundingClientRect();
      this.seek(start_ms + ((event.clientX - left) / width) * (end_ms - start_ms));
    };
    timeline.onpointerdown = (event) => {
      timeline.setPointerCapture(event.pointerId);
      seekTo(event);
    };
    timeline.onpointermove = (event) => timeline.hasPointerCapture(event.pointerId) && seekTo(event);
    timeline.onkeydown = (event) => {
      if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
      event.preventDefault();
      this.jump(event.key === "ArrowLeft" ? -1 : 1);
    };
  }

  /** @param {number} speed */
  #setSpeed(speed) {
    localStorage.setItem(SPEED_KEY, String(speed));
    this.#applySpeed();
  }

  #applySpeed() {
    const speed = Number(localStorage.getItem(SPEED_KEY) ?? 1);
    this.#speed.value = String(speed);
    this.#media.defaultPlaybackRate = this.#media.playbackRate = speed;
  }

  /** @param {Player["state"]} state */
  #setState(state) {
    // Only a reload mends broken media: a file that ends before the stretch still says "canplay".
    if (state === this.state || (this.state === "broken" && state === "ready")) return;
    this.state = state;
    this.#showState();
  }

  #showState() {
    this.element.dataset.state = this.state;
    this.#toggle.ariaLabel = this.playing ? "Pause" : "Play";
    this.#toggle.replaceChildren(icon(this.playing ? "pause" : "play"));
    this.dispatchEvent(new Event("state"));
    this.#showTime();
  }

  #showTime() {
    const { start_ms, end_ms } = this.#span;
    if (this.playing && this.timeMs >= end_ms) {
      this.pause();
      this.#media.currentTime = end_ms / 1000;
    }
    const shown = clock(Math.max(this.timeMs, start_ms));
    if (shown !== this.#clock.textContent) {
      this.#clock.textContent = shown;
      if (this.playable) {
        this.#timeline.ariaValueNow = String(Math.floor(this.timeMs / 1000));
        this.#timeline.ariaValueText = shown;
      }
    }
    this.#playhead.style.translate = `${this.#percent(this.timeMs)}%`;
    this.dispatchEvent(new Event("time"));
    cancelAnimationFrame(this.#frame);
    if (this.playing) this.#frame = requestAnimationFrame(() => this.#showTime());
  }

  /**
   * @param {Span[]} utterances
   * @returns {Span[]} Equal parts of the timeline, of which the one with the most words is the tallest.
   */
  #stretches(utterances) {
    const words = Array(STRETCHES).fill(0);
    for (const { start_ms, word_count = 1 } of utterances) {
      words[Math.min(Math.floor((this.#percent(start_ms) * STRETCHES) / 100), STRETCHES - 1)] += word_count;
    }
    const { start_ms, end_ms } = this.#span;
    const [length, most] = [(end_ms - start_ms) / STRETCHES, Math.max(...words, 1)];
    return words.map((count, at) => ({
      start_ms: start_ms + at * length,
      end_ms: start_ms + (at + 1) * length,
      word_count: (TALLEST_BAR_WORDS * count) / most,
    }));
  }

  /** @param {Span[]} spans One with more words is taller. */
  #bars(spans) {
    return spans.map(({ start_ms, end_ms, word_count = TALLEST_BAR_WORDS }) => {
      const bar = element("span");
      bar.style.left = `${this.#percent(start_ms)}%`;
      bar.style.right = `${100 - this.#percent(end_ms)}%`;
      bar.style.height = `${10 + 70 * Math.min(word_count / TALLEST_BAR_WORDS, 1)}%`;
      return bar;
    });
  }

  /** @param {number} ms */
  #percent(ms) {
    const { start_ms, end_ms } = this.#span;
    return 100 * Math.min(Math.max((ms - start_ms) / (end_ms - start_ms || 1), 0), 1);
  }
}
