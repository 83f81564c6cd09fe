/** The guidelines' drawer. Closing it notes that they were read. */
import { api } from "../api.js";
import { part } from "../dom.js";
import { dialog } from "./dialogs.js";

/** @import { Config } from "./main.js" */

/** @param {Config} config */
export function showGuidelines(config) {
  const drawer = dialog("guidelines");
  drawer.onclose = () => {
    if (config.guidelinesRead) return;
    Object.assign(config, { guidelinesRead: true, guidelinesChanged: false });
    part("unread")?.remove();
    // If this fails, they are only shown once more.
    api("PUT", `/api/v1/queues/${config.queue}/guidelines/read/`, { version: config.guidelineVersion }).catch(
      () => {},
    );
  };
  drawer.showModal();
}

/**
 * Brings in a version that was published after the page was loaded. If that fails, the page's notice stays.
 * @param {Config} config
 * @param {number} assignment
 */
export async function showChangedGuidelines(config, assignment) {
  const address = `${location.pathname}?assignment=${assignment}&seen=${config.guidelineVersion}`;
  const html = await fetch(address)
    .then((response) => response.text())
    .catch(() => "");
  const fresh = part("guidelines-body", new DOMParser().parseFromString(html, "text/html"));
  if (!fresh) return;
  Object.assign(config, { guidelineVersion: Number(fresh.dataset.version), guidelinesRead: false });
  part("guidelines-body").replaceWith(fresh);
  showGuidelines(config);
}
