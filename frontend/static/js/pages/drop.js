/** Uploads the files and folders that are dropped anywhere on the page, or chosen, and opens their preview. */
import { ApiError, upload } from "../api.js";
import { element, part } from "../dom.js";
import { counted } from "../format.js";

/** @typedef {{file: File, path: string}} Placed */

const zone = /** @type {HTMLElement} */ (document.getElementById("drop"));
const { url = "", then, mostFiles, mostBytes } = zone.dataset;
const bar = /** @type {HTMLProgressElement} */ (zone.querySelector("progress"));
const folderChooser = element("input", { type: "file", webkitdirectory: "" });

part("folder", zone).onclick = () => folderChooser.click();
for (const chooser of [folderChooser, /** @type {HTMLInputElement} */ (zone.querySelector("input"))]) {
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    send(async () => files.map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    chooser.value = "";
  };
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.remove("over");
  // The entries can be had only during the event.
  const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  send(() => filesIn(entries));
});

/**
 * @param {FileSystemEntry[]} entries
 * @returns {Promise<Placed[]>}
 */
async function filesIn(entries) {
  const found = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry.isFile) {
      /** @type {File} */
      const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
      found.push({ file, path: entry.fullPath.slice(1) });
      continue;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    // A reader gives a hundred entries at a time.
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const some = await new Promise((...ends) => reader.readEntries(...ends));
      if (!some.length) break;
      found.push(...(await filesIn(some)));
    }
  }
  return found;
}

/** @param {() => Promise<Placed[]>} gather */
async function send(gather) {
  if (zone.ariaBusy) return;
  const [status, fault] = [part("status", zone), part("fault", zone)];
  const invitation = status.textContent;
  const askBeforeLeaving = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener("beforeunload", askBeforeLeaving);
  zone.ariaBusy = "true";
  fault.hidden = true;
  try {
    const files = (await gather()).filter(({ path }) => !path.includes("/."));
    const form = formOf(files.sort((one, other) => one.path.localeCompare(other.path)));
    status.textContent = `Uploading ${counted(files.length, "file")}`;
    bar.hidden = false;
    const job = await upload(url, form, (share) => bar.setAttribute("value", String(share)));
    removeEventListener("beforeunload", askBeforeLeaving);
    location.assign(`${then}${job.id}/`);
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof DOMException)) throw error;
    fault.textContent = error.message;
    fault.hidden = false;
  } finally {
    removeEventListener("beforeunload", askBeforeLeaving);
    zone.ariaBusy = null;
    status.textContent = invitation;
    bar.hidden = true;
  }
}

/** @param {Placed[]} files */
function formOf(files) {
  const refusal = (/** @type {string} */ detail) => new ApiError(400, { detail });
  if (!files.length) throw refusal("There are no files in that folder.");
  if (files.length > Number(mostFiles)) {
    throw refusal(`Send at most ${counted(Number(mostFiles), "file")} at once, or pack them in a zip.`);
  }
  if (files.reduce((bytes, { file }) => bytes + file.size, 0) > Number(mostBytes)) {
    throw refusal(`Send at most ${Number(mostBytes) / 1e9} GB at once.`);
  }
  const form = new FormData();
  form.append("paths", JSON.stringify(files.map(({ path }) => path)));
  for (const { file } of files) form.append("files", file);
  return form;
}
