/** Lights words without touching the text, through the browser's highlights. */

/** @typedef {(text: string) => Iterable<[number, number]>} Finder Gives the start and end of each stretch. */

/**
 * @param {string} name A `::highlight()` in css/hierarchy.css.
 * @param {Iterable<Element>} holders
 * @param {Finder} find
 */
export function light(name, holders, find) {
  const highlight = new Highlight();
  for (const holder of holders) {
    const nodes = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
      for (const [startOffset, endOffset] of find(node.textContent ?? "")) {
        highlight.add(new StaticRange({ startContainer: node, endContainer: node, startOffset, endOffset }));
      }
    }
  }
  CSS.highlights.set(name, highlight);
}

export class Phrases {
  #stems;
  #words;

  /**
   * @param {[string, string][]} stems Of the words that say something.
   * @param {string} language
   */
  constructor(stems, language) {
    this.#stems = new Map(stems);
    this.#words = new Intl.Segmenter(language, { granularity: "word" });
  }

  /**
   * Finds the words of `text` that `others` also have, in any form. Neighbours join into one phrase.
   * @param {string} text
   * @param {string[]} others
   * @returns {Finder}
   */
  shared(text, others) {
    const stemsIn = (/** @type {string} */ each) => [...this.#content(each)].map(({ stem }) => stem);
    const elsewhere = new Set(others.flatMap(stemsIn));
    const wanted = new Set(stemsIn(text).filter((stem) => elsewhere.has(stem)));
    return (searched) => {
      /** @type {[number, number][]} */
      const phrases = [];
      for (const { stem, start, end } of this.#content(searched)) {
        if (!wanted.has(stem)) continue;
        const last = phrases.at(-1);
        if (last && /^[\s-]*$/.test(searched.slice(last[1], start))) last[1] = end;
        else phrases.push([start, end]);
      }
      return phrases;
    };
  }

  /** @param {string} text */
  *#content(text) {
    for (const { segment, index } of this.#words.segment(text)) {
      const stem = this.#stems.get(segment.normalize("NFKC").toLowerCase().split(/['’]/)[0]);
      if (stem) yield { stem, start: index, end: index + segment.length };
    }
  }
}

/**
 * Finds what was typed, in any letter case.
 * @param {string} typed
 * @returns {(text: string) => [number, number][]}
 */
export function typedFinder(typed) {
  const pattern = new RegExp(typed.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
  return (text) => [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
}
