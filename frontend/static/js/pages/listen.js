/** A player beside a read-only transcript, with each person's picks marked where the page has them. */
import { element } from "../dom.js";
import { Player } from "../player.js";
import { Transcript } from "../transcript.js";

const SERIES = 6;

const listening = JSON.parse(document.getElementById("listening")?.textContent ?? "");
const player = new Player(listening);
const transcript = new Transcript(listening.utterances, player, { language: listening.language });
document.getElementById("player")?.append(player.element);
document.getElementById("transcript")?.append(transcript.element);

/** @type {[string, number[]][]} */
const picks = listening.picks ?? [];
for (const index of new Set(picks.flatMap(([, extract]) => extract))) {
  const dots = picks.map(([person, extract], position) => {
    if (!extract.includes(index)) return element("span");
    const series = String((position % SERIES) + 1);
    return element("span", {
      "data-series": series,
      title: person,
      role: "img",
      "aria-label": `Picked by ${person}`,
    });
  });
  transcript.row(index)?.append(element("span", { class: "pickers" }, ...dots));
}
transcript.select(picks.flatMap(([, extract]) => extract));

for (const bar of document.querySelectorAll(".lane [data-index]")) {
  bar.addEventListener("click", () => {
    transcript.reveal(Number(bar.getAttribute("data-index")));
    player.play(transcript.current.start_ms);
  });
}

const linked = location.hash.match(/^#utterance-(\d+)$/);
if (linked) {
  transcript.reveal(Number(linked[1]));
  player.seek(transcript.current.start_ms);
}
