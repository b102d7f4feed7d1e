// A view as text to take elsewhere. A view's `lines` are each a `heading`, or a bullet with its
// `text`, its `depth`, and either the `span` that it quotes or the `evidence` that it rests on.

import { lineOf, placeOf } from "./wording.js";

export const quoteLine = (span) => ({ text: lineOf(span), span });

export function claimLine(text, evidence) {
  const span = evidence.find((one) => text.includes(lineOf(one)));
  return { text, span, evidence: evidence.filter((one) => one !== span) };
}

/** Text that Markdown will show as it is. */
const literal = (text) =>
  text.replace(/[\\`*_[\]<>&#|~]|^[-+=]/g, "\\$&").replace(/^\d+(?=[.)]( |$))/, "$&\\");

function write(lines, sources, { isCited, escape, headingMark }) {
  function cited(text, span) {
    const place = isCited && span ? placeOf(span, sources).join(", ") : "";
    return escape(place ? `${text} (${place})` : text);
  }

  const rows = lines.flatMap(({ heading, text, span, evidence = [], depth = 0 }) => {
    if (heading) return ["", headingMark + escape(heading), ...(headingMark ? [""] : [])];
    const indent = "  ".repeat(depth);
    const quotes = isCited ? evidence.map((one) => cited(`“${lineOf(one)}”`, one)) : [];
    return [`${indent}- ${cited(text, span)}`, ...quotes.map((quote) => `${indent}  - ${quote}`)];
  });
  return rows.join("\n").trim();
}

export const asText = (lines, sources, isCited) =>
  write(lines, sources, { isCited, escape: String, headingMark: "" });

export const asMarkdown = (title, lines, sources) =>
  `# ${literal(title)}\n\n${write(lines, sources, { isCited: true, escape: literal, headingMark: "## " })}`;
