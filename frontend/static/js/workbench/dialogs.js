/** The dialogs of templates/workbench/dialogs.html. */
import { part } from "../dom.js";
import { asApiError } from "./assignment.js";
import { keySheet } from "./keys.js";

/** @param {string} name */
const dialog = (name) => /** @type {HTMLDialogElement} */ (part(`${name}-dialog`));

/** @param {import("./main.js").Config} config */
const readKey = ({ user, queue }) => `earmark:guidelines-read:${user}:${queue}`;

/** @param {import("./main.js").Config} config */
export function flagUnreadGuidelines(config) {
  const read = localStorage.getItem(readKey(config)) === String(config.guidelineVersion);
  part("unread")?.toggleAttribute("hidden", read);
}

/** @param {import("./main.js").Config} config */
export function showGuidelines(config) {
  dialog("guidelines").showModal();
  localStorage.setItem(readKey(config), String(config.guidelineVersion));
  flagUnreadGuidelines(config);
}

/** @param {Parameters<typeof keySheet>[0]} groups */
export function showKeys(groups) {
  part("keys").replaceChildren(...keySheet(groups));
  dialog("keys").showModal();
}

/** @param {(why: object) => Promise<void>} skip If it fails, the dialog stays open and says why. */
export function askWhySkip(skip) {
  const form = /** @type {HTMLFormElement} */ (part("skip-form"));
  form.reset();
  part("skip-error").textContent = "";
  part("skip-cancel").onclick = () => dialog("skip").close();
  let sending = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    try {
      await skip(Object.fromEntries(new FormData(form)));
    } catch (error) {
      part("skip-error").textContent = asApiError(error).message;
    }
    sending = false;
  };
  dialog("skip").showModal();
}

/**
 * @param {string} mine
 * @param {string} theirs
 * @returns {Promise<"mine" | "theirs">}
 */
export function askWhichDraft(mine, theirs) {
  part("conflict-mine").textContent = mine;
  part("conflict-theirs").textContent = theirs;
  const asking = dialog("conflict");
  asking.returnValue = "";
  asking.showModal();
  return new Promise((resolve) => {
    asking.onclose = () => resolve(asking.returnValue === "theirs" ? "theirs" : "mine");
  });
}

/** Closes the dialogs that are about the assignment in hand. */
export function closeQuestions() {
  dialog("skip").close();
  dialog("conflict").close();
}
