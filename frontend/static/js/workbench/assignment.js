/** The API's assignments, and how to keep asking over a poor connection. */
import { ApiError, api } from "../api.js";

/**
 * What a kind's editor is opened on: an assignment, or a label under review.
 * @typedef {object} Task
 * @property {string} status
 * @property {{id: number, title: string, language: string}} recording
 * @property {number | null} clip Null where the task is a whole recording.
 * @property {number[]} paragraph_starts Empty except for chapters.
 * @property {string[]} summaries Empty except for Best-Worst Scaling.
 * @property {import("../kinds/ratings.js").Levels | null} levels Null except for ratings.
 * @property {number} start_ms
 * @property {number} end_ms
 * @property {import("../player.js").Media | null} media
 * @property {import("../transcript.js").Utterance[]} utterances
 * @property {object | null} label
 * @property {Record<string, any>} rules
 */

/**
 * @typedef {object} Claim
 * @property {number} id
 * @property {number} task
 * @property {number} queue
 * @property {"practice" | "qualification" | "work"} stage
 * @property {"open" | "lapsed" | "submitted" | "skipped" | "rejected"} status
 * @property {number} lease_seconds
 * @property {object | null} draft
 * @property {number} draft_version
 * @property {import("./feedback.js").Feedback[]} feedback Newest first.
 * @property {number} active_ms
 * @property {number} guideline_version
 * @property {boolean} suggests
 */

/** @typedef {Task & Claim} Assignment */

const RETRY_MS = 2000;

/**
 * @param {number} queue
 * @param {number} [after] The assignment in hand, to fetch the one after it.
 * @returns {Promise<Assignment | null>}
 */
export function claim(queue, after) {
  return api("POST", `/api/v1/queues/${queue}/claim/`, { after });
}

/**
 * @param {number} id
 * @param {string} [action]
 */
export function assignmentUrl(id, action) {
  return `/api/v1/assignments/${id}/${action ? `${action}/` : ""}`;
}

/**
 * Lets a fault in our own code through, so that it is never shown as the server's answer.
 * @param {unknown} error
 */
export function asApiError(error) {
  if (error instanceof ApiError) return error;
  throw error;
}

/**
 * Whether the same request could succeed later: no connection, a busy server, or signed out.
 * @param {ApiError} error
 */
export function isPassing({ status }) {
  return [0, 401, 403, 408, 429].includes(status) || status >= 500;
}

/**
 * Repeats a request until the server accepts or refuses it.
 * @template Reply
 * @param {() => Promise<Reply>} request
 * @param {(error: ApiError) => void} onTrouble Told of each try that failed.
 * @param {AbortSignal} [signal] Stops further tries; the last one's error is thrown.
 */
export async function untilAnswered(request, onTrouble, signal) {
  for (;;) {
    try {
      return await request();
    } catch (caught) {
      const error = asApiError(caught);
      if (!isPassing(error) || signal?.aborted) throw error;
      onTrouble(error);
      await nextChance(signal);
      if (signal?.aborted) throw error;
    }
  }
}

/** @param {AbortSignal} [signal] */
async function nextChance(signal) {
  const waiting = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, RETRY_MS);
    addEventListener("online", resolve, { signal: waiting.signal });
    signal?.addEventListener("abort", resolve, { signal: waiting.signal });
  });
  waiting.abort();
}
