// What a result has besides its sentences: keywords, chapters and sentiment.

import { html } from "./dom.js";
import { quoteLine } from "./report.js";
import { count, directionOf } from "./wording.js";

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

function chapterList(chapters, cite) {
  const items = chapters.map((chapter) => {
    const { title, summary, sections = [] } = chapter;
    const button = cite.quote({ ...chapter, text: title, isSection: true });
    button.append(html("span", { class: "gloss" }, summary));
    const opener = html("summary", { class: "note" }, count(sections.length, "section"));
    return html(
      "li",
      {},
      button,
      sections.length && html("details", {}, opener, chapterList(sections, cite)),
    );
  });
  return html("ol", {}, ...items);
}

const chapterLines = (chapters, depth) =>
  chapters.flatMap((span) => [
    { text: `${span.title}: ${span.summary}`, span, depth },
    ...chapterLines(span.sections ?? [], depth + 1),
  ]);

export const chaptersView = ({ chapters }, cite) => ({
  nodes: [chapterList(chapters, cite)],
  lines: chapterLines(chapters, 0),
  data: { chapters },
});

export function sentimentView({ sentiment }, cite) {
  const verdict = `Reads as ${sentiment.label === "neutral" ? "neutral or mixed" : sentiment.label}.`;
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
