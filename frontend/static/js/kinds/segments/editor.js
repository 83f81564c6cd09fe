/** The editor for kinds that cut a whole recording into segments, each with ranked keyphrases. */
import { api } from "../../api.js";
import { part } from "../../dom.js";
import { clock, counted } from "../../format.js";
import { asApiError } from "../../workbench/assignment.js";
import { Card } from "./card.js";
import {
  changed,
  firstDifference,
  isLabelled,
  joined,
  MOST_PHRASES,
  placeOf,
  reached,
  split,
  toDraft,
  toLabel,
} from "./draft.js";
import { light } from "./lights.js";
import { cutHandle, finishedSpans, headings, isLeft, outline } from "./outline.js";
import { RANKING_KEYS } from "./ranking.js";
import { RuleCheck } from "./rule-check.js";
import { WORD_KEYS, WordPicker } from "./word-picker.js";
import { Words } from "./words.js";

/** @import { Context, Editor, Kind, Problems } from "../../workbench/kind.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Listed } from "./outline.js" */
/** @import { Stretch } from "./words.js" */

/**
 * @typedef {object} Level
 * @property {string} noun
 * @property {boolean} quotes Its phrases come from its text. Otherwise they are completed from earlier ones.
 */

/**
 * @param {Level} level
 * @returns {Kind<Draft>}
 */
export function segmentsKind(level) {
  return {
    toDraft,
    toLabel,
    selectsWords: true,
    check({ segments }, { rules }) {
      const left = segments.filter((segment) => !isLabelled(segment)).length;
      /** @type {Problems} */
      const problems = {};
      if (left && rules.has_phrase === "block") {
        problems.segments = `${counted(left, level.noun)} with no keyphrase. Add one, or mark as off-topic.`;
      }
      return problems;
    },
    describe({ segments }, { utterances }) {
      const lines = segments.map(
        ({ first, keyphrases, off_topic }) =>
          `${clock(utterances[first].start_ms)}  ${off_topic ? "Off-topic" : keyphrases.join(", ") || "To do"}`,
      );
      const done = segments.filter(isLabelled).length;
      return `${counted(segments.length, level.noun)}, ${done} labelled\n\n${lines.join("\n")}`;
    },
    open: (context) => new SegmentsEditor(level, context),
  };
}

/** @implements {Editor<Draft>} */
class SegmentsEditor {
  ownKeys = { "Choosing words": WORD_KEYS, "Ranking phrases": RANKING_KEYS };
  #level;
  #context;
  #words;
  #rules;
  #card;
  #picker;
  #showOutline;
  #showHeadings;
  /** @type {number[]} Where a segment may start. */
  #cuts;
  /** @type {Listed[]} */
  #listed = [];
  /** @type {Draft | null} */
  #shown = null;
  #shownPlace = 0;
  /** @type {string[]} */
  #earlierPhrases = [];

