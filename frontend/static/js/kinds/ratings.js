/** Ratings: each Short summary's grammar and meaning, and what cleared up a doubt. */
import { element, part } from "../dom.js";

/** @import { Assignment, Context, Editor, Kind, Problems } from "../workbench/kind.js" */
/** @typedef {{text: string, utterances: number[], parts?: number[]}} Item */
/** @typedef {Record<"long" | "medium" | "short", Item[]>} Levels */
/** @typedef {"grammar" | "meaning" | "cleared_by"} Question */
/** @typedef {{item: number, grammar: boolean | null, meaning: boolean | null, cleared_by: string | null}} Rating */
/** @typedef {{ratings: Rating[]}} Draft */

const SOURCES = ["medium", "long", "transcript", "audio", "neighbours", "nothing"];

/** @type {Kind<Draft>} */
export const kind = {
  toDraft: (saved) => ({ ratings: (saved?.ratings ?? []).map(filled) }),
  toLabel: (draft) => draft,
  check,
  describe: ({ ratings }) =>
    ratings.map((each) => `${each.item + 1}: ${question(each) ? "unfinished" : verdict(each)}`).join("\n") ||
    "No ratings",
  open,
};

/**
 * @param {Partial<Rating> & {item: number}} rating
 * @returns {Rating}
 */
function filled({ item, grammar = null, meaning = null, cleared_by = null }) {
  return { item, grammar, meaning, cleared_by: meaning === false ? cleared_by : null };
}

/**
 * @param {Draft} draft
 * @param {number} item
 */
function ratingOf({ ratings }, item) {
  return ratings.find((each) => each.item === item) ?? filled({ item });
}

/**
 * The first that lacks an answer.
 * @param {Rating} rating
 * @returns {Question | null}
 */
function question({ grammar, meaning, cleared_by }) {
  if (grammar === null) return "grammar";
  if (meaning === null) return "meaning";
  return meaning || cleared_by ? null : "cleared_by";
}

/** @param {Rating} rating */
function verdict({ grammar, meaning }) {
  return [!grammar && "poor grammar", !meaning && "unclear"].filter(Boolean).join(", ") || "no fault";
}

/**
 * @param {Draft} draft
 * @param {Assignment} assignment
 */
function unrated(draft, { levels }) {
  return [...(levels?.short.keys() ?? [])].filter((item) => question(ratingOf(draft, item)));
}

/**
 * @param {Draft} draft
 * @param {Assignment} assignment
 * @returns {Problems}
 */
function check(draft, assignment) {
  const { length } = unrated(draft, assignment);
  return length ? { ratings: `${length} ${length > 1 ? "summaries" : "summary"} still to rate.` } : {};
}

/**
 * @param {Context<Draft>} context
 * @returns {Editor<Draft>}
 */
