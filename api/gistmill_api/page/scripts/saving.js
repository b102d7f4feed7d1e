// Handing a file to the browser's downloads.

import { html } from "./dom.js";

/** Save text or bytes under a name made of the summary's `title` and an `ending`. */
export function save(title, ending, content) {
  const words = title.replace(/\.\w{2,4}$/, "").replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
  const download = `${[...words].slice(0, 60).join("").trim()} ${ending}`.trim();
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
