/** Chapters: whole paragraphs, with phrases in the person's own words. */
import { segmentsKind } from "./segments/editor.js";

export const kind = segmentsKind({ noun: "chapter", quotes: false });
