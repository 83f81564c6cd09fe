import { browse } from "./browser.js";

const data = document.getElementById("browsing");
const made = /** @type {HTMLElement} */ (document.getElementById("made"));

if (data) {
  const browsing = JSON.parse(data.textContent ?? "");
  if (browsing.levels.long.length) browse(browsing);
} else {
  // The page's regions follow the job, and this one gains the summary's id when it is stored.
  new MutationObserver(() => made.textContent && location.reload()).observe(made, { childList: true });
}
