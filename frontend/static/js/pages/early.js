/**
 * Runs before the page is drawn, which no module does. A form for the API that is sent before `forms.js` has
 * loaded waits for it. The browser would otherwise drop the request and put its fields in the address.
 */
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.api || event.defaultPrevented) return;
  event.preventDefault();
  addEventListener("DOMContentLoaded", () => form.requestSubmit(), { once: true });
});
