/** The keys that annotators and reviewers share. */

/** @import { Player } from "../player.js" */
/** @import { Transcript } from "../transcript.js" */
/** @import { Shortcut } from "./keys.js" */

/**
 * @param {Transcript} transcript
 * @param {Shortcut[]} ofEditor
 * @param {(way: "undo" | "redo") => void} travel
 * @returns {Shortcut[]}
 */
export function editingKeys(transcript, ofEditor, travel) {
  const move = (/** @type {number} */ step) => {
    transcript.focus();
    transcript.move(step);
  };
  return [
    { keys: ["↓", "J"], does: "Next utterance", repeats: true, run: () => move(1) },
    { keys: ["↑", "K"], does: "Previous utterance", repeats: true, run: () => move(-1) },
    ...ofEditor,
    { keys: ["Esc"], does: "Back to the transcript", run: () => transcript.focus() },
    { keys: ["Mod+Z"], does: "Undo", repeats: true, run: () => travel("undo") },
    { keys: ["Mod+Shift+Z", "Mod+Y"], does: "Redo", repeats: true, run: () => travel("redo") },
  ];
}

/**
 * @param {Player} player
 * @param {Transcript} transcript
 * @returns {Shortcut[]}
 */
export function listeningKeys(player, transcript) {
  return [
    { keys: ["Space"], does: "Play or pause", run: () => player.toggle() },
    {
      keys: ["Enter"],
      does: "Play from the utterance",
      run: () => player.play(transcript.current.start_ms),
    },
    { keys: ["←"], does: "Back 5 seconds", repeats: true, run: () => player.jump(-1) },
    { keys: ["→"], does: "Forward 5 seconds", repeats: true, run: () => player.jump(1) },
    { keys: ["-"], does: "Slower", run: () => player.changeSpeed(-1) },
    { keys: ["+", "="], does: "Faster", run: () => player.changeSpeed(1) },
    { keys: ["F"], does: "Follow the playback", run: () => transcript.follow() },
  ];
}
