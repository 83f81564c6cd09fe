/** What the page says about saving and about trouble. */
import { element, icon, part } from "../dom.js";

/** @typedef {{text: string, tone: "warn" | "danger" | "accent", action?: {name: string, run: () => void}}} Notice */

const PLACES = {
  untouched: null,
  server: { text: "Saved", icon: "check" },
  browser: { text: "Saved in this browser", icon: "clock" },
  nowhere: { text: "Not saved yet", icon: "alert" },
};

/** @param {keyof typeof PLACES} place */
export function showPlace(place) {
  const saved = part("saved");
  if (saved.dataset.place === place) return;
  saved.dataset.place = place;
  const shown = PLACES[place];
  saved.replaceChildren(...(shown ? [icon(shown.icon), shown.text] : []));
}

/** @param {Notice | null} notice */
export function showNotice(notice) {
  const holder = part("notices");
  // A screen reader would repeat a notice that was drawn again.
  if (holder.dataset.text === (notice?.text ?? "")) return;
  holder.dataset.text = notice?.text ?? "";
  holder.replaceChildren();
  if (!notice) return;
  const shown = element(
    "p",
    { class: `notice ${notice.tone}` },
    icon("alert"),
    element("span", {}, notice.text),
  );
  if (notice.action) {
    const button = element("button", { type: "button", class: "button small" }, notice.action.name);
    button.onclick = notice.action.run;
    shown.append(button);
  }
  holder.append(shown);
}

/**
 * Why a request that will be tried again has failed.
 * @param {import("../api.js").ApiError} error
 */
export function causeOf({ status, message }) {
  if (status === 0) return "There is no connection.";
  if (status === 401) return "You are signed out. Sign in again in another tab.";
  return status >= 500 ? "The server is not answering." : message;
}
