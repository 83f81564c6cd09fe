/** Summaries: an extract of picked utterances with an abstract, or chit-chat. */
import { element, icon, part } from "../dom.js";
import { clock, counted } from "../format.js";

/** @import { Utterance } from "../transcript.js" */
/** @import { Assignment, Context, Editor, Kind, Problems } from "../workbench/kind.js" */
/** @typedef {{extract: number[], abstract: string, chitchat: boolean}} Draft */

const MAX_ABSTRACT_CHARACTERS = 10_000;

/** @type {Kind<Draft>} */
export const kind = {
  toDraft: (saved) => ({
    extract: saved?.extract ?? [],
    abstract: saved?.abstract ?? "",
    chitchat: saved?.chitchat ?? false,
  }),
  toLabel: ({ extract, abstract, chitchat }) =>
    chitchat ? { chitchat } : { extract, abstract: abstract.trim() },
  check,
  describe,
  open,
};

/**
 * Code points after collapsing white space, as the server counts.
 * @param {string} abstract
 */
function lengthOf(abstract) {
  return [...abstract.trim().replace(/\s+/g, " ")].length;
}

/**
 * @param {Draft} draft
 * @param {Assignment} assignment
 */
function picksOf({ extract }, { utterances }) {
  return utterances.filter(({ index }) => extract.includes(index));
}

/**
 * @param {Draft} draft
 * @param {Assignment} assignment
 */
function check({ extract, abstract, chitchat }, { rules, utterances }) {
  /** @type {Problems} */
  const problems = {};
  if (chitchat) return problems;
  const length = lengthOf(abstract);
  const leastPicks = Math.min(rules.min_picks, utterances.length);
  if (extract.length < leastPicks) problems.extract = `Pick at least ${counted(leastPicks, "utterance")}.`;
  if (length < rules.min_abstract_characters) {
    problems.abstract = `Write ${counted(rules.min_abstract_characters - length, "more character")}.`;
  } else if (length > MAX_ABSTRACT_CHARACTERS) {
    problems.abstract = `Shorten it by ${counted(length - MAX_ABSTRACT_CHARACTERS, "character")}.`;
  }
  return problems;
}

/**
 * @param {Draft} draft
 * @param {Assignment} assignment
 */
function describe(draft, assignment) {
  const times = picksOf(draft, assignment).map(({ start_ms }) => clock(start_ms));
  const picks = times.length ? `Picked ${times.join(", ")}` : "No picks";
  return `${draft.chitchat ? "Chit-chat. " : ""}${picks}\n\n${draft.abstract || "No abstract"}`;
}

/**
 * @param {Context<Draft>} context
 * @returns {Editor<Draft>}
 */
