/** Opening the inbox reads it. Messages stay marked as new until the next visit. */
import { api } from "../api.js";

const newest = /** @type {HTMLElement | null} */ (document.querySelector("[data-unread]"));
// If this fails, the messages are only shown as new once more.
if (newest)
  api("POST", newest.dataset.readUrl ?? "", { up_to: Number(newest.dataset.unread) }).catch(() => {});
