/** The Short level, and for the chosen item its Medium and Long items, its transcript and its sound. */
import { copyOnClick } from "../copy.js";
import { element, part } from "../dom.js";
import { clock, counted } from "../format.js";
import { Player } from "../player.js";
import { Transcript } from "../transcript.js";
import { Excerpt } from "./excerpt.js";
import { light, Phrases, typedFinder } from "./lighting.js";
import { Timeline } from "./timeline.js";
import { linkLevels, pathTo, within } from "./tree.js";

/**
 * @typedef {import("./tree.js").Item} Item
 * @typedef {import("./tree.js").Level} Level
 * @typedef {import("./tree.js").Utterance} Utterance
 * @typedef {object} Browsing
 * @property {number} version
 * @property {Record<Level, import("./tree.js").StoredItem[]>} levels
 * @property {[string, string][]} stems
 * @property {Utterance[]} utterances
 * @property {string} language
 * @property {import("../player.js").Media | null} media
 * @property {number} start_ms
 * @property {number} end_ms
 */

const MOST_FOUND = 200;
const NAMES = { short: "Short", medium: "Medium", long: "Long" };

/** @param {Browsing} browsing */
export function browse(browsing) {
  const utterances = new Map(browsing.utterances.map((each) => [each.index, each]));
  const levels = linkLevels(browsing.levels, utterances);
  const items = Object.values(levels).flat();
  const phrases = new Phrases(browsing.stems, browsing.language);
  const player = new Player({ ...browsing, utterances: [] });
  const excerpt = new Excerpt(player);
  const transcript = new Transcript(browsing.utterances, player, { language: browsing.language });
  const timeline = new Timeline(items, browsing.utterances, player, {
    durationMs: browsing.end_ms,
    onItem: choose,
    onTime: (ms) => goTo(browsing.utterances.find(({ end_ms }) => end_ms >= ms)),
  });
  const search = /** @type {HTMLInputElement} */ (part("search"));
  let chosen = items[0];
  /** @type {import("./lighting.js").Finder} */
  let findShared = () => [];
  /** @type {Map<Item, HTMLElement>} An item keeps its row, so that focus survives a choice. */
  const rows = new Map();

  const linkTo = (/** @type {string} */ id) => `?version=${browsing.version}#${id}`;
  const textsIn = (/** @type {ParentNode} */ holder) => [
    ...holder.querySelectorAll(".hierarchy-text, .utterance-text"),
  ];

  /**
   * @param {{id: string, text: string, startMs: number, note: string}} shown
   * @param {() => void} onChoose
   */
  function row({ id, text, startMs, note }, onChoose) {
    const link = element(
      "a",
      { href: linkTo(id), "data-item": id },
      element("span", { class: "hierarchy-time" }, clock(startMs)),
      element("span", { class: "hierarchy-text", dir: "auto" }, text),
      element("span", { class: "hierarchy-note", lang: "en" }, note),
    );
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      onChoose();
    };
    return element("li", {}, link);
  }

  /** @param {Item} item */
  function rowOf(item) {
    const note = item.verbatim ? "as said" : "";
    const made =
      rows.get(item) ?? row({ ...item, startMs: item.spans[0].start_ms, note }, () => choose(item));
    rows.set(item, made);
    return made;
  }

  /**
   * @param {Level} level
   * @param {Item[]} listed
   */
  function list(level, listed) {
    const wanted = listed.map(rowOf);
    const holder = part(level);
    if (wanted.length && wanted.length === holder.children.length) {
      if (wanted.every((each, at) => each === holder.children[at])) return;
    }
    const none = element("li", { class: "hint", lang: "en" }, `The ${NAMES[level]} level leaves this out.`);
    holder.replaceChildren(...(wanted.length ? wanted : [none]));
  }

  /** @param {Item} item */
  function choose(item) {
    chosen = item;
    const path = pathTo(item);
    const family = new Set([...path, ...within(item)]);
    // An item stays among its neighbours, so that the next can be chosen.
    const shown = new Set([...family, ...path.flatMap(({ parts }) => parts)]);
    for (const level of /** @type {const} */ (["medium", "long"])) {
      list(
        level,
        levels[level].filter((each) => shown.has(each)),
      );
    }
    for (const [each, made] of rows) {
      made.firstElementChild?.setAttribute("aria-current", String(path.includes(each)));
    }
    for (const each of path) rowOf(each).scrollIntoView({ block: "nearest" });
    timeline.show(family, item.spans);
    transcript.select(item.utterances);
    transcript.reveal(item.utterances[0], { atTop: true });
    if (player.playing) excerpt.play(item.spans);
    else player.seek(item.spans[0].start_ms);
    const lengthMs = item.spans.reduce((sum, { start_ms, end_ms }) => sum + end_ms - start_ms, 0);
    part("listen-label").textContent = `Listen · ${clock(Math.max(lengthMs, 1000))}`;
    part("copy").textContent = "Copy link";
    findShared = phrases.shared(
      item.text,
      item.utterances.map((index) => utterances.get(index)?.text ?? ""),
    );
    lightUp();
    history.replaceState(null, "", linkTo(item.id));
  }

  /** @param {Utterance} [utterance] Shown in the transcript, beside the nearest Long item. */
  function goTo(utterance) {
    if (!utterance) return;
    const gap = (/** @type {Item} */ item) =>
      Math.min(...item.utterances.map((index) => Math.abs(index - utterance.index)));
    choose(levels.long.reduce((best, each) => (gap(each) < gap(best) ? each : best)));
    transcript.reveal(utterance.index);
    player.seek(utterance.start_ms);
    history.replaceState(null, "", linkTo(`utterance-${utterance.index}`));
  }

  function lightUp() {
    const family = [...pathTo(chosen), ...within(chosen)].map(rowOf);
    const holders = [...family, ...chosen.utterances.flatMap((index) => transcript.row(index) ?? [])];
    light("shared", new Set(holders.flatMap(textsIn)), findShared);
    const typed = search.value.trim();
    light("found", typed ? textsIn(document) : [], typedFinder(typed));
  }

  function find() {
    const typed = search.value.trim();
    const finder = typedFinder(typed);
    const has = (/** @type {{text: string}} */ { text }) => typed !== "" && finder(text).length > 0;
    const found = [
      ...items.filter(has).map((item) => () => {
        const about = { ...item, startMs: item.spans[0].start_ms, note: NAMES[item.level] };
        return row(about, () => choose(item));
      }),
      ...browsing.utterances.filter(has).map((each) => () => {
        const about = { id: `utterance-${each.index}`, text: each.text, startMs: each.start_ms };
        return row({ ...about, note: "Transcript" }, () => goTo(each));
      }),
    ];
    const cut = found.length > MOST_FOUND ? `, the first ${MOST_FOUND} shown` : "";
    part("first-heading").textContent = typed ? `${counted(found.length, "result")}${cut}` : NAMES.short;
    part("found").replaceChildren(...found.slice(0, MOST_FOUND).map((make) => make()));
    part("found").hidden = !typed;
    part("short").hidden = Boolean(typed);
    lightUp();
  }

  function followLink() {
    const id = part("stale") ? "" : location.hash.slice(1);
    const linked = utterances.get(Number(id.match(/^utterance-(\d+)$/)?.[1]));
    if (linked) goTo(linked);
    else choose(items.find((item) => item.id === id) ?? items[0]);
  }

  /** @param {KeyboardEvent} event Up and down within a level, right into its parts and left out of them. */
  function steer(event) {
    const at = /** @type {HTMLElement} */ (event.target).closest("li");
    const item = [...rows].find(([, made]) => made === at)?.[0];
    if (!item || event.altKey || event.ctrlKey || event.metaKey) return;
    const listed = levels[item.level].filter((each) => rows.get(each)?.isConnected);
    const place = listed.indexOf(item);
    const next = {
      ArrowDown: listed[place + 1],
      ArrowUp: listed[place - 1],
      ArrowRight: item.parts[0],
      ArrowLeft: item.whole,
    }[event.key];
    if (!next) return;
    event.preventDefault();
    choose(next);
    rowOf(next).querySelector("a")?.focus();
  }

  part("transcript").append(transcript.element);
  part("player").append(player.element);
  list("short", levels.short);
  for (const level in NAMES) part(level).onkeydown = steer;
  part("listen").hidden = !player.playable;
  part("listen").onclick = () => excerpt.play(chosen.spans);
  copyOnClick(part("copy"), () => location.href);
  search.oninput = find;
  transcript.addEventListener("view", lightUp);
  addEventListener("hashchange", followLink);
  followLink();
}
