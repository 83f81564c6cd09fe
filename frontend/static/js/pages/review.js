import { part } from "../dom.js";
import { claimLabel } from "../review/next.js";
import { asApiError } from "../workbench/assignment.js";

part("start")?.addEventListener("click", async () => {
  try {
    const address = await claimLabel(part("start").dataset.project ?? "");
    if (address) location.assign(address);
    else part("start-error").textContent = "Other reviewers have all the waiting labels in hand.";
  } catch (error) {
    part("start-error").textContent = asApiError(error).message;
  }
});