  /**
   * @param {Level} level
   * @param {Context<Draft>} context
   */
  constructor(level, context) {
    const { assignment, transcript, signal } = context;
    const { utterances, recording, paragraph_starts } = assignment;
    const parts = document.importNode(/** @type {HTMLTemplateElement} */ (part("segments")).content, true);
    const name = level.noun[0].toUpperCase() + level.noun.slice(1);
    this.#level = level;
    this.#context = context;
    this.panel = part("panel", parts);
    this.actions = [part("cut", parts), part("off-topic", parts)];
    this.#words = new Words(utterances, recording.language);
    this.#rules = new RuleCheck(context.routes.check, () => this.#showAll(), signal);
    this.#card = new Card(this.panel, name, context, this.#words, () => this.#knownPhrases());
    this.#picker = new WordPicker(
      transcript,
      this.#words,
      {
        onChoosing: (stretch) => this.#card.preview(stretch && this.#words.textOf(stretch)),
        onChosen: (stretch) => this.#quote(stretch),
      },
      signal,
    );
    this.#showOutline = outline(part("outline", parts), utterances, (first) => this.#goTo(first));
    this.#showHeadings = headings(transcript, name);
    this.#cuts = paragraph_starts.length ? paragraph_starts : utterances.map(({ index }) => index);
    for (const index of this.#cuts.slice(1)) {
      transcript.row(index).append(cutHandle(index));
      if (paragraph_starts.length) transcript.row(index).classList.add("starts-paragraph");
    }
    part("outline", parts).lang = recording.language;
    this.#listen();
    if (!level.quotes && context.routes.phrases) this.#fetchEarlierPhrases(context.routes.phrases);
  }

  get shortcuts() {
    const { noun } = this.#level;
    const paragraphs = [
      { keys: ["."], does: "Next paragraph", repeats: true, run: () => this.#stepParagraph(1) },
      { keys: [","], does: "Previous paragraph", repeats: true, run: () => this.#stepParagraph(-1) },
    ];
    return [
      ...(this.#context.assignment.paragraph_starts.length ? paragraphs : []),
      { keys: ["X"], does: "Split or join", run: () => this.#cut(this.#cutAtCursor) },
      {
        keys: ["W"],
        does: "Choose words",
        run: () => this.#picker.start(this.#current.first, this.#current.last),
      },
      { keys: ["A"], does: "Type a phrase", run: () => this.#card.focusEntry() },
      { keys: ["R"], does: "Rank the phrases", run: () => this.#card.focusRanking() },
      { keys: ["O"], does: "Off-topic", run: () => this.#toggleOffTopic() },
      { keys: ["N"], does: `Next unfinished ${noun}`, run: () => this.#goToLeft(this.#place + 1) },
      { keys: ["L", "]"], does: `Next ${noun}`, repeats: true, run: () => this.#step(1) },
      { keys: ["H", "["], does: `Previous ${noun}`, repeats: true, run: () => this.#step(-1) },
    ];
  }

  /**
   * @param {Draft} draft
   * @param {Problems} problems
   */
  show(draft, problems) {
    // The server's own refusal is in the page's notice, and its causes are shown at their phrases.
    const left = this.#context.assignment.rules.has_phrase === "block" && !draft.segments.every(isLabelled);
    part("error", this.panel).textContent = (left && problems.segments) || "";
    if (draft === this.#shown) return;
    this.#shown = draft;
    this.#picker.stop();
    this.#rules.ask(toLabel(draft));
    this.#showAll();
  }

  async focus() {
    if (!this.#listed.some(isLeft)) await this.#rules.answered;
    this.#goToLeft(0, this.#context.assignment.rules.has_phrase === "block" ? isLeft : isBlocked);
  }

  /** @param {Draft} earlier */
  revealChange(earlier) {
    const draft = this.#context.draft();
    const index = firstDifference(earlier, draft);
    if (index !== null && placeOf(draft, index) !== this.#place) this.#context.transcript.reveal(index);
  }

  reached() {
    return this.#context.assignment.label ? 0 : reached(this.#context.draft());
  }

  /** The place in the list of the segment that holds the cursor. */
  get #place() {
    return placeOf(this.#context.draft(), this.#context.transcript.current.index);
  }

  get #current() {
    return this.#listed[this.#place];
  }

  get #cutAtCursor() {
    const { index } = this.#context.transcript.current;
    return this.#cuts.findLast((cut) => cut <= index) ?? 0;
  }

  #listen() {
    const { transcript, signal } = this.#context;
    const [cut, offTopic] = this.actions;
    cut.onclick = () => this.#cut(this.#cutAtCursor);
    offTopic.onclick = () => this.#toggleOffTopic();
    part("next", this.panel).onclick = () => this.#goToLeft(this.#place + 1);
    transcript.isHeld = () => this.#picker.choosing || this.#card.focused;
    transcript.addEventListener("view", () => this.#showNearView());
    transcript.addEventListener("cursor", () => {
      if (this.#place === this.#shownPlace) this.#showCutButton();
      else this.#showCurrent();
    });
    transcript.element.addEventListener("click", ({ target }) => {
      const clicked = /** @type {Element} */ (target).closest("[data-cut], [data-segment]");
      if (!(clicked instanceof HTMLElement)) return;
      const index = Number(clicked.dataset.cut ?? clicked.dataset.segment);
      if (transcript.current.index !== index) transcript.reveal(index);
      if (clicked.dataset.cut) this.#cut(index);
    });
    signal.addEventListener("abort", () => CSS.highlights.clear());
  }

  /** @param {string} url */
  async #fetchEarlierPhrases(url) {
    // Without them, completion still has the phrases of this draft.
    const reply = await api("GET", url).catch(asApiError);
    this.#earlierPhrases = reply.phrases ?? [];
  }

  #knownPhrases() {
    if (this.#level.quotes) return [];
    const drafted = this.#context.draft().segments.flatMap(({ keyphrases }) => keyphrases);
    return [...new Set([...this.#earlierPhrases, ...drafted])];
  }

  /**
   * Starts a segment at an utterance, or joins the one that starts there to the one before.
   * @param {number} index
   */
  #cut(index) {
    if (!index) return this.#card.say(`The first ${this.#level.noun} always starts here.`);
    const draft = this.#context.draft();
    const place = placeOf(draft, index);
    const { first, last } = this.#listed[place];
    if (first === index) {
      const whole = joined(draft, place, this.#words.keyOf);
      if (whole.segments[place - 1].keyphrases.length <= MOST_PHRASES) return this.#context.change(whole);
      return this.#card.say(`Together they would have more than ${MOST_PHRASES} phrases. Remove some first.`);
    }
    /** @type {(phrase: string, from: number, to: number) => boolean} */
    const occurs = (phrase, from, to) => !this.#words.find(phrase, from, to).next().done;
    const moved = draft.segments[place].keyphrases.filter(
      (phrase) => this.#level.quotes && !occurs(phrase, first, index - 1) && occurs(phrase, index, last),
    );
    this.#context.change(split(draft, index, moved));
  }

  /** @param {Stretch} stretch */
  #quote(stretch) {
    const [from, to] = stretch;
    this.#context.transcript.reveal(from.index);
    if (to.index > this.#current.last)
      this.#card.say(`A phrase cannot run into the next ${this.#level.noun}.`);
    else this.#card.add(this.#words.textOf(stretch));
  }

  #toggleOffTopic() {
    const draft = this.#context.draft();
    this.#context.change(changed(draft, this.#place, { off_topic: !draft.segments[this.#place].off_topic }));
  }

  /** @param {number} first */
  #goTo(first) {
    const { transcript, player, assignment } = this.#context;
    transcript.focus();
    // Otherwise the playback would soon carry the cursor back.
    player.seek(assignment.utterances[first].start_ms);
    transcript.reveal(first, { atTop: true });
  }

  /** @param {1 | -1} step */
  #step(step) {
    this.#goTo((this.#listed[this.#place + step] ?? this.#current).first);
  }

  /** @param {1 | -1} step */
  #stepParagraph(step) {
    const { index } = this.#context.transcript.current;
    const start =
      step > 0 ? this.#cuts.find((cut) => cut > index) : this.#cuts.findLast((cut) => cut < index);
    this.#goTo(start ?? index);
  }

  /**
   * @param {number} from The search goes round from this place.
   * @param {(segment: Listed) => boolean} [wanted]
   */
  #goToLeft(from, wanted = isLeft) {
    const left = this.#listed.slice(from).find(wanted) ?? this.#listed.find(wanted);
    if (left) this.#goTo(left.first);
  }

  #showAll() {
    const { assignment, player, draft } = this.#context;
    const { utterances } = assignment;
    this.#listed = draft().segments.map(({ first, keyphrases, off_topic }, place, segments) => {
      const last = (segments[place + 1]?.first ?? utterances.length) - 1;
      if (off_topic) return { first, last, keyphrases: [], state: "off" };
      const levels = this.#rules.about(first, keyphrases).map(({ level }) => level);
      const state = levels.includes("block") ? "block" : (levels[0] ?? (keyphrases.length ? "done" : "todo"));
      return { first, last, keyphrases, state };
    });
    const left = this.#listed.filter(isLeft).length;
    const count = part("left", this.panel);
    count.className = `badge ${left ? "" : "ok"}`;
    count.textContent = left ? `${left} of ${this.#listed.length} left` : "None left";
    part("next", this.panel).toggleAttribute("disabled", !left);
    part("outdated", this.panel).hidden = !this.#rules.outdated;
    player.mark(finishedSpans(this.#listed, utterances));
    this.#showCurrent();
  }

  #showCurrent() {
    const place = this.#place;
    const { first, last, keyphrases, state } = this.#listed[place];
    this.#shownPlace = place;
    this.actions[1].ariaPressed = String(state === "off");
    this.#showCutButton();
    this.#showOutline(this.#listed, place);
    this.#showHeadings(this.#listed, place);
    this.#showNearView();
    this.#card.show(place, last, this.#rules.about(first, keyphrases));
  }

  #showCutButton() {
    const index = this.#cutAtCursor;
    part("cut-name", this.actions[0]).textContent = index && index === this.#current.first ? "Join" : "Split";
    this.actions[0].toggleAttribute("disabled", !index);
  }

  /** Only the rows near the view are dressed and lit, so that a long recording costs no more than a short one. */
  #showNearView() {
    const { transcript } = this.#context;
    const near = transcript.nearView;
    if (!near.length || !this.#shown) return;
    const [top, bottom] = [near[0].index, near[near.length - 1].index];
    const current = this.#current;
    /** @type {Record<"phrase" | "elsewhere", Stretch[]>} */
    const lit = { phrase: [], elsewhere: [] };
    for (const segment of this.#listed) {
      const [first, last] = [Math.max(segment.first, top), Math.min(segment.last, bottom)];
      if (first > last) continue;
      const find = (/** @type {string} */ phrase) => [...this.#words.find(phrase, first, last)];
      lit.phrase.push(...segment.keyphrases.flatMap(find));
      if (segment !== current) lit.elsewhere.push(...current.keyphrases.flatMap(find));
      for (let index = first; index <= last; index++) {
        transcript.row(index).classList.toggle("in-current", segment === current);
        transcript.row(index).classList.toggle("off-topic", segment.state === "off");
      }
    }
    light(transcript, "phrase", lit.phrase);
    light(transcript, "elsewhere", lit.elsewhere);
  }
}

/** @param {Listed} segment */
function isBlocked({ state }) {
  return state === "block";
}
