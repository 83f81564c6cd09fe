/**
 * Sets each person's segments beside the utterances that they cover. The transcript is cut wherever
 * anyone cut it, each piece is one row of a grid, and a segment spans its pieces.
 */
import { element, part } from "../dom.js";
import { Player } from "../player.js";
import { Transcript } from "../transcript.js";

const listening = JSON.parse(document.getElementById("listening")?.textContent ?? "");
const player = new Player(listening);
const transcript = new Transcript(listening.utterances, player, { language: listening.language });

const sides = [...document.querySelectorAll(".side")];
const segments = sides.map((side) => /** @type {HTMLElement[]} */ ([...side.children]));
const firstOf = (/** @type {HTMLElement} */ segment) => Number(segment.dataset.first);
const inOrder = segments.flat().sort((one, other) => firstOf(one) - firstOf(other));

align();
part("player").append(player.element);
part("sheet").append(transcript.element);
lightCounterparts();
if (sides.length > 1) stepThroughDisagreements(/** @type {HTMLButtonElement} */ (part("next")));

function align() {
  const list = /** @type {HTMLElement} */ (transcript.element.querySelector(".transcript-list"));
  const rows = [...list.querySelectorAll(".utterance")];
  const cuts = [...new Set(inOrder.map(firstOf))];
  const lines = new Map(cuts.map((cut, position) => [cut, position + 1]));
  list.replaceChildren(
    ...cuts.map((cut, position) =>
      element("div", { class: "piece", role: "none" }, ...rows.slice(cut, cuts[position + 1])),
    ),
  );
  for (const own of segments) {
    for (const [position, segment] of own.entries()) {
      const next = own[position + 1];
      segment.style.gridRow = `${lines.get(firstOf(segment))} / ${next ? lines.get(firstOf(next)) : -1}`;
    }
  }
  list.after(...sides);
  transcript.element.style.setProperty("--pieces", String(cuts.length));
}

function lightCounterparts() {
  for (const [side, own] of segments.entries()) {
    const others = new Map(segments[1 - side]?.map((other) => [other.dataset.first, other]));
    for (const segment of own) {
      segment.onpointerenter = segment.onpointerleave = ({ type }) => {
        for (const each of [segment, others.get(segment.dataset.counterpart)]) {
          each?.classList.toggle("pointed", type === "pointerenter");
        }
      };
    }
  }
}

/** @param {HTMLButtonElement} button Goes on from the transcript's cursor, and starts again after the last. */
function stepThroughDisagreements(button) {
  const disputed = inOrder.filter((segment) => "differs" in segment.dataset);
  button.disabled = !disputed.length;
  button.onclick = () => {
    const next = disputed.find((segment) => firstOf(segment) > transcript.current.index) ?? disputed[0];
    transcript.reveal(firstOf(next));
    next.scrollIntoView({ block: "start", behavior: "instant" });
  };
}
