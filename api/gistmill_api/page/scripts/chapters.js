// The chapters, with their sections folded under them.

import { html } from "./dom.js";
import { count } from "./wording.js";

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
