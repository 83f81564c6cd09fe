/** A suggested extract, or chit-chat, as one piece. */
import { counted } from "../format.js";

/**
 * @param {{extract?: number[], chitchat?: boolean}} suggestion
 * @param {import("../workbench/kind.js").Assignment} assignment
 * @returns {import("./bar.js").Piece<{extract: number[], abstract: string, chitchat: boolean}>[]}
 */
export function extractPieces({ extract = [], chitchat = false }, { utterances }) {
  const picks = utterances.filter(({ index }) => extract.includes(index));
  const words = counted(
    picks.reduce((sum, { word_count }) => sum + word_count, 0),
    "word",
  );
  return [
    {
      rows: extract,
      text: chitchat
        ? "This clip looks like chit-chat."
        : `${counted(picks.length, "marked utterance")}, ${words}`,
      addTo: (draft) => ({
        ...draft,
        extract: [...new Set([...draft.extract, ...extract])].sort((one, other) => one - other),
        chitchat,
      }),
      isIn: (draft) => draft.chitchat === chitchat && extract.every((index) => draft.extract.includes(index)),
    },
  ];
}
