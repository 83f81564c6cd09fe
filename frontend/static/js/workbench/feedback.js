/** A reviewer's comments: listed above the transcript, and each shown under its utterance. */
import { element, icon, part } from "../dom.js";
import { clock } from "../format.js";

/** @import { Transcript, Utterance } from "../transcript.js" */

/**
 * @typedef {{text: string, utterance?: number | null}} Comment
 * @typedef {{verdict: keyof typeof VERDICTS, comments: Comment[]}} Feedback
 */

const VERDICTS = {
  accepted: "Accepted",
  edited: "A reviewer edited this label and accepted it",
  sent_back: "Sent back. Change it and submit it again",
  rejected: "Rejected",
};
const LONGEST_QUOTE = 140;

/** @param {Utterance} utterance */
export function quoted({ start_ms, text }) {
  return `${clock(start_ms)} “${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}”`;
}

/**
 * @param {Feedback | undefined} feedback
 * @param {Utterance[]} utterances
 * @param {Transcript} transcript
 */
export function showFeedback(feedback, utterances, transcript) {
  showComments(feedback ? VERDICTS[feedback.verdict] : "", feedback?.comments ?? [], utterances, transcript);
}

/**
 * @param {string} heading Without one, nothing is shown.
 * @param {Comment[]} comments
 * @param {Utterance[]} utterances
 * @param {Transcript} transcript
 * @param {(comment: Comment) => void} [remove]
 */
export function showComments(heading, comments, utterances, transcript, remove) {
  for (const old of transcript.element.querySelectorAll(".utterance-comment")) old.remove();
  const lines = comments.map((comment) => {
    const line = element("li", {}, element("span", { dir: "auto" }, comment.text));
    const about = utterances.find(({ index }) => index === comment.utterance);
    if (about) {
      const note = element("span", { class: "utterance-comment", dir: "auto" }, comment.text);
      transcript.row(about.index).append(note);
      const go = element("button", { type: "button", class: "button small" }, clock(about.start_ms));
      go.onclick = () => transcript.reveal(about.index);
      line.prepend(go);
    }
    if (remove) {
      const attributes = { type: "button", class: "button quiet small", "aria-label": "Remove the comment" };
      line.appendChild(element("button", attributes, icon("close"))).onclick = () => remove(comment);
    }
    return line;
  });
  part("feedback").replaceChildren(element("strong", {}, heading), element("ul", {}, ...lines));
  part("feedback").hidden = !heading;
}
