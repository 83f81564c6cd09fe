/**
 * YouTube's embedded player as an element with the part of a video element's interface that Player uses.
 * YouTube's script is fetched when the first such element is shown, and never otherwise.
 */
import { element } from "./dom.js";

const SCRIPT = "https://www.youtube.com/iframe_api";
const [ENDED, PLAYING, PAUSED] = [0, 1, 2];
const TICK_MS = 250;
// The embed reports its old position for a moment after a seek.
const SETTLE_MS = 700;
const PATIENCE_MS = 20_000;

/** @type {Promise<any> | undefined} */
let loading;

function loadApi() {
  loading ??= new Promise((resolve, reject) => {
    Object.assign(window, { onYouTubeIframeAPIReady: () => resolve(Reflect.get(window, "YT")) });
    document.head.appendChild(element("script", { src: SCRIPT })).onerror = () => {
      loading = undefined;
      reject(new Error("YouTube cannot be reached."));
    };
  });
  return loading;
}

class YouTubeVideo extends HTMLElement {
  paused = true;
  ended = false;
  videoWidth = 640;
  /** @type {any} YouTube's player, once it is ready. */
  #embed;
  #started = false;
  #sought = { seconds: 0, at: 0 };
  #rate = 1;
  #ticker = 0;
  #patience = 0;

  /** @param {string} address */
  set src(address) {
    this.setAttribute("src", address);
  }

  get duration() {
    return this.#embed?.getDuration() || Number.NaN;
  }

  get currentTime() {
    const settled = this.#started && performance.now() - this.#sought.at > SETTLE_MS;
    return settled ? this.#embed.getCurrentTime() : this.#sought.seconds;
  }

  set currentTime(seconds) {
    this.#sought = { seconds, at: performance.now() };
    this.ended = false;
    // A seek would start a video that has not played yet.
    if (this.#started) this.#embed.seekTo(seconds, true);
  }

  /** @param {number} rate */
  set playbackRate(rate) {
    this.#rate = rate;
    this.#embed?.setPlaybackRate(rate);
  }

  async play() {
    this.#setPaused(false);
    if (!this.#embed) return;
    if (!this.#started) this.#start();
    this.#embed.playVideo();
  }

  pause() {
    this.#setPaused(true);
    this.#embed?.pauseVideo();
  }

  connectedCallback() {
    this.load();
  }

  disconnectedCallback() {
    this.load();
  }

  /** A frame lives only while it is on the page, so each time it is put there it starts anew. */
  load() {
    this.#sought.seconds = this.currentTime;
    this.#embed?.destroy();
    this.#embed = undefined;
    this.#started = false;
    this.#setPaused(true);
    clearTimeout(this.#patience);
    this.replaceChildren();
    if (!this.isConnected || !this.hasAttribute("src")) return;
    const settings = { enablejsapi: "1", controls: "0", disablekb: "1", playsinline: "1", rel: "0" };
    const frame = element("iframe", {
      src: `${this.getAttribute("src")}?${new URLSearchParams({ ...settings, origin: location.origin })}`,
      title: "YouTube video",
      allow: "autoplay; encrypted-media",
      // YouTube refuses to play for a page that does not name its site.
      referrerpolicy: "strict-origin",
      tabindex: "-1",
    });
    this.append(frame);
    const fail = () => this.#tell("error");
    this.#patience = setTimeout(fail, PATIENCE_MS);
    const events = {
      onReady: (/** @type {any} */ { target }) => this.#ready(target),
      onStateChange: (/** @type {any} */ { data }) => this.#follow(data),
      onError: fail,
    };
    loadApi().then((api) => frame.isConnected && new api.Player(frame, { events }), fail);
  }

  /** @param {any} embed */
  #ready(embed) {
    clearTimeout(this.#patience);
    this.#embed = embed;
    this.playbackRate = this.#rate;
    this.#tell("loadedmetadata");
    this.#tell("canplay");
    if (!this.paused) this.play();
  }

  #start() {
    this.#started = true;
    this.currentTime = this.#sought.seconds;
  }

  /** @param {number} state The person can also click the video itself. */
  #follow(state) {
    if (state === PLAYING && !this.#started) this.#start();
    if (state === ENDED) this.ended = true;
    if ([ENDED, PLAYING, PAUSED].includes(state)) this.#setPaused(state !== PLAYING);
    // Keys pressed inside the frame would never reach the page's shortcuts.
    if (document.activeElement === this.firstElementChild) this.querySelector("iframe")?.blur();
  }

  /** @param {boolean} paused */
  #setPaused(paused) {
    if (paused === this.paused) return;
    this.paused = paused;
    clearInterval(this.#ticker);
    if (!paused) this.#ticker = setInterval(() => this.#tell("timeupdate"), TICK_MS);
    this.#tell(paused ? "pause" : "play");
  }

  /** @param {string} type */
  #tell(type) {
    this.dispatchEvent(new Event(type));
  }
}

customElements.define("youtube-video", YouTubeVideo);

export function youTubeVideo() {
  return /** @type {HTMLVideoElement} */ (/** @type {HTMLElement} */ (new YouTubeVideo()));
}
