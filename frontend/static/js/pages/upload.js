/** Keeps a preview on the file being looked at, though a choice may move it in the list. */
const address = new URL(location.href);

for (const type of ["change", "submit"]) {
  document.addEventListener(type, ({ target }) => {
    const file = /** @type {Element} */ (target).closest("[data-file]")?.getAttribute("data-file");
    if (!file) return;
    address.searchParams.set("file", file);
    history.replaceState(null, "", address);
  });
}

document.querySelector(".preview-files [aria-current]")?.scrollIntoView({ block: "nearest" });
