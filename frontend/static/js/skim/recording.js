/** One recording's timeline, chapters and extracts. Each leads to its sound, or else to the transcript. */
import { element, part } from "../dom.js";
import { clock } from "../format.js";
import { Player } from "../player.js";
import { follow, same, timesOf, titleOf, whyEmpty } from "./previews.js";
import { creditOf, place, Scrubber } from "./scrubber.js";

const TICKS = 8;
const TICK_MINUTES = [0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 360, 720, 1440];

/** @type {{previews: import("./previews.js").Previews, media: import("../player.js").Media | null}} */
const skimming = JSON.parse(document.getElementById("skimming")?.textContent ?? "");
let { previews } = skimming;
/** @type {Map<number, {clip: import("./previews.js").ClipPreview, section: HTMLElement}>} */
const listed = new Map();
const playhead = element("div", { class: "skim-playhead", hidden: "" });
const picks = element("div", { class: "skim-picks" });
let playable = { player: newPlayer(), until: previews.duration_ms };

const scrubber = new Scrubber(part("timeline"), previews, "Preview of each clip", ({ number }, ms) => {
  reveal(number);
  play(ms);
});
part("timeline").append(picks, playhead);
show();
follow(previews, (fresh) => {
  const changed = !same(fresh.chapters, previews.chapters);
  previews = fresh;
  scrubber.update(fresh);
  show(changed);
});
reveal(Number(location.hash.match(/^#clip-(\d+)$/)?.[1]));

/** @param {number} ms */
export function play(ms) {
  // A player is held to the length that the recording had when it was made.
  if (ms >= playable.until && skimming.media) {
    playable.player.destroy();
    playable = { player: newPlayer(), until: previews.duration_ms };
  }
  playable.player.play(ms);
}

function newPlayer() {
  const player = new Player({ media: skimming.media, start_ms: 0, end_ms: previews.duration_ms });
  part("player").replaceChildren(player.element);
  player.addEventListener("time", () => {
    playhead.hidden = !player.timeMs;
    playhead.style.left = `${(100 * player.timeMs) / (previews.duration_ms || 1)}%`;
  });
  return player;
}

/** @param {number} number */
function reveal(number) {
  document.querySelector(".skim-clip[aria-current]")?.removeAttribute("aria-current");
  const section = listed.get(number)?.section;
  section?.setAttribute("aria-current", "true");
  section?.scrollIntoView({ block: "nearest" });
}

function show(withChapters = true) {
  const { clips, chapters, duration_ms, live, latest } = previews;
  for (const each of document.querySelectorAll("[data-part=live]")) each.toggleAttribute("hidden", !live);
  part("now").hidden = !live;
  part("latest").replaceChildren(...latest.map((line) => item(line, line.text, true)));
  part("clips").hidden = !clips.length;
  for (const clip of clips) showClip(clip);
  const lines = clips.flatMap((clip) => clip.extract);
  picks.replaceChildren(...lines.map((line) => place(element("span"), line, duration_ms)));
  showTicks();
  if (!withChapters) return;
  part("chapters").hidden = part("chapters-track").hidden = !chapters.length;
  part("chapters-credit").textContent = previews.chapters_credit;
  part("chapter-list").replaceChildren(
    ...chapters.map((chapter) => item({ ...chapter, index: chapter.first }, titleOf(chapter))),
  );
  part("chapter-marks").replaceChildren(
    ...chapters.map((chapter) => {
      const mark = element(
        "span",
        { class: chapter.off_topic ? "off-topic" : "", dir: "auto" },
        titleOf(chapter),
      );
      return place(mark, chapter, duration_ms);
    }),
  );
}

/** @param {import("./previews.js").ClipPreview} clip One that has not changed keeps its elements, and so its focus. */
function showClip(clip) {
  const old = listed.get(clip.number);
  if (old && (old.clip === clip || same(old.clip, clip))) return;
  const lines = clip.extract.map((line) => item(line, line.text));
  const section = element(
    "section",
    { class: "skim-clip" },
    element("header", {}, element("h2", {}, timesOf(clip)), creditOf(clip)),
    lines.length
      ? element("ol", { class: "skim-list", lang: previews.language }, ...lines)
      : element("p", { class: "muted" }, whyEmpty(clip)),
  );
  if (old) old.section.replaceWith(section);
  // A live page has the newest clip at the top, beside what is being said.
  else part("clips")[skimming.previews.live ? "prepend" : "append"](section);
  listed.set(clip.number, { clip, section });
}

/**
 * @param {{index: number, start_ms: number, speaker?: string}} line
 * @param {string} text
 * @param {boolean} [passing] It is soon replaced, so it is no control.
 */
function item({ index, start_ms, speaker }, text, passing = false) {
  const content = [
    element("span", { class: "skim-time" }, clock(start_ms)),
    element("span", { dir: "auto" }, speaker ? element("strong", {}, `${speaker} `) : "", text),
  ];
  if (passing) return element("li", {}, element("div", {}, ...content));
  const link = element(
    "a",
    { href: `${part("transcript").getAttribute("href")}#utterance-${index}` },
    ...content,
  );
  link.onclick = (event) => {
    if (!playable.player.playable || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    play(start_ms);
  };
  return element("li", {}, link);
}

function showTicks() {
  const { duration_ms } = previews;
  const most = Math.min(TICKS, part("ticks").clientWidth / 80);
  const step = 60_000 * (TICK_MINUTES.find((minutes) => duration_ms / (60_000 * minutes) <= most) ?? 2880);
  const ticks = [];
  for (let ms = 0; ms + step / 3 < duration_ms; ms += step) {
    ticks.push(place(element("span", {}, clock(ms)), { start_ms: ms, end_ms: ms }, duration_ms));
  }
  part("ticks").replaceChildren(...ticks);
}
