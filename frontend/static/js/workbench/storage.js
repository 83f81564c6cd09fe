/** What the browser keeps: work that the server has not acknowledged, the assignment in hand, and the place in it. */

/**
 * @typedef {object} Unsent
 * @property {number} assignment
 * @property {number} queue
 * @property {string} about Names the clip, since a new installation at the same address reuses the ids.
 * @property {object} draft
 * @property {number} version The server's draft that this one grew from.
 * @property {object | null} asked A draft whose saving got no answer.
 * @property {boolean} submitting
 * @property {number} activeMs
 */

/** @param {number} user */
const prefix = (user) => `earmark:unsent:${user}:`;

/** @param {import("./assignment.js").Assignment} assignment */
const about = ({ recording, clip }) => `${recording.id}#${clip}`;

/**
 * @param {number} user
 * @param {import("./assignment.js").Assignment} assignment
 * @returns {Unsent | null}
 */
export function readUnsent(user, assignment) {
  const unsent = JSON.parse(localStorage.getItem(prefix(user) + assignment.id) ?? "null");
  return unsent?.about === about(assignment) ? unsent : null;
}

/**
 * @param {number} user
 * @param {import("./assignment.js").Assignment} assignment
 * @param {Omit<Unsent, "assignment" | "queue" | "about">} work
 * @returns {boolean} False if the browser's storage is full.
 */
export function keepUnsent(user, assignment, work) {
  const unsent = { ...work, assignment: assignment.id, queue: assignment.queue, about: about(assignment) };
  return keep(prefix(user) + assignment.id, unsent);
}

/**
 * @param {number} user
 * @param {number} assignment
 */
export function dropUnsent(user, assignment) {
  localStorage.removeItem(prefix(user) + assignment);
}

/**
 * The ids of the person's assignments in a queue that have unsent work.
 * @param {number} user
 * @param {number} queue
 */
export function unsentIn(user, queue) {
  return Object.entries(localStorage)
    .filter(([key]) => key.startsWith(prefix(user)))
    .map(([, text]) => /** @type {Unsent} */ (JSON.parse(text)))
    .filter((unsent) => unsent.queue === queue)
    .map((unsent) => unsent.assignment);
}

/**
 * What this tab had open when it was last hidden, so that a reload returns to it with its listening time.
 * @typedef {{assignment: number, activeMs: number}} InHand
 * @typedef {{user: number, queue: number}} Whose
 */

/** @param {Whose} whose */
const inHandKey = ({ user, queue }) => `earmark:in-hand:${user}:${queue}`;

/**
 * @param {Whose} whose
 * @returns {InHand | null}
 */
export function readInHand(whose) {
  return JSON.parse(sessionStorage.getItem(inHandKey(whose)) ?? "null");
}

/**
 * @param {Whose} whose
 * @param {InHand} inHand
 */
export function keepInHand(whose, inHand) {
  sessionStorage.setItem(inHandKey(whose), JSON.stringify(inHand));
}

/** @typedef {{about: string, index: number, activeMs: number}} Bookmark */

/** @type {(user: number, assignment: number) => string} */
const bookmarkKey = (user, assignment) => `earmark:bookmark:${user}:${assignment}`;
const BOOKMARK_LAG_MS = 60_000;

/**
 * The utterance where the person stopped in this browser, unless they have worked elsewhere since.
 * @param {number} user
 * @param {import("./assignment.js").Assignment} assignment
 */
export function readBookmark(user, assignment) {
  /** @type {Bookmark | null} */
  const bookmark = JSON.parse(localStorage.getItem(bookmarkKey(user, assignment.id)) ?? "null");
  if (bookmark?.about !== about(assignment)) return null;
  return bookmark.activeMs + BOOKMARK_LAG_MS >= assignment.active_ms ? bookmark.index : null;
}

/**
 * @param {number} user
 * @param {import("./assignment.js").Assignment} assignment
 * @param {Omit<Bookmark, "about">} place
 */
export function keepBookmark(user, assignment, place) {
  keep(bookmarkKey(user, assignment.id), { ...place, about: about(assignment) });
}

/**
 * @param {number} user
 * @param {number} assignment
 */
export function dropBookmark(user, assignment) {
  localStorage.removeItem(bookmarkKey(user, assignment));
}

/**
 * @param {string} key
 * @param {object} value
 */
function keep(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
