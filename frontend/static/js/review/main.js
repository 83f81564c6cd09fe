/** The page for reviewing one label, or for editing it into its task's reference. */
import { api } from "../api.js";
import { part } from "../dom.js";
import { asApiError } from "../workbench/assignment.js";
import { loadKind } from "../workbench/kind.js";
import { ReviewDesk } from "./desk.js";

/** @type {import("./desk.js").Config} */
const config = JSON.parse(document.getElementById("workbench-config")?.textContent ?? "");
try {
  const [kind, task] = await Promise.all([
    loadKind(config.kind),
    api("GET", `/api/v1/labels/${config.label}/`),
  ]);
  new ReviewDesk(config, kind, task);
} catch (error) {
  part("ending-text").textContent = asApiError(error).message;
  part("ending").hidden = false;
}
// Back would bring a label that has been decided on out of the browser's cache.
addEventListener("pageshow", (event) => event.persisted && location.reload());
