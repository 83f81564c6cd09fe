/**
 * Makes a button copy some text. The clipboard needs HTTPS or this machine, so show the text somewhere too.
 * @param {HTMLElement} button
 * @param {() => string} text
 */
export function copyOnClick(button, text) {
  button.hidden = !navigator.clipboard;
  button.ariaLive = "polite";
  button.onclick = async () => {
    button.textContent = await navigator.clipboard.writeText(text()).then(
      () => "Copied",
      () => "Could not copy",
    );
  };
}
