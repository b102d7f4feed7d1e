// A meeting's decisions and actions.

import { html } from "./dom.js";

const SECTIONS = { decisions: "Decisions", actions: "Actions", reversed: "Decided, then undone" };

function item({ text, owner, due, sentences }, cite) {
  const tags = [owner && ["Who", owner], due && ["When", due]].filter(Boolean);
  const facts = tags.map(([name, value]) => html("span", {}, `${name} `, html("bdi", {}, value)));
  const claim = cite.claim(text, sentences, { placed: sentences.slice(0, 1) });
  return html("li", {}, claim, html("p", { class: "tags note" }, ...facts));
}

/** One line each, as an email would have them. */
function line({ text, owner, due, sentences }) {
  const whole = [owner && `${owner}:`, text, due && `(due: ${due})`].filter(Boolean).join(" ");
  return { text: whole, span: sentences[0] };
}

export function minutesView({ minutes }, cite) {
  const sections = Object.entries(SECTIONS)
    .map(([name, heading]) => ({ heading, items: minutes[name] }))
    .filter(({ items }) => items.length);
  const nodes = sections.flatMap(({ heading, items }) => [
    html("h3", { class: "section" }, heading),
    html("ul", {}, ...items.map((one) => item(one, cite))),
  ]);
  return {
    nodes: nodes.length
      ? nodes
      : [html("p", { class: "none" }, "No decision or action was found.")],
    cited: sections.flatMap(({ items }) => items.flatMap((one) => one.sentences)),
    lines: sections.flatMap(({ heading, items }) => [{ heading }, ...items.map(line)]),
    data: { minutes },
  };
}
