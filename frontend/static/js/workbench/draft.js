/**
 * Keeps one assignment's draft: in the browser at once, on the server soon after, and the same in every tab.
 *
 * One request is out at a time, so they cannot overtake each other. A save that got no answer is repeated
 * unchanged before any newer one: it may have landed, and the newer one would then look like a conflict.
 */
import { api } from "../api.js";
import { asApiError, assignmentUrl, isPassing, untilAnswered } from "./assignment.js";
import { dropUnsent, keepUnsent, readUnsent } from "./storage.js";

/** @import { ApiError } from "../api.js" */
/** @import { Assignment } from "./assignment.js" */

/**
 * @typedef {object} Listener
 * @property {() => void} onStatus `place`, `trouble` or `status` changed.
 * @property {(replaced: object) => void} onReplaced Work done elsewhere took the place of `replaced`.
 * @property {(theirs: object) => Promise<void>} onConflict Resolves once the person has chosen.
 * @property {() => void} onEndedElsewhere Another tab submitted or skipped the assignment.
 */

const SAVE_AFTER_MS = 600;
// The tab where a change was made saves it. The others step in only if that tab is gone.
const SAVE_FOR_OTHER_TAB_MS = 5000;

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class KeptDraft {
  /** @type {ApiError | null} Why the last save failed. */
  trouble = null;
  /** Whether the page was left while a submit was waiting. */
  wasSubmitting = false;
  #user;
  #assignment;
  #kind;
  #time;
  #listener;
  #tabs;
  /** @type {object | null} The server's draft at `#version`, where it is known. */
  #saved;
  #version;
  /** @type {object | null} */
  #asked = null;
  #inBrowser = true;
  #submitting = false;
  #closed = false;
  #timer = 0;
  #due = 0;
  /** @type {Promise<void> | null} */
  #saving = null;
  #stopSaving = new AbortController();

  /**
   * @param {number} user
   * @param {Assignment} assignment
   * @param {import("./kind.js").Kind<any>} kind
   * @param {import("./active-time.js").ActiveTime} time
   * @param {Listener} listener
   */
  constructor(user, assignment, kind, time, listener) {
    this.#user = user;
    this.#assignment = assignment;
    this.#kind = kind;
    this.#time = time;
    this.#listener = listener;
    // A lapsed claim is usually taken again at once, so it counts as lost only when a renewal says so.
    /** @type {Assignment["status"]} */
    this.status = assignment.status === "lapsed" ? "open" : assignment.status;
    /** @type {object} */
    this.value = this.#saved = this.#draftOf(assignment);
    this.#version = assignment.draft_version;
    /** The latest that the server has named. */
    this.guidelineVersion = assignment.guideline_version;
    this.touched = Boolean(assignment.draft ?? assignment.label);
    this.#tabs = new BroadcastChannel(`earmark:${user}:${assignment.id}`);
    this.#tabs.onmessage = ({ data }) => this.#hear(data);
    this.#restore();
  }

  /** Where the latest change is kept. */
  get place() {
    if (!this.touched) return "untouched";
    if (!this.#unsaved) return "server";
    return this.#inBrowser ? "browser" : "nowhere";
  }

  get #unsaved() {
    return this.#asked !== null || this.#saved === null || !same(this.value, this.#saved);
  }

  /** @param {object} draft */
  change(draft) {
    this.value = draft;
    this.touched = true;
    this.#keep();
    this.#tabs.postMessage({ draft, activeMs: this.#time.totalMs });
    this.#saveIn(SAVE_AFTER_MS);
  }

  /** Holds on to the lease, or takes it again. A failure waits for the next renewal. */
  async renew() {
    const effort = { active_ms: this.#time.totalMs };
    try {
      const lease = await api("POST", assignmentUrl(this.#assignment.id, "renew"), effort);
      this.status = lease.status;
      this.guidelineVersion = lease.guideline_version;
    } catch (error) {
      if (asApiError(error).status === 404) this.status = "lapsed";
    }
    this.#listener.onStatus();
  }

  /**
   * Submits the draft, trying until the server answers.
   * @param {number} guidelineVersion
   * @param {(error: ApiError) => void} onTrouble
   * @param {AbortSignal} signal Gives up waiting.
   * @returns {Promise<boolean>} False if it was given up. A refusal is thrown.
   */
  async submit(guidelineVersion, onTrouble, signal) {
    this.#submitting = true;
    this.#keep();
    this.#stopSaving.abort();
    await this.#saving;
    const send = () => this.#post(guidelineVersion, signal);
    let accepted = false;
    try {
      if (!signal.aborted) accepted = await untilAnswered(send, onTrouble, signal);
    } catch (error) {
      if (!isPassing(asApiError(error))) throw error;
    } finally {
      if (!accepted && !this.#closed) {
        this.#submitting = false;
        this.#stopSaving = new AbortController();
        this.saveNow();
      }
    }
    return accepted;
  }

  /** The assignment was submitted or skipped, so nothing is left to keep. */
  end() {
    this.#tabs.postMessage({ ended: true });
    this.close();
    dropUnsent(this.#user, this.#assignment.id);
  }

  close() {
    this.#stopSaving.abort();
    this.#tabs.close();
    this.#closed = true;
  }

  /** @param {Assignment} assignment */
  #draftOf({ draft, label }) {
    return this.#kind.toDraft(draft ?? label);
  }

  #restore() {
    const unsent = readUnsent(this.#user, this.#assignment);
    if (!unsent) return;
    this.#time.catchUp(unsent.activeMs);
    this.value = unsent.draft;
    this.touched = true;
    const { toLabel } = this.#kind;
    const arrived = this.#assignment.draft
      ? same(this.#saved, unsent.draft)
      : same(toLabel(this.#saved), toLabel(unsent.draft));
    const ours = arrived || unsent.version === this.#version || same(this.#saved, unsent.asked);
    // If work was saved elsewhere since, saving from the old version brings up the choice between the two.
    if (!ours) [this.#version, this.#saved] = [unsent.version, null];
    // It may still be on its way from before the reload.
    if (ours && unsent.version === this.#version) this.#asked = unsent.asked;
    this.wasSubmitting = unsent.submitting && ours;
    this.#saveIn(0);
  }

  #keep() {
    if (this.#closed) return;
    if (this.#unsaved || this.#submitting) {
      this.#inBrowser = keepUnsent(this.#user, this.#assignment, {
        draft: this.value,
        version: this.#version,
        asked: this.#asked,
        submitting: this.#submitting,
        activeMs: this.#time.totalMs,
      });
    } else {
      dropUnsent(this.#user, this.#assignment.id);
    }
    this.#listener.onStatus();
  }

  /** @param {number} delayMs Brings an earlier plan forward, never back: steady typing is still saved. */
  #saveIn(delayMs) {
    const due = performance.now() + delayMs;
    if (this.#timer && this.#due <= due) return;
    clearTimeout(this.#timer);
    this.#due = due;
    this.#timer = setTimeout(() => this.saveNow(), delayMs);
  }

  /** Saves without the usual wait. */
  saveNow() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#saving || this.#stopSaving.signal.aborted) return;
    if (!this.#unsaved) return this.#keep();
    this.#saving = this.#save().finally(() => {
      this.#saving = null;
      this.#keep();
    });
  }

  async #save() {
    const onTrouble = (/** @type {ApiError} */ error) => {
      this.trouble = error;
      this.#listener.onStatus();
    };
    const draft = this.value;
    try {
      await untilAnswered(() => this.#put(), onTrouble, this.#stopSaving.signal);
      this.trouble = null;
    } catch (error) {
      this.trouble = asApiError(error);
      if (!isPassing(this.trouble)) this.#asked = null;
      // The same draft would be refused again.
      if (this.value === draft) return;
    }
    if (this.#unsaved) this.#saveIn(SAVE_AFTER_MS);
  }

  async #put() {
    if (!this.#unsaved) return;
    this.#asked ??= this.value;
    this.#keep();
    const draft = this.#asked;
    const body = { ...draft, active_ms: this.#time.totalMs, draft_version: this.#version };
    try {
      // Browsers cap what may outlive a page, so only a page on its way out asks for that.
      const url = assignmentUrl(this.#assignment.id, "draft");
      const reply = await api("PUT", url, body, { keepalive: document.hidden });
      this.status = reply.status;
      this.#acknowledge(draft, reply.draft_version);
      if (!this.#closed) this.#tabs.postMessage({ saved: draft, version: reply.draft_version });
    } catch (error) {
      if (asApiError(error).code !== "stale_draft") throw error;
      await this.#reconcile();
    }
  }

  /**
   * @param {number} guidelineVersion
   * @param {AbortSignal} signal Aborts if the person is asked to choose between two drafts.
   * @returns {Promise<boolean>}
   */
  async #post(guidelineVersion, signal) {
    try {
      await api("POST", assignmentUrl(this.#assignment.id, "submit"), {
        ...this.#kind.toLabel(this.value),
        active_ms: this.#time.totalMs,
        draft_version: this.#version,
        guideline_version: guidelineVersion,
      });
      return true;
    } catch (error) {
      if (asApiError(error).code !== "stale_draft") throw error;
      await this.#reconcile();
      return !signal.aborted && this.#post(guidelineVersion, signal);
    }
  }

  async #reconcile() {
    /** @type {Assignment} */
    const latest = await api("GET", assignmentUrl(this.#assignment.id));
    const theirs = this.#draftOf(latest);
    this.#time.catchUp(latest.active_ms);
    this.status = latest.status;
    const known = [this.#saved, this.#asked, this.value].some((ours) => same(theirs, ours));
    // The version moves on only after the choice, so that a reload asks again.
    if (!known && !this.#closed) await this.#listener.onConflict(theirs);
    this.#acknowledge(theirs, latest.draft_version);
  }

  /**
   * @param {object} saved
   * @param {number} version
   */
  #acknowledge(saved, version) {
    this.#asked = null;
    if (version < this.#version) return;
    this.#saved = saved;
    this.#version = version;
  }

  /** @param {{draft: object, activeMs: number} | {saved: object, version: number} | {ended: true}} news */
  #hear(news) {
    if ("ended" in news) {
      this.#listener.onEndedElsewhere();
    } else if ("saved" in news) {
      this.#acknowledge(news.saved, news.version);
      this.#keep();
    } else {
      const replaced = this.value;
      this.value = news.draft;
      this.touched = true;
      this.#time.catchUp(news.activeMs);
      this.#listener.onReplaced(replaced);
      this.#listener.onStatus();
      this.#saveIn(SAVE_FOR_OTHER_TAB_MS);
    }
  }
}
