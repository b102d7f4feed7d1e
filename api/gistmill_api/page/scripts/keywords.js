// A result's keywords, each a way to focus the summary.

import { html } from "./dom.js";
import { directionOf } from "./wording.js";

/** A keyword becomes the summary's focus when pressed, and stops being it when pressed again. */
export function showKeywords(parts, result, query, onPress) {
  const focused = parts.chips.querySelector(":focus")?.textContent;
  const chips = result.keywords.map(({ text }) => {
    const onclick = () => onPress(text === query ? "" : text);
    return html(
      "button",
      {
        class: "chip",
        dir: "auto",
        title: "Focus the summary on this, and find it in the source",
        "aria-pressed": text === query,
        onclick,
      },
      text,
    );
  });
  parts.keywords.hidden = !chips.length;
  parts.chips.lang = result.language;
  parts.chips.dir = directionOf(result.summary);
  parts.chips.replaceChildren(...chips);
  chips.find((chip) => chip.textContent === focused)?.focus();
}
