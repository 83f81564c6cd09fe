/** Puts a task's parts into templates/workbench/desk.html. */
import { part } from "../dom.js";
import { clock } from "../format.js";

/**
 * @param {import("./assignment.js").Task} task
 * @param {import("../player.js").Player} player
 * @param {import("../transcript.js").Transcript} transcript
 * @param {import("./kind.js").Editor<any>} editor
 */
export function mount({ recording, clip, start_ms, end_ms, media, utterances }, player, transcript, editor) {
  part("title").textContent = part("title").title = recording.title;
  part("stretch").textContent =
    clip === null ? clock(end_ms) : `Clip ${clip} · ${clock(start_ms)}–${clock(end_ms)}`;
  part("estimated").hidden = !media || !utterances.some(({ estimated }) => estimated);
  part("player").replaceChildren(player.element);
  part("transcript").replaceChildren(transcript.element);
  part("editor").replaceChildren(editor.panel);
  part("kind-actions").replaceChildren(...editor.actions);
  part("desk").hidden = false;
}
