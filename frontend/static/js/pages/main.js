import { handleForms } from "./forms.js";
import { followChanges } from "./regions.js";

// The server shows times in this zone from the next page on.
const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
document.cookie = `timezone=${zone}; path=/; max-age=31536000; samesite=lax`;

// On a phone the navigation is one row, and the current page may lie past its end.
const current = document.querySelector(".sidebar [aria-current]")?.getBoundingClientRect();
if (current && current.right > innerWidth) {
  document.querySelector(".sidebar")?.scrollBy((current.left + current.right - innerWidth) / 2, 0);
}

handleForms();
followChanges();
