/**
 * Keeps a page current by fetching it again and swapping each element marked `data-region`.
 * While anything is marked `data-changing`, such as a running job, that repeats by itself.
 */
const POLL_MS = 1000;

let timer = 0;
let latest = 0;
let leaving = false;
/** @type {Map<string, string>} What the server last sent for each region. */
const shown = new Map();

export async function refresh() {
  const request = ++latest;
  try {
    const response = await fetch(location.href);
    const html = await response.text();
    if (request !== latest || leaving) return;
    // Signed out, or no longer allowed here: the whole page says so.
    if (response.redirected || [403, 404].includes(response.status)) return location.reload();
    swap(new DOMParser().parseFromString(html, "text/html"));
  } catch {
    // No connection. The next poll tries again.
  }
  followChanges();
}

/**
 * Runs an action that ends on another page. It may do away with this one, and a reload would call off the move.
 * @param {() => Promise<unknown>} action
 */
export async function withoutRefreshing(action) {
  leaving = true;
  try {
    await action();
  } finally {
    leaving = false;
    followChanges();
  }
}

export function followChanges() {
  clearTimeout(timer);
  if (document.querySelector("[data-changing]")) timer = setTimeout(refresh, POLL_MS);
}

/** @param {Document} fresh */
function swap(fresh) {
  for (const region of document.querySelectorAll("[data-region]")) {
    const html = fresh.getElementById(region.id)?.innerHTML;
    if (html === undefined || html === shown.get(region.id)) continue;
    shown.set(region.id, html);
    const position = controlsIn(region).indexOf(/** @type {HTMLElement} */ (document.activeElement));
    region.replaceChildren(...(fresh.getElementById(region.id)?.childNodes ?? []));
    controlsIn(region)[position]?.focus({ preventScroll: true });
  }
}

/** @param {Element} region */
function controlsIn(region) {
  return /** @type {HTMLElement[]} */ ([...region.querySelectorAll("a, button, select")]);
}
