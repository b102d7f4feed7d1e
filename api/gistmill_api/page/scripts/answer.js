// One answer, and a template's table of them.

import { html } from "./dom.js";
import { claimLine, quoteLine } from "./report.js";
import { capitalized, lineOf } from "./wording.js";

const SILENT = "The text does not say.";

/**
 * An answer's sentences, told by their heading as well as their page: the `quotes` that its text
 * consists of, or else the `evidence` for a model's words, and any `others` that came near.
 */
export function sentencesOf({ text, sentences }) {
  const all = sentences.map((one) => ({ ...one, section: one.heading }));
  const quotes = all
    .filter((one) => text?.includes(lineOf(one)))
    .sort((one, other) => text.indexOf(lineOf(one)) - text.indexOf(lineOf(other)));
  const unquoted = quotes.reduce((left, one) => left.replace(lineOf(one), ""), text ?? "");
  if (/[\p{L}\p{N}]/u.test(unquoted)) return { quotes: [], evidence: all, others: [] };
  return { quotes, evidence: [], others: all.filter((one) => !quotes.includes(one)) };
}

export function nodesOf(answer, cite) {
  const { quotes, evidence, others } = sentencesOf(answer);
  const opener = html(
    "summary",
    { class: "note" },
    answer.answered ? "See also" : "Nearest passages",
  );
  return [
    !answer.answered && html("p", { class: "none" }, SILENT),
    evidence.length && html("p", { class: "words", dir: "auto" }, answer.text),
    evidence.length && cite.evidence("Evidence", evidence),
    ...quotes.map(cite.quote),
    others.length &&
      html("details", {}, opener, html("div", { class: "evidence" }, ...others.map(cite.quote))),
  ].filter(Boolean);
}

export function linesOf(answer) {
  if (!answer.answered) return [{ text: SILENT }];
  const { quotes, evidence } = sentencesOf(answer);
  return evidence.length ? [claimLine(answer.text, evidence)] : quotes.map(quoteLine);
}

export function table(answers, cite) {
  const row = (answer) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", title: answer.question }, capitalized(answer.name)),
      html("td", {}, ...nodesOf(answer, cite)),
    );
  return html("table", {}, html("tbody", {}, ...answers.map(row)));
}

export const tableLines = (answers) =>
  answers.flatMap((answer) => [
    { text: capitalized(answer.name) },
    ...linesOf(answer).map((line) => ({ ...line, depth: 1 })),
  ]);
