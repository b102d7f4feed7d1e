// What a result has besides its sentences: keywords, chapters and sentiment.

import { html } from "./dom.js";
import { quoteLine } from "./report.js";
import { directionOf, percent } from "./wording.js";

const CAVEAT =
  "The model learned from product and hotel reviews, and means little on other kinds of text.";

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

export function chaptersView({ chapters }, cite) {
  const items = chapters.map((chapter) => {
    const button = cite.quote({ ...chapter, text: chapter.title, isSection: true });
    button.append(html("span", { class: "gloss" }, chapter.summary));
    return html("li", {}, button);
  });
  const lines = chapters.map((span) => ({ text: `${span.title}: ${span.summary}`, span }));
  return { nodes: [html("ol", {}, ...items)], lines, data: { chapters } };
}

export function sentimentView({ sentiment }, cite) {
  const likelihood = sentiment.label === "positive" ? sentiment.score : 1 - sentiment.score;
  const tone =
    likelihood < 0.6 ? "mixed or neutral" : `${sentiment.label}, ${percent(likelihood)} likely`;
  const verdict = `Reads as ${tone}.`;
  const sides = ["positive", "negative"]
    .map((side) => [`Most ${side}`, sentiment[`most_${side}`], side])
    .filter(([, sentences]) => sentences.length);
  return {
    nodes: [
      html("p", { class: "words" }, verdict),
      html("p", { class: "note" }, CAVEAT),
      ...sides.map((side) => cite.evidence(...side)),
    ],
    cited: sides.flatMap(([, sentences]) => sentences),
    lines: [
      { heading: verdict },
      ...sides.flatMap(([heading, sentences]) => [{ heading }, ...sentences.map(quoteLine)]),
    ],
    data: { sentiment },
  };
}
