import { handleForms } from "./forms.js";
import { followChanges } from "./regions.js";

// The server shows times in this zone from the next page on.
const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
document.cookie = `timezone=${zone}; path=/; max-age=31536000; samesite=lax`;

handleForms();
followChanges();
