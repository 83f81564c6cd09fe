/** Paragraphs: cut anywhere, with phrases taken from their own words. */
import { segmentsKind } from "./segments/editor.js";

export const kind = segmentsKind({ noun: "paragraph", quotes: true });
