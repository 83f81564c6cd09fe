/** Counts what the filters leave as they are typed. */
import { refresh } from "./regions.js";

const PAUSE_MS = 120;

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const keywords = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("keywords"));
const chips = /** @type {HTMLButtonElement[]} */ ([...form.querySelectorAll("[data-keyword]")]);
let timer = 0;

function chosen() {
  return keywords.value
    .split(/[,、，\n]/)
    .map((keyword) => keyword.trim())
    .filter(Boolean);
}

function showChips() {
  const words = chosen();
  for (const chip of chips) chip.ariaPressed = String(words.includes(chip.dataset.keyword ?? ""));
}

function recount() {
  showChips();
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  clearTimeout(timer);
  timer = setTimeout(() => {
    history.replaceState(null, "", `?${new URLSearchParams(/** @type {string[][]} */ (filled))}`);
    refresh();
  }, PAUSE_MS);
}

for (const chip of chips) {
  chip.onclick = () => {
    const word = chip.dataset.keyword ?? "";
    const words = chosen();
    keywords.value = (words.includes(word) ? words.filter((each) => each !== word) : [...words, word]).join(
      ", ",
    );
    recount();
  };
}
form.oninput = recount;
form.onsubmit = (event) => event.preventDefault();
showChips();
