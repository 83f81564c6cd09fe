/** A recording cut into segments, and the changes that can be made to one. Each gives a new draft. */
import { same } from "../../workbench/draft.js";

/**
 * @typedef {{first: number, keyphrases: string[], off_topic: boolean}} Segment It runs up to the next one.
 * @typedef {{segments: Segment[]}} Draft
 */

export const MOST_PHRASES = 50;
export const LONGEST_PHRASE = 200;

/**
 * @param {{segments?: (Partial<Segment> & {first: number})[]} | null} saved
 * @returns {Draft}
 */
export function toDraft(saved) {
  const segments = saved?.segments?.length ? saved.segments : [{ first: 0 }];
  return {
    segments: segments.map(({ first, keyphrases = [], off_topic = false }) => ({
      first,
      keyphrases,
      off_topic,
    })),
  };
}

/** @param {Draft} draft */
export function toLabel({ segments }) {
  return { segments: segments.map((each) => (each.off_topic ? { ...each, keyphrases: [] } : each)) };
}

/** @param {Segment} segment */
export function isLabelled({ keyphrases, off_topic }) {
  return off_topic || keyphrases.length > 0;
}

/**
 * The place in the list of the segment that holds an utterance.
 * @param {Draft} draft
 * @param {number} index
 */
export function placeOf({ segments }, index) {
  return segments.findLastIndex(({ first }) => first <= index);
}

/**
 * @param {Draft} draft
 * @param {number} place
 * @param {Partial<Segment>} changes
 */
export function changed({ segments }, place, changes) {
  return { segments: segments.with(place, { ...segments[place], ...changes }) };
}

/**
 * @param {Draft} draft
 * @param {number} first Starts the new segment.
 * @param {string[]} moved The phrases that go to it.
 */
export function split(draft, first, moved) {
  const place = placeOf(draft, first);
  const keyphrases = draft.segments[place].keyphrases.filter((phrase) => !moved.includes(phrase));
  const { segments } = changed(draft, place, { keyphrases });
  return { segments: segments.toSpliced(place + 1, 0, { first, keyphrases: moved, off_topic: false }) };
}

/**
 * Joins a segment to the one before it, with the phrases of both.
 * @param {Draft} draft
 * @param {number} place
 * @param {(phrase: string) => string} keyOf Equal for two phrases that are the same.
 */
export function joined({ segments }, place, keyOf) {
  const [earlier, later] = [segments[place - 1], segments[place]];
  const known = new Set(earlier.keyphrases.map(keyOf));
  const keyphrases = [...earlier.keyphrases, ...later.keyphrases.filter((each) => !known.has(keyOf(each)))];
  const labelled = [earlier, later].filter(isLabelled);
  const off_topic = labelled.length > 0 && labelled.every((each) => each.off_topic);
  return { segments: segments.toSpliced(place - 1, 2, { first: earlier.first, keyphrases, off_topic }) };
}

/**
 * The start of the first segment that one draft has and the other has not.
 * @param {Draft} one
 * @param {Draft} other
 */
export function firstDifference(one, other) {
  for (let place = 0; one.segments[place] || other.segments[place]; place++) {
    const pair = [one.segments[place], other.segments[place]];
    if (!same(pair[0], pair[1])) return Math.min(...pair.map((segment) => segment?.first ?? Infinity));
  }
  return null;
}

/**
 * Where the work has got to: the segment after the last labelled one, or the last cut if there is none.
 * @param {Draft} draft
 */
export function reached({ segments }) {
  const next = segments.findLastIndex(isLabelled) + 1;
  return (segments[next || segments.length] ?? segments[segments.length - 1]).first;
}
