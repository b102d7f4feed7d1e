// Themes as a bar chart, whose bars open their rows.

import { html } from "./dom.js";
import { quoteLine } from "./report.js";
import { percent } from "./wording.js";

const ROWS_AT_ONCE = 20;
const NONE = "No themes were found. They need many rows, messages or files.";

const factsOf = ({ count, share, sentiment }) =>
  [count.toLocaleString("en"), percent(share), sentiment].filter(Boolean);

/** The rows of a theme are cut from the sources' texts as they are asked for. */
function rowsOf({ members }, cite, textOf) {
  const list = html("ul");
  const more = html("button", { class: "link", onclick: showMore });

  async function showMore() {
    const from = list.children.length;
    const rows = await Promise.all(
      members.slice(from, from + ROWS_AT_ONCE).map(async (member) => {
        const text = (await textOf(member.source)).slice(member.start, member.end);
        return html("li", {}, cite.quote({ ...member, text }));
      }),
    );
    if (from === list.children.length) list.append(...rows);
    const left = members.length - list.children.length;
    [more.textContent, more.hidden] = [`Show more (${left.toLocaleString("en")} left)`, !left];
  }

  const element = html("div", { class: "evidence" }, html("h3", {}, "All of them"), list, more);
  return { element, open: () => list.children.length || showMore() };
}

function bar(theme, largest, cite, textOf) {
  const rows = rowsOf(theme, cite, textOf);
  const fill = html("span", { class: `bar ${theme.sentiment ?? ""}` });
  fill.style.width = percent(theme.count / largest);
  const facts = html("span", { class: "note" }, factsOf(theme).join(" · "));
  const gloss = theme.text && html("span", { class: "gloss", dir: "auto" }, theme.text);
  return html(
    "details",
    { class: "theme", ontoggle: rows.open },
    html("summary", {}, html("bdi", {}, theme.title), facts, fill, gloss),
    cite.evidence("Typical", theme.sentences),
    rows.element,
  );
}

export function themesView({ themes }, cite, textOf) {
  const largest = Math.max(...themes.map((theme) => theme.count));
  const bars = themes.map((theme) => bar(theme, largest, cite, textOf));
  return {
    nodes: bars.length ? bars : [html("p", { class: "none" }, NONE)],
    cited: themes.flatMap((theme) => theme.sentences),
    lines: themes.flatMap((theme) => [
      {
        text: [`${theme.title} (${factsOf(theme).join(", ")})`, theme.text]
          .filter(Boolean)
          .join(": "),
      },
      ...theme.sentences.map((sentence) => ({ ...quoteLine(sentence), depth: 1 })),
    ]),
    data: { themes },
  };
}
