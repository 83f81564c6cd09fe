/** Plays a search's hits where they are listed. */
import { Player } from "../player.js";

const media = JSON.parse(document.getElementById("media")?.textContent ?? "");
const dock = /** @type {HTMLElement} */ (document.getElementById("dock"));
/** @type {Player | undefined} */
let player;

for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".hits button"))) {
  button.onclick = () => {
    const { recording = "", start, end } = button.dataset;
    player?.destroy();
    player = new Player({ media: media[recording], start_ms: 0, end_ms: Number(end) });
    dock.replaceChildren(player.element);
    dock.hidden = false;
    player.play(Number(start));
  };
}
