/** The player of a sheet of labels. A click on a time plays from there. */
import { part } from "../dom.js";
import { Player } from "../player.js";

const player = new Player(JSON.parse(document.getElementById("listening")?.textContent ?? ""));
const sheet = /** @type {HTMLElement} */ (document.getElementById("sheet"));
const mount = () => part("player").append(player.element);
mount();
// A form draws the sheet anew.
new MutationObserver(mount).observe(sheet, { childList: true });
sheet.addEventListener("click", ({ target }) => {
  const start = /** @type {HTMLElement} */ (target).dataset.play;
  if (start) player.play(Number(start));
});