function open({ assignment, player, transcript, draft, change }) {
  const { short, medium, long } = /** @type {Levels} */ (assignment.levels);
  const template = /** @type {HTMLTemplateElement} */ (part("ratings"));
  const panel = part("panel", document.importNode(template.content, true));
  const groups = /** @type {HTMLElement[]} */ ([...panel.querySelectorAll("[data-question]")]);
  const deeper = [...panel.querySelectorAll("details")];
  const words = { dir: "auto", lang: assignment.recording.language };
  let current = unrated(draft(), assignment)[0] ?? 0;
  let shownItem = -1;
  const sources = () => short[current].utterances.map((index) => assignment.utterances[index]);

  /**
   * @param {Question} asked
   * @param {boolean | string} value
   */
  function answer(asked, value) {
    const before = ratingOf(draft(), current);
    const rating = filled({ ...before, [asked]: value });
    const ratings = [...draft().ratings.filter(({ item }) => item !== current), rating];
    const changed = { ratings: ratings.sort((one, other) => one.item - other.item) };
    if (question(before) && !question(rating)) {
      const left = unrated(changed, assignment);
      current = left.find((item) => item > current) ?? left[0] ?? current;
    }
    change(changed);
  }

  /**
   * A finished rating is begun afresh, so that the keys can correct one.
   * @param {boolean} yes
   */
  function answerByKey(yes) {
    const asked = question(ratingOf(draft(), current));
    if (asked === "grammar" || asked === "meaning") return answer(asked, yes);
    const afresh = filled({ item: current, grammar: yes });
    if (!asked) change({ ratings: draft().ratings.map((each) => (each.item === current ? afresh : each)) });
  }

  /** @param {number} item */
  function goTo(item) {
    current = Math.min(Math.max(item, 0), short.length - 1);
    showRatings(draft());
  }

  function showItem() {
    const mediums = (short[current].parts ?? []).map((at) => medium[at]);
    const longs = mediums.flatMap(({ parts = [] }) => parts).sort((one, other) => one - other);
    const neighbours = [short[current - 1], short[current + 1]].filter(Boolean);
    const lists = { medium: mediums, long: longs.map((at) => long[at]), neighbours };
    for (const [name, items] of Object.entries(lists)) {
      part(name, panel).replaceChildren(...items.map(({ text }) => element("li", words, text)));
    }
    for (const each of deeper) each.open = false;
    part("place", panel).textContent = `Short summary ${current + 1} of ${short.length}`;
    part("short", panel).replaceChildren(element("span", words, short[current].text));
    transcript.select(short[current].utterances);
    transcript.reveal(short[current].utterances[0], { atTop: true });
    player.mark(sources());
    strip[current].scrollIntoView({ block: "nearest" });
    shownItem = current;
  }

  /** @param {Draft} shown */
  function showRatings(shown) {
    if (shownItem !== current) showItem();
    const rating = ratingOf(shown, current);
    for (const group of groups) {
      const asked = /** @type {Question} */ (group.dataset.question);
      group.hidden = asked === "cleared_by" && rating.meaning !== false;
      group.classList.toggle("asked", asked === question(rating));
      for (const button of group.querySelectorAll("button")) {
        button.ariaPressed = String(JSON.parse(button.value) === rating[asked]);
      }
    }
    strip.forEach((button, item) => {
      const each = ratingOf(shown, item);
      button.dataset.state = question(each) ? "" : each.grammar && each.meaning ? "sound" : "faulty";
      button.ariaLabel = `Summary ${item + 1}: ${question(each) ? "to rate" : verdict(each)}`;
      button.ariaCurrent = item === current ? "step" : null;
    });
    const left = unrated(shown, assignment).length;
    part("count", panel).textContent = left ? `${left} to go` : "All are rated";
  }

  function lookDeeper() {
    const closed = deeper.find((each) => !each.open);
    if (closed) closed.open = true;
    closed?.scrollIntoView({ block: "nearest" });
  }

  const play = () => player.play(sources()[0].start_ms);
  const strip = short.map((_, item) => {
    const button = element("button", { type: "button" }, `${item + 1}`);
    button.onclick = () => goTo(item);
    return button;
  });
  part("strip", panel).append(...strip);
  part("play", panel).onclick = play;
  part("play", panel).hidden = !assignment.media;
  for (const group of groups) {
    for (const button of group.querySelectorAll("button")) {
      button.onclick = () =>
        answer(/** @type {Question} */ (group.dataset.question), JSON.parse(button.value));
    }
  }

  return {
    panel,
    actions: [],
    shortcuts: [
      { keys: ["Y"], does: "Yes", run: () => answerByKey(true) },
      { keys: ["N"], does: "No", run: () => answerByKey(false) },
      ...SOURCES.map((source, n) => ({
        keys: [`${n + 1}`],
        does: `Cleared up by: ${source}`,
        run: () => ratingOf(draft(), current).meaning === false && answer("cleared_by", source),
      })),
      { keys: ["D"], does: "Open the next level", run: lookDeeper },
      { keys: ["P"], does: "Play the summary's source", run: play },
      { keys: ["["], does: "Previous summary", repeats: true, run: () => goTo(current - 1) },
      { keys: ["]"], does: "Next summary", repeats: true, run: () => goTo(current + 1) },
    ],
    show(shown, problems) {
      showRatings(shown);
      part("error", panel).textContent = problems.ratings ?? "";
    },
    focus: () => goTo(unrated(draft(), assignment)[0] ?? current),
    revealChange(earlier) {
      const text = (/** @type {Draft} */ each, /** @type {number} */ item) =>
        JSON.stringify(ratingOf(each, item));
      goTo([...short.keys()].find((item) => text(earlier, item) !== text(draft(), item)) ?? current);
    },
  };
}
