// What stands under the summary: keywords, chapters and sentiment.

import { html } from "./dom.js";
import { quotation } from "./summary.js";
import { percent } from "./wording.js";

function fill(section, heading, content) {
  section.hidden = !content;
  section.replaceChildren(...(content ? [html("h2", {}, heading), ...content] : []));
}

/** A keyword becomes the question when pressed, and stops being it when pressed again. */
export function showKeywords(section, result, query, ask) {
  const focused = section.querySelector(":focus")?.textContent;
  const chips = result.keywords.map(({ text }) => {
    const onclick = () => ask(text === query ? "" : text);
    return html("button", { class: "chip", dir: "auto", title: "Focus the summary on this", "aria-pressed": text === query, onclick }, text);
  });
  fill(section, "Keywords", chips.length && [html("div", { class: "chips", lang: result.language }, ...chips)]);
  chips.find((chip) => chip.textContent === focused)?.focus();
}

export function showChapters(section, chapters, result, revealing) {
  const items = chapters.map((chapter) => {
    const button = quotation(chapter.title, chapter, result, revealing(chapter));
    button.append(html("span", { class: "gloss" }, chapter.summary));
    return html("li", {}, button);
  });
  fill(section, "Chapters", items.length && [html("ol", { class: "chapters" }, ...items)]);
}

export function showSentiment(section, sentiment, result, revealing) {
  if (!sentiment) return;
  const extreme = (heading, [sentence], tone) =>
    sentence &&
    html("div", { class: `evidence ${tone}` }, html("h3", {}, heading), quotation(sentence.text, sentence, result, revealing(sentence)));
  const likelihood = sentiment.label === "positive" ? sentiment.score : 1 - sentiment.score;
  const content = [
    html("p", {}, `Reads as ${sentiment.label} `, html("span", { class: "note" }, `(${percent(likelihood)} likely; most telling for reviews and opinions)`)),
    extreme("Most positive", sentiment.most_positive, "positive"),
    extreme("Most negative", sentiment.most_negative, "negative"),
  ];
  fill(section, "Sentiment", content.filter(Boolean));
}
