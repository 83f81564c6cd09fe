/**
 * Sends forms to the REST API, so that pages have no write path of their own.
 *
 *     <form data-api="POST /api/v1/projects/" data-then="/projects/{slug}/">
 *
 * `data-then` is where to go afterwards, with fields of the reply in braces; without it the page's regions
 * refresh. `data-confirm` asks first, `data-done` says that it worked, `data-reveal` names a field of the
 * reply to show for copying, and `data-on-change` submits with no button.
 */
import { ApiError, api, upload } from "../api.js";
import { copyOnClick } from "../copy.js";
import { element } from "../dom.js";
import { formJson } from "./fields.js";
import { refresh, withoutRefreshing } from "./regions.js";

export function handleForms() {
  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.dataset.api) return;
    event.preventDefault();
    if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
    if (form.dataset.then) withoutRefreshing(() => send(form));
    else send(form);
  });
  document.addEventListener("change", (event) => {
    const { form } = /** @type {HTMLInputElement} */ (event.target);
    if (form?.hasAttribute("data-on-change")) form.requestSubmit();
    applySwitches();
  });
  applySwitches();
}

/** A checkbox with `data-enables` turns on the fieldset of that id. */
function applySwitches() {
  for (const box of document.querySelectorAll("input[data-enables]")) {
    const { checked, dataset } = /** @type {HTMLInputElement} */ (box);
    document.getElementById(dataset.enables ?? "")?.toggleAttribute("disabled", !checked);
  }
}

/** @param {HTMLFormElement} form */
async function send(form) {
  const { api: route = "", then, done, reveal, revealNote = "" } = form.dataset;
  const [method, url] = route.split(" ");
  for (const old of form.querySelectorAll("[data-outcome]")) old.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  form.ariaBusy = "true";
  try {
    const hasFiles = form.querySelector("input[type=file]");
    const reply = await (hasFiles ? sendFiles(form, url) : api(method, url, formJson(form)));
    if (then) return await leaveFor(then.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(reply[name])));
    if (reveal && reply[reveal]) showForCopying(reply[reveal], revealNote);
    if (done) form.append(element("p", { class: "notice ok", role: "status", "data-outcome": "" }, done));
    else form.reset();
    await refresh();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (form.hasAttribute("data-on-change")) form.reset();
    showError(form, error);
  } finally {
    form.ariaBusy = null;
  }
}

/**
 * Settles only if the person comes back, so that a second click cannot send a form again while the next page loads.
 * @param {string} address
 */
function leaveFor(address) {
  const next = new URL(address, location.href);
  location.assign(next);
  // A change of fragment alone loads nothing.
  if (next.hash && next.pathname + next.search === location.pathname + location.search) location.reload();
  return new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} url
 */
async function sendFiles(form, url) {
  const bar = form.appendChild(element("progress", { "aria-label": "Upload" }));
  const askBeforeLeaving = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener("beforeunload", askBeforeLeaving);
  try {
    return await upload(url, new FormData(form), (share) => bar.setAttribute("value", String(share)));
  } finally {
    removeEventListener("beforeunload", askBeforeLeaving);
    bar.remove();
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {ApiError} error
 */
function showError(form, error) {
  const [name] = Object.keys(error.fields);
  const field = form.querySelector(`.field :is([name="${name}"], [name$=".${name}"])`);
  const attributes = { class: field ? "error" : "notice danger", role: "alert", "data-outcome": "" };
  (field?.closest(".field") ?? form).append(element("span", attributes, error.message));
  if (field instanceof HTMLElement) {
    field.ariaInvalid = "true";
    field.closest("details")?.setAttribute("open", "");
    field.focus();
  }
}

/**
 * @param {string} secret
 * @param {string} note
 */
function showForCopying(secret, note) {
  const text = element("input", { readonly: "", value: secret, "aria-label": note, class: "secret" });
  const close = element("button", { class: "button primary" }, "Done");
  const copy = element("button", { class: "button", type: "button" }, "Copy");
  copyOnClick(copy, () => secret);
  const buttons = element("div", { class: "row" }, copy, close);
  const form = element("form", { method: "dialog", class: "stack" }, element("p", {}, note), text, buttons);
  const dialog = document.body.appendChild(element("dialog", {}, form));
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
  text.select();
}
