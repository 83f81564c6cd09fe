/** A recording's previews as the API gives them, and keeping them current. */
import { ApiError, api } from "../api.js";
import { clock } from "../format.js";

/**
 * @typedef {{index: number, start_ms: number, end_ms: number, speaker: string, text: string}} Line
 * @typedef {{first: number, start_ms: number, end_ms: number, keyphrases: string[], off_topic: boolean}} Chapter
 *
 * @typedef {object} ClipPreview
 * @property {number} number
 * @property {number} start_ms
 * @property {number} end_ms
 * @property {"labels" | "run" | "longest" | null} source
 * @property {string} credit
 * @property {boolean} chitchat
 * @property {Line[]} extract
 * @property {number[]} pace
 * @property {boolean} provisional
 *
 * @typedef {object} Previews
 * @property {number} recording
 * @property {string} language
 * @property {number} duration_ms
 * @property {boolean} live
 * @property {boolean} changing
 * @property {ClipPreview[]} clips
 * @property {Chapter[]} chapters
 * @property {string} chapters_credit
 * @property {Line[]} latest
 */

const LIVE_POLL_MS = 750;
const BACKLOG_POLL_MS = 5000;

/**
 * Asks for what is new until nothing more can change. Each request is answered at once, so an open page holds
 * none of the server's threads, and a hidden one asks nothing.
 * @param {Previews} previews
 * @param {(previews: Previews) => void} onChange
 */
export async function follow(previews, onChange) {
  const source = new URLSearchParams(location.search).get("source") || "best";
  const pause = previews.live ? LIVE_POLL_MS : BACKLOG_POLL_MS;
  while (previews.changing) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const from = (previews.clips.find((clip) => clip.provisional) ?? previews.clips.at(-1))?.number ?? 0;
    try {
      const query = new URLSearchParams({ source, from_clip: String(from) });
      const fresh = await api("GET", `/api/v1/recordings/${previews.recording}/previews/?${query}`);
      const earlier = previews.clips.filter((clip) => clip.number < from);
      if (same(fresh, { ...previews, clips: previews.clips.slice(earlier.length) })) continue;
      previews = { ...fresh, clips: [...earlier, ...fresh.clips] };
      onChange(previews);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Signed out, erased or no longer allowed: the whole page says so.
      if ([401, 403, 404].includes(error.status)) return location.reload();
    }
  }
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {{start_ms: number, end_ms: number}} span */
export function timesOf({ start_ms, end_ms }) {
  return `${clock(start_ms)}–${clock(end_ms)}`;
}

/** @param {ClipPreview} clip What to say of one with no extract. */
export function whyEmpty({ chitchat, source }) {
  if (chitchat) return "Only chit-chat.";
  return source ? "Nothing was picked here." : "This source has no extract for this clip.";
}

/** @param {Chapter} chapter */
export function titleOf({ off_topic, keyphrases }) {
  return off_topic ? "Off-topic" : keyphrases.join(", ") || "Untitled chapter";
}
