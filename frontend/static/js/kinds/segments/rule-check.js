/** Asks the server, which has the language's stemmer, what a label's phrases break. */
import { api } from "../../api.js";
import { element, icon } from "../../dom.js";
import { asApiError, untilAnswered } from "../../workbench/assignment.js";

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {"block" | "warn"} level
 * @property {number} segment Its first utterance.
 * @property {string | null} phrase
 * @property {string} message
 */

const ASK_AFTER_MS = 200;

export class RuleCheck {
  /** Whether the latest label could not be checked, so that the findings are an earlier one's. */
  outdated = false;
  /** Resolves when the latest label has been checked. */
  answered = Promise.resolve();
  /** @type {Map<number, Finding[]>} */
  #bySegment = new Map();
  #url;
  #onChange;
  #asking = new AbortController();

  /**
   * @param {string} url
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(url, onChange, signal) {
    this.#url = url;
    this.#onChange = onChange;
    signal.addEventListener("abort", () => this.#asking.abort());
  }

  /**
   * @param {number} first The segment.
   * @param {string[]} phrases Findings on any others are from before the last change.
   */
  about(first, phrases) {
    return (this.#bySegment.get(first) ?? []).filter(
      ({ phrase }) => phrase !== null && phrases.includes(phrase),
    );
  }

  /** @param {object} label Takes the place of any that is still waiting. */
  ask(label) {
    this.#asking.abort();
    this.#asking = new AbortController();
    this.answered = this.#send(label, this.#asking.signal);
  }

  /**
   * @param {object} label
   * @param {AbortSignal} signal
   */
  async #send(label, signal) {
    await new Promise((resolve) => setTimeout(resolve, ASK_AFTER_MS));
    if (signal.aborted) return;
    const fail = () => {
      if (signal.aborted) return;
      this.outdated = true;
      this.#onChange();
    };
    /** @type {{findings: Finding[]} | ReturnType<typeof asApiError>} */
    const reply = await untilAnswered(() => api("POST", this.#url, label), fail, signal).catch(asApiError);
    if (signal.aborted || reply instanceof Error) return fail();
    this.#bySegment.clear();
    for (const finding of reply.findings) {
      this.#bySegment.set(finding.segment, [...(this.#bySegment.get(finding.segment) ?? []), finding]);
    }
    this.outdated = false;
    this.#onChange();
  }
}

/** @param {Pick<Finding, "level" | "message">} finding */
export function findingLine({ level, message }) {
  const sign = icon(level === "block" ? "close" : "alert");
  return element("p", { class: "segments-finding", "data-level": level }, sign, element("span", {}, message));
}
