/** A summary's items, linked to those above and below them, and the stretches of sound that they cover. */

/**
 * @typedef {"short" | "medium" | "long"} Level
 * @typedef {import("../transcript.js").Utterance} Utterance
 * @typedef {{start_ms: number, end_ms: number}} Span
 * @typedef {{text: string, utterances: number[], parts?: number[], verbatim?: boolean}} StoredItem
 * @typedef {object} Item
 * @property {string} id As in a link: "short-3".
 * @property {Level} level
 * @property {string} text
 * @property {boolean} verbatim
 * @property {number[]} utterances
 * @property {Span[]} spans
 * @property {Item[]} parts
 * @property {Item} [whole] The item that sums this one up. The least weighty have none.
 */

// A shorter gap is played through.
const GAP_MS = 1500;

/**
 * @param {Record<Level, StoredItem[]>} stored
 * @param {Map<number, Utterance>} utterances By their position.
 */
export function linkLevels(stored, utterances) {
  const link = (/** @type {Level} */ level, /** @type {Item[]} */ longer) =>
    stored[level].map(({ text, utterances: sources, parts = [], verbatim = false }, at) => {
      const spans = spansOf(sources.flatMap((index) => utterances.get(index) ?? []));
      /** @type {Item} */
      const item = { id: `${level}-${at}`, level, text, verbatim, utterances: sources, spans, parts: [] };
      item.parts = parts.map((part) => Object.assign(longer[part], { whole: item }));
      return item;
    });
  const long = link("long", []);
  const medium = link("medium", long);
  return { short: link("short", medium), medium, long };
}

/** @param {Span[]} spoken Joined where they touch or nearly do. */
export function spansOf(spoken) {
  /** @type {Span[]} */
  const spans = [];
  for (const { start_ms, end_ms } of spoken.toSorted((a, b) => a.start_ms - b.start_ms)) {
    const last = spans.at(-1);
    if (last && start_ms - last.end_ms < GAP_MS) last.end_ms = Math.max(last.end_ms, end_ms);
    else spans.push({ start_ms, end_ms });
  }
  return spans;
}

/**
 * The item and those that sum it up, shortest level first.
 * @param {Item} item
 * @returns {Item[]}
 */
export function pathTo(item) {
  return item.whole ? [...pathTo(item.whole), item] : [item];
}

/**
 * The item and all that it sums up.
 * @param {Item} item
 * @returns {Item[]}
 */
export function within(item) {
  return [item, ...item.parts.flatMap(within)];
}
