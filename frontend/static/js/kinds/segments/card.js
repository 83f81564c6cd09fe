/** The panel for the segment that holds the cursor: its phrases, and the one being added. */
import { part } from "../../dom.js";
import { clock } from "../../format.js";
import { changed, LONGEST_PHRASE, MOST_PHRASES, toLabel } from "./draft.js";
import { Entry } from "./entry.js";
import { Ranking } from "./ranking.js";
import { findingLine, RuleCheck } from "./rule-check.js";

/** @import { Draft } from "./draft.js" */

export class Card {
  #element;
  #name;
  #context;
  #words;
  #entry;
  #ranking;
  /** Checks the draft as it would be with the phrase in the field. */
  #trial;
  #place = 0;
  /** @type {import("./draft.js").Segment | null} */
  #shown = null;

  /**
   * @param {HTMLElement} panel
   * @param {string} name Such as "Paragraph".
   * @param {import("../../workbench/kind.js").Context<Draft>} context
   * @param {import("./words.js").Words} words
   * @param {() => string[]} knownPhrases To complete from.
   */
  constructor(panel, name, context, words, knownPhrases) {
    const { assignment, transcript, signal } = context;
    this.#element = part("card", panel);
    this.#name = name;
    this.#context = context;
    this.#words = words;
    this.#trial = new RuleCheck(context.routes.check, () => this.#showTrial(), signal);
    const input = /** @type {HTMLInputElement} */ (part("entry", panel));
    input.lang =
      part("ranking", panel).lang =
      part("completions", panel).lang =
        assignment.recording.language;
    this.#entry = new Entry(
      input,
      part("completions", panel),
      {
        onInput: () => this.#try(),
        onEnter: (phrase, reworded) => this.add(phrase, reworded),
        onDone: () => transcript.focus(),
        known: () => knownPhrases().filter((phrase) => !this.#segment.keyphrases.includes(phrase)),
      },
      signal,
    );
    this.#ranking = new Ranking(part("ranking", panel), {
      onChange: (keyphrases) => context.change(changed(context.draft(), this.#place, { keyphrases })),
      onEdit: (phrase) => this.#entry.reword(phrase),
      onLeave: () => transcript.focus(),
    });
  }

  get focused() {
    return this.#element.contains(document.activeElement);
  }

  get #segment() {
    return this.#context.draft().segments[this.#place];
  }

  /**
   * @param {number} place
   * @param {number} last The segment's last utterance.
   * @param {import("./rule-check.js").Finding[]} findings
   */
  show(place, last, findings) {
    this.#place = place;
    const { first, keyphrases, off_topic } = this.#segment;
    const { utterances } = this.#context.assignment;
    const title = part("name", this.#element);
    // A screen reader would repeat a title that was drawn again.
    if (title.textContent !== `${this.#name} ${place + 1}`) title.textContent = `${this.#name} ${place + 1}`;
    part("times", this.#element).textContent =
      `${clock(utterances[first].start_ms)}–${clock(utterances[last].end_ms)}`;
    part("off-topic-note", this.#element).hidden = !off_topic;
    part("no-phrases", this.#element).hidden = off_topic || keyphrases.length > 0;
    this.#element.classList.toggle("off-topic", off_topic);
    this.#ranking.show(keyphrases, findings);
    if (this.#shown !== this.#segment) this.#try();
    this.#shown = this.#segment;
  }

  /**
   * @param {string} phrase
   * @param {string | null} [reworded] The phrase whose rank it takes.
   * @returns {boolean} Whether the segment now has it.
   */
  add(phrase, reworded = null) {
    const refusal = this.#refusalOf(phrase, reworded);
    if (refusal) this.say(refusal);
    else if (phrase !== reworded) this.#context.change(this.#draftWith(phrase, reworded));
    return !refusal;
  }

  /** @param {string | null} phrase The words being chosen in the transcript. */
  preview(phrase) {
    this.#element.classList.toggle("choosing", phrase !== null);
    this.#entry.set(phrase ?? "");
  }

  /** @param {string} message Why something was not done. It stays until the next change. */
  say(message) {
    part("trial", this.#element).replaceChildren(findingLine({ level: "warn", message }));
  }

  focusEntry() {
    this.#entry.focus();
  }

  focusRanking() {
    this.#ranking.focus();
  }

  /**
   * @param {string} phrase
   * @param {string | null} reworded
   */
  #refusalOf(phrase, reworded) {
    if ([...phrase].length > LONGEST_PHRASE) return `A phrase can have at most ${LONGEST_PHRASE} characters.`;
    const others = this.#segment.keyphrases.filter((other) => other !== reworded);
    const twin = others.find((other) => this.#words.keyOf(other) === this.#words.keyOf(phrase));
    if (twin) return `“${twin}” is already in the list.`;
    return others.length < MOST_PHRASES ? null : `The list can have at most ${MOST_PHRASES} phrases.`;
  }

  /**
   * @param {string} phrase
   * @param {string | null} reworded
   */
  #draftWith(phrase, reworded) {
    const phrases = this.#segment.keyphrases;
    const rank = reworded === null ? -1 : phrases.indexOf(reworded);
    const keyphrases = rank < 0 ? [...phrases, phrase] : phrases.with(rank, phrase);
    return changed(this.#context.draft(), this.#place, { keyphrases, off_topic: false });
  }

  #try() {
    const { text, reworded } = this.#entry;
    if (text && !this.#refusalOf(text, reworded)) this.#trial.ask(toLabel(this.#draftWith(text, reworded)));
    this.#showTrial();
  }

  #showTrial() {
    const { text, reworded } = this.#entry;
    const refusal = text && this.#refusalOf(text, reworded);
    if (refusal) return this.say(refusal);
    const findings = this.#trial.about(this.#segment.first, [text]);
    part("trial", this.#element).replaceChildren(...findings.map(findingLine));
  }
}
