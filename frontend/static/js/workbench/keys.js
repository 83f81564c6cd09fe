/** Keyboard shortcuts, and the sheet that lists them. */
import { element } from "../dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys As "X", "Space", "↑" or "Mod+Shift+Z". Mod is Ctrl, or ⌘ on a Mac.
 * @property {string} does
 * @property {() => void} run
 * @property {boolean} [repeats] Holding the key runs it again.
 */

/** @typedef {Pick<Shortcut, "keys" | "does">} KeyHelp */

/** @type {Record<string, string>} */
const NAMES = { " ": "Space", Escape: "Esc", ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/**
 * Runs the shortcut for a key press, unless the key belongs to what has the focus.
 * @param {KeyboardEvent} event
 * @param {Shortcut[]} shortcuts
 */
export function runShortcut(event, shortcuts) {
  if (event.defaultPrevented || event.isComposing || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const key = nameOf(event);
  if (belongsTo(/** @type {Element} */ (event.target), key)) return;
  const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  if (shortcut.repeats || !event.repeat) shortcut.run();
}

/** @param {Record<string, KeyHelp[]>} groups By heading. */
export function keySheet(groups) {
  const row = (/** @type {KeyHelp} */ { keys, does }) =>
    element(
      "div",
      {},
      element("dt", {}, does),
      element("dd", {}, ...keys.map((key) => element("kbd", {}, keyLabel(key)))),
    );
  return Object.entries(groups).map(([heading, shortcuts]) =>
    element("section", {}, element("h3", {}, heading), element("dl", {}, ...shortcuts.map(row))),
  );
}

/** @param {string} key */
export function keyLabel(key) {
  return key.replace("Mod", MOD);
}

/** @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  // On a layout with no Latin letters, a key goes by its place.
  const letter = /^\P{ASCII}$/u.test(key) && code.match(/^Key(.)$/)?.[1];
  const name = letter || NAMES[key] || (key.length === 1 ? key.toUpperCase() : key);
  return ctrlKey || metaKey ? `Mod+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/**
 * @param {Element} focused
 * @param {string} key
 */
function belongsTo(focused, key) {
  if (key === "Esc" || key.startsWith("Mod+")) return false;
  if (focused.matches("input, textarea")) return true;
  if (focused.matches("select") && "↑↓←→".includes(key)) return true;
  return focused.matches("a, button, select") && (key === "Space" || key === "Enter");
}
