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

const OFFLINE = { detail: "The server cannot be reached. Check your connection.", code: "offline" };

/**
 * Calls the REST API as the signed-in person.
 * @param {string} method
 * @param {string} url
 * @param {object} [body]
 * @param {{keepalive?: boolean}} [options] `keepalive` lets the request outlive the page.
 * @returns {Promise<any>} The reply's JSON, or null for 204.
 * @throws {ApiError}
 */
export async function api(method, url, body, { keepalive = false } = {}) {
  let response;
  let text;
  try {
    response = await fetch(url, {
      method,
      keepalive,
      headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0, OFFLINE);
  }
  return replyOf(response.status, response.headers.get("Content-Type"), text);
}

/**
 * Posts files, with no time limit. It uses XMLHttpRequest because fetch does not report progress.
 * @param {string} url
 * @param {FormData} files
 * @param {(share: number) => void} onProgress
 * @returns {Promise<any>}
 * @throws {ApiError}
 */
export async function upload(url, files, onProgress) {
  const request = new XMLHttpRequest();
  request.open("POST", url);
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  request.send(files);
  await new Promise((resolve) => request.addEventListener("loadend", resolve));
  if (!request.status) throw new ApiError(0, OFFLINE);
  return replyOf(request.status, request.getResponseHeader("Content-Type"), request.responseText);
}

/**
 * @param {number} status
 * @param {string | null} type
 * @param {string} text
 */
function replyOf(status, type, text) {
  // A proxy's error page is not JSON.
  const reply = text && type?.includes("json") ? JSON.parse(text) : null;
  if (status >= 300) throw new ApiError(status, reply ?? {});
  return reply;
}

/** The cookie comes first, because signing in again in another tab replaces the page's token. */
function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector('meta[name="csrf-token"]')?.getAttribute("content") ?? "";
}
