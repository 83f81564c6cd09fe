/** Lights stretches of words in the transcript without touching its elements. The colours are in the CSS. */

/** @import { Transcript } from "../../transcript.js" */
/** @import { Stretch } from "./words.js" */

/**
 * @param {Transcript} transcript
 * @param {number} index
 */
export function textHolder(transcript, index) {
  return /** @type {HTMLElement} */ (transcript.row(index).querySelector(".utterance-text"));
}

/**
 * @param {Transcript} transcript
 * @param {"phrase" | "elsewhere" | "choosing"} name A later one is painted over an earlier one.
 * @param {Stretch[]} stretches In place of the earlier ones.
 */
export function light(transcript, name, stretches) {
  const highlight = new Highlight();
  for (const [from, to] of stretches) {
    // One range for each row, to leave out the times and speakers between them.
    for (let index = from.index; index <= to.index; index++) {
      const holder = textHolder(transcript, index);
      const range = new Range();
      range.selectNodeContents(holder);
      if (index === from.index) range.setStart(...pointAt(holder, from.start));
      if (index === to.index) range.setEnd(...pointAt(holder, to.end));
      // The browser has to keep a live range up to date through every change to the page.
      highlight.add(new StaticRange(range));
    }
  }
  highlight.priority = ["phrase", "elsewhere", "choosing"].indexOf(name);
  CSS.highlights.set(name, highlight);
}

/**
 * A row's text is in several nodes once its timed words have been spoken.
 * @param {HTMLElement} holder
 * @param {number} offset
 * @returns {[Node, number]}
 */
function pointAt(holder, offset) {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  let left = offset;
  while (walker.nextNode()) {
    const { length } = /** @type {Text} */ (walker.currentNode);
    if (left <= length) break;
    left -= length;
  }
  return [walker.currentNode, left];
}
