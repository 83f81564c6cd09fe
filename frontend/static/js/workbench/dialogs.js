/** The dialogs of templates/workbench/dialogs.html. */
import { part } from "../dom.js";
import { asApiError } from "./assignment.js";
import { quoted } from "./feedback.js";
import { keySheet } from "./keys.js";

/** @param {string} name */
export const dialog = (name) => /** @type {HTMLDialogElement} */ (part(`${name}-dialog`));

/** @param {Parameters<typeof keySheet>[0]} groups */
export function showKeys(groups) {
  part("keys").replaceChildren(...keySheet(groups));
  dialog("keys").showModal();
}

/**
 * Opens the dialog of that name, which holds a form.
 * @param {string} name
 * @param {(fields: Record<string, string>) => unknown} send If it fails, the dialog stays open and says why.
 */
export function fillIn(name, send) {
  const asking = dialog(name);
  const form = /** @type {HTMLFormElement} */ (asking.querySelector("form"));
  form.reset();
  part("error", form).textContent = "";
  part("cancel", form).onclick = () => asking.close();
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    // Or the page's own shortcut would act on the same press, once the dialog has closed.
    event.preventDefault();
    form.requestSubmit();
  };
  let sending = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    try {
      await send(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))));
      asking.close();
    } catch (error) {
      part("error", form).textContent = asApiError(error).message;
    }
    sending = false;
  };
  asking.showModal();
}

/** @param {(why: object) => Promise<void>} skip */
export function askWhySkip(skip) {
  fillIn("skip", skip);
}

/**
 * @param {import("../transcript.js").Utterance} utterance The one that it may be about.
 * @param {(asking: {topic: string, text: string, utterance?: number}) => Promise<void>} send
 */
export function askAbout(utterance, send) {
  part("ask-utterance").textContent = quoted(utterance);
  fillIn("ask", ({ topic, text, here }) =>
    send({ topic, text, utterance: here ? utterance.index : undefined }),
  );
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
  dialog("ask").close();
  dialog("conflict").close();
}