function open({ assignment, player, transcript, draft, change }) {
  const { rules } = assignment;
  const parts = document.importNode(/** @type {HTMLTemplateElement} */ (part("summary")).content, true);
  const panel = part("panel", parts);
  const chitchat = part("chitchat", parts);
  const abstract = /** @type {HTMLTextAreaElement} */ (part("abstract", panel));
  /** @type {number[] | null} */
  let shownExtract = null;

  /** @param {Utterance} utterance */
  function togglePick({ index }) {
    const { extract } = draft();
    const picked = extract.includes(index) ? extract.filter((other) => other !== index) : [...extract, index];
    change({ ...draft(), extract: picked.sort((one, other) => one - other), chitchat: false });
  }

  function toggleChitchat() {
    if (rules.allow_chitchat || draft().chitchat) change({ ...draft(), chitchat: !draft().chitchat });
  }

  /** @param {Utterance} utterance */
  function pickedRow(utterance) {
    const time = clock(utterance.start_ms);
    const text = element("span", { dir: "auto" }, utterance.text);
    const go = element("button", { type: "button", class: "summary-pick" }, element("time", {}, time), text);
    go.onclick = () => {
      transcript.reveal(utterance.index);
      player.play(utterance.start_ms);
    };
    const unpick = element("button", { type: "button", class: "button quiet small" }, icon("close"));
    unpick.ariaLabel = `Unpick ${time}`;
    unpick.onclick = () => {
      togglePick(utterance);
      transcript.focus();
    };
    return element("li", { "data-pick": String(utterance.index) }, go, unpick);
  }

  /** @param {Draft} shown */
  function showExtract(shown) {
    const picks = picksOf(shown, assignment);
    const words = picks.reduce((sum, { word_count }) => sum + word_count, 0);
    const tone = words > rules.advised_max_words ? "warn" : words >= rules.advised_min_words ? "ok" : "";
    showCount(part("words", panel), counted(words, "word"), tone);
    const list = part("picks", panel);
    list.replaceChildren(...picks.map(pickedRow));
    const added = shownExtract && shown.extract.find((index) => !shownExtract?.includes(index));
    const row = /** @type {HTMLElement | null} */ (list.querySelector(`[data-pick="${added}"]`));
    if (row) list.scrollTop = row.offsetTop + row.offsetHeight - list.clientHeight + 8;
    part("no-picks", panel).hidden = picks.length > 0;
    transcript.select(shown.extract);
    player.mark(picks);
    shownExtract = shown.extract;
  }

  /** @param {string} text */
  function showAbstract(text) {
    if (abstract.value !== text) {
      // After an undo the caret goes to where the text changed, not to its end.
      const before = abstract.value;
      let kept = 0;
      while (kept < text.length && before.at(-1 - kept) === text.at(-1 - kept)) kept++;
      abstract.value = text;
      abstract.setSelectionRange(text.length - kept, text.length - kept);
    }
    const length = lengthOf(text);
    const least = rules.min_abstract_characters;
    const tone = length > MAX_ABSTRACT_CHARACTERS ? "warn" : length >= least ? "ok" : "";
    showCount(part("characters", panel), least ? `${length} / ${least}` : String(length), tone);
  }

  part("advice", panel).textContent =
    `Aim for ${rules.advised_min_words} to ${rules.advised_max_words} words`;
  part("rule", panel).textContent = rules.min_abstract_characters
    ? `At least ${counted(rules.min_abstract_characters, "character")}`
    : "Optional";
  abstract.lang = part("picks", panel).lang = assignment.recording.language;
  abstract.oninput = () => change({ ...draft(), abstract: abstract.value, chitchat: false }, "typing");
  chitchat.onclick = toggleChitchat;

  return {
    panel,
    actions: [chitchat],
    choose: togglePick,
    shortcuts: [
      { keys: ["X"], does: "Pick or unpick", run: () => togglePick(transcript.current) },
      { keys: ["A"], does: "Write the abstract", run: () => abstract.focus() },
      ...(rules.allow_chitchat ? [{ keys: ["C"], does: "Chit-chat", run: toggleChitchat }] : []),
    ],
    show(shown, problems) {
      if (shown.extract !== shownExtract) showExtract(shown);
      showAbstract(shown.abstract);
      chitchat.ariaPressed = String(shown.chitchat);
      // A draft marked before the lead ruled chit-chat out still needs a way to unmark it.
      chitchat.hidden = !rules.allow_chitchat && !shown.chitchat;
      part("chitchat-note", panel).hidden = !shown.chitchat;
      part("extract-error", panel).textContent = problems.extract ?? "";
      part("abstract-error", panel).textContent = problems.abstract ?? "";
      abstract.ariaInvalid = String("abstract" in problems);
    },
    focus: (field) => (field === "abstract" ? abstract : transcript).focus(),
  };
}

/**
 * @param {HTMLElement} badge
 * @param {string} text
 * @param {"" | "ok" | "warn"} tone
 */
function showCount(badge, text, tone) {
  badge.className = `badge ${tone}`;
  badge.replaceChildren(...(tone ? [icon(tone === "ok" ? "check" : "alert")] : []), text);
}
