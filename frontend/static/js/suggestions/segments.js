/** Suggested segments. Each is a piece: where it starts, and its phrases. */
import { element } from "../dom.js";
import { clock } from "../format.js";
import { changed, MOST_PHRASES, placeOf, split } from "../kinds/segments/draft.js";

/** @import { Draft } from "../kinds/segments/draft.js" */

/**
 * @param {{segments: {first: number, keyphrases?: string[]}[]}} suggestion
 * @param {import("../workbench/kind.js").Assignment} assignment
 * @returns {import("./bar.js").Piece<Draft>[]}
 */
export function segmentPieces({ segments }, { utterances }) {
  // The first segment starts at 0 in any case.
  const useful = segments.filter(({ first, keyphrases }) => first || keyphrases?.length);
  return useful.map(({ first, keyphrases = [] }) => {
    /** @param {Draft} draft */
    const holder = (draft) => draft.segments[placeOf(draft, first)];
    /** @param {Draft} draft */
    const missing = (draft) => {
      const had = holder(draft).keyphrases.map((phrase) => phrase.toLowerCase());
      return keyphrases.filter((phrase) => !had.includes(phrase.toLowerCase()));
    };
    const chips = keyphrases.map((phrase) => element("span", { class: "suggested-phrase" }, phrase));
    return {
      rows: [first],
      text: keyphrases.join(" · ") || `From ${clock(utterances[first].start_ms)}`,
      note: element("span", { class: "suggested-note" }, "Suggested start", ...chips),
      addTo(draft) {
        const cut = holder(draft).first === first ? draft : split(draft, first, []);
        const phrases = [...holder(cut).keyphrases, ...missing(cut)].slice(0, MOST_PHRASES);
        return changed(cut, placeOf(cut, first), { keyphrases: phrases });
      },
      isIn: (draft) => holder(draft).first === first && !missing(draft).length,
    };
  });
}
