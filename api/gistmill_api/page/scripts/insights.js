// What a result has besides its sentences: keywords, chapters and sentiment.

import { html } from "./dom.js";
import { quotation } from "./summary.js";
import { directionOf, percent } from "./wording.js";

const CAVEAT =
  "The model learned from product and hotel reviews, and means little on other kinds of text.";

/** A keyword becomes the question when pressed, and stops being it when pressed again. */
export function showKeywords(parts, result, query, ask) {
  const focused = parts.chips.querySelector(":focus")?.textContent;
  const chips = result.keywords.map(({ text }) => {
    const onclick = () => ask(text === query ? "" : text);
    return html(
      "button",
      {
        class: "chip",
        dir: "auto",
        title: "Focus the summary on this",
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

export function showChapters(list, chapters, result, revealing) {
  for (const chapter of chapters) {
    const button = quotation({ ...chapter, text: chapter.title }, result, revealing(chapter));
    button.append(html("span", { class: "gloss" }, chapter.summary));
    list.append(html("li", {}, button));
  }
}

export function showSentiment(section, sentiment, result, revealing) {
  const likelihood = sentiment.label === "positive" ? sentiment.score : 1 - sentiment.score;
  const verdict =
    likelihood < 0.6 ? "mixed or neutral" : `${sentiment.label}, ${percent(likelihood)} likely`;
  section.append(
    html("p", { class: "words" }, `Reads as ${verdict}.`),
    html("p", { class: "note" }, CAVEAT),
  );
  for (const tone of ["positive", "negative"]) {
    const quotes = sentiment[`most_${tone}`].map((sentence) =>
      quotation(sentence, result, revealing(sentence)),
    );
    if (quotes.length)
      section.append(
        html("div", { class: `evidence ${tone}` }, html("h3", {}, `Most ${tone}`), ...quotes),
      );
  }
}
