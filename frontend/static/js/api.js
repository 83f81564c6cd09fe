const TIMEOUT_MS = 15_000;

/** A refusal from the server, or no answer at all (`status` 0). */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, code?: string}} reply Its other keys name the fields that broke a rule.
   */
  constructor(status, { detail, code, ...fields }) {
    super(detail ?? `The server answered with error ${status}. Try again in a moment.`);
    this.status = status;
    this.code = code ?? "";
    this.fields = /** @type {Record<string, string[]>} */ (fields);
  }
}

/**
 * Calls the REST API as the signed-in person.
 * @param {string} method
 * @param {string} url
 * @param {object} [body] Sent as JSON, unless it is FormData. An upload has no time limit.
 * @param {{keepalive?: boolean}} [options] `keepalive` lets the request outlive the page.
 * @returns {Promise<any>} The reply's JSON, or null for 204.
 * @throws {ApiError}
 */
export async function api(method, url, body, { keepalive = false } = {}) {
  const upload = body instanceof FormData;
  let response;
  let text;
  try {
    response = await fetch(url, {
      method,
      keepalive,
      headers: {
        Accept: "application/json",
        "X-CSRFToken": csrfToken(),
        ...(upload ? {} : { "Content-Type": "application/json" }),
      },
      body: upload ? body : JSON.stringify(body),
      signal: upload ? null : AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0, {
      detail: "The server cannot be reached. Check your connection.",
      code: "offline",
    });
  }
  // A proxy's error page is not JSON.
  const reply = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (!response.ok) throw new ApiError(response.status, reply ?? {});
  return reply;
}

/** The cookie comes first, because signing in again in another tab replaces the page's token. */
function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector('meta[name="csrf-token"]')?.getAttribute("content") ?? "";
}
