/** A recording's words, as its language cuts them, and where a phrase occurs among them. */

/**
 * @typedef {object} Word
 * @property {number} index Its utterance.
 * @property {number} start In that utterance's text, in UTF-16 units.
 * @property {number} end
 * @property {string} key The same whatever its letter case, and whether or not its accents are composed.
 *
 * @typedef {[Word, Word]} Stretch The first word and the last.
 */

// Emoji, and the signs in C++, C# and 50%, are chosen like words.
const SYMBOL = /[\p{S}#%]|\u20e3/u;
const ENDS_UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]$/u;

/** @param {string} text */
export const gapAfter = (text) => (ENDS_UNSPACED.test(text.normalize("NFKC")) ? "" : " ");

/** @param {string} text */
export const tidy = (text) => text.replace(/\s+/g, " ").trim();

export class Words {
  #utterances;
  #segmenter;
  /** @type {Word[][]} By utterance, cut when first needed. */
  #cut = [];
  /** @type {Map<string, string>} */
  #keys = new Map();

  /**
   * @param {{text: string}[]} utterances
   * @param {string} language
   */
  constructor(utterances, language) {
    this.#utterances = utterances;
    this.#segmenter = new Intl.Segmenter(language, { granularity: "word" });
  }

  /** @param {number} index */
  of(index) {
    this.#cut[index] ??= this.#wordsIn(this.#utterances[index].text, index);
    return this.#cut[index];
  }

  /**
   * Equal for two phrases that differ only in case, punctuation or how their accents are written.
   * @param {string} phrase
   */
  keyOf = (phrase) => {
    const key = this.#keys.get(phrase) ?? this.#wordsIn(phrase, -1).reduce((all, word) => all + word.key, "");
    this.#keys.set(phrase, key);
    return key || phrase;
  };

  /** @param {Stretch} stretch */
  textOf([from, to]) {
    let text = "";
    for (let index = from.index; index <= to.index; index++) {
      const [start, end] = [index === from.index ? from.start : 0, index === to.index ? to.end : undefined];
      text += gapAfter(text) + this.#utterances[index].text.slice(start, end);
    }
    return tidy(text);
  }

  /**
   * Each occurrence between two utterances, which are included. It may run from one into the next.
   * @param {string} phrase
   * @param {number} first
   * @param {number} last
   * @returns {Generator<Stretch>}
   */
  *find(phrase, first, last) {
    const key = this.keyOf(phrase);
    for (let index = first; index <= last; index++) {
      for (const from of this.of(index)) {
        // Japanese alone may be cut into other words than in its sentence, so only the edges must agree.
        /** @type {Word | undefined} */
        let to = from;
        for (let matched = 0; to && key.startsWith(to.key, matched); to = this.beside(to, 1, first, last)) {
          matched += to.key.length;
          if (matched === key.length) yield [from, to];
        }
      }
    }
  }

  /**
   * The next or previous word, if there is one between two utterances.
   * @param {Word} word
   * @param {1 | -1} step
   * @param {number} first
   * @param {number} last
   */
  beside(word, step, first, last) {
    const row = this.of(word.index);
    return row[row.indexOf(word) + step] ?? this.edge(word.index + step, step, first, last);
  }

  /**
   * The first word met on going forward or back from an utterance's edge.
   * @param {number} from
   * @param {1 | -1} step
   * @param {number} first
   * @param {number} last
   * @returns {Word | undefined}
   */
  edge(from, step, first, last) {
    for (let index = from; first <= index && index <= last; index += step) {
      const word = this.of(index).at(step > 0 ? 0 : -1);
      if (word) return word;
    }
  }

  /**
   * @param {string} text
   * @param {number} index
   */
  #wordsIn(text, index) {
    /** @type {Word[]} */
    const words = [];
    for (const { segment, index: start, isWordLike } of this.#segmenter.segment(text)) {
      if (!isWordLike && !SYMBOL.test(segment)) continue;
      const folded = segment.normalize("NFKC").toLowerCase().replaceAll("’", "'");
      words.push({ index, start, end: start + segment.length, key: folded + gapAfter(folded) });
    }
    return words;
  }
}
