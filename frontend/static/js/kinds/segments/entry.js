/** The field where a phrase is typed, with its completions. */
import { element } from "../../dom.js";
import { gapAfter, tidy } from "./words.js";

/**
 * @typedef {object} Listener
 * @property {() => void} onInput
 * @property {(phrase: string, reworded: string | null) => boolean} onEnter False leaves it in the field.
 * @property {() => void} onDone Enter was pressed with nothing to add.
 * @property {() => string[]} known What can be completed, likeliest first.
 */

const MOST_COMPLETIONS = 6;

/** @param {string} text */
const unaccented = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export class Entry {
  /** @type {string | null} The phrase that the text will replace. */
  reworded = null;
  #input;
  #list;
  #listener;
  /** @type {string[]} */
  #completions = [];
  #chosen = -1;

  /**
   * @param {HTMLInputElement} input
   * @param {HTMLElement} list
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(input, list, listener, signal) {
    this.#input = input;
    this.#list = list;
    this.#listener = listener;
    input.oninput = () => {
      this.#offer(this.#matches());
      listener.onInput();
    };
    input.onkeydown = (event) => this.#press(event);
    // Clicking Submit or another segment must not lose what was typed. Switching windows leaves it be.
    input.onblur = () => void (document.activeElement === input || this.#enter(this.text));
    // Leaving the page blurs nothing. Phones send only the second event.
    for (const type of ["beforeunload", "pagehide"])
      addEventListener(type, () => void (document.activeElement === input && this.#enter(this.text)), {
        signal,
      });
    list.onmousedown = (event) => event.preventDefault();
  }

  get text() {
    return tidy(this.#input.value);
  }

  /** @param {string} text */
  set(text) {
    this.#input.value = text;
    this.reworded = null;
    this.#offer([]);
    this.#listener.onInput();
  }

  focus() {
    this.#input.focus();
  }

  /** @param {string} phrase */
  reword(phrase) {
    this.#input.value = this.reworded = phrase;
    this.focus();
    this.#listener.onInput();
  }

  /** @param {string} phrase */
  #enter(phrase) {
    if (!phrase || this.#listener.onEnter(phrase, this.reworded)) this.set("");
    else this.#offer([]);
  }

  #matches() {
    const typed = unaccented(this.text);
    if (!typed) return [];
    const known = this.#listener.known().map((phrase) => ({ phrase, plain: ` ${unaccented(phrase)}` }));
    // It completes a word from its start, which a script with no spaces does not show.
    const matches = known.filter(({ plain }) => plain.includes(gapAfter(typed) + typed));
    return matches.slice(0, MOST_COMPLETIONS).map(({ phrase }) => phrase);
  }

  /**
   * @param {string[]} completions
   * @param {number} [chosen]
   */
  #offer(completions, chosen = -1) {
    [this.#completions, this.#chosen] = [completions, chosen];
    const options = completions.map((phrase, place) => {
      const option = element("li", { id: `completion-${place}`, role: "option", dir: "auto" }, phrase);
      option.ariaSelected = String(place === chosen);
      option.onclick = () => this.#enter(phrase);
      return option;
    });
    this.#list.replaceChildren(...options);
    this.#list.hidden = !options.length;
    this.#input.ariaExpanded = String(options.length > 0);
    this.#input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    // Safari ends a composition before it reports the Enter that confirmed it.
    if (event.isComposing || event.keyCode === 229) return;
    const modified = event.ctrlKey || event.metaKey;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step && this.#completions.length) {
      const places = this.#completions.length + 1;
      this.#offer(this.#completions, ((this.#chosen + 1 + step + places) % places) - 1);
      event.preventDefault();
    } else if (event.key === "Enter") {
      const phrase = this.#completions[this.#chosen] ?? this.text;
      this.#enter(phrase);
      if (!phrase) this.#listener.onDone();
      // With Ctrl it goes on to submit, unless the phrase was refused.
      if (!modified || this.text) event.preventDefault();
    } else if (event.key === "Escape") {
      this.set("");
    } else if (modified && this.#input.value) {
      // Undo belongs to the text until it has been added.
      event.stopPropagation();
    }
  }
}
