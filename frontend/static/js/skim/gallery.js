import { part } from "../dom.js";
import { clock } from "../format.js";
import { follow } from "./previews.js";
import { Scrubber } from "./scrubber.js";

/** @type {Record<string, import("./previews.js").Previews>} */
const all = JSON.parse(document.getElementById("previews")?.textContent ?? "");

for (const card of document.querySelectorAll("[data-recording]")) {
  const previews = all[card.getAttribute("data-recording") ?? ""];
  const link = /** @type {HTMLAnchorElement} */ (card.querySelector("a"));
  const scrubber = new Scrubber(part("thumbnail", card), previews, `Preview of ${link.text}`, ({ number }) =>
    location.assign(`${link.href}#clip-${number}`),
  );
  follow(previews, (fresh) => {
    scrubber.update(fresh);
    part("length", card).textContent = clock(fresh.duration_ms);
    if (previews.live) part("live", card).hidden = !fresh.live;
  });
}
