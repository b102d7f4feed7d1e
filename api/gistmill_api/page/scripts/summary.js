// The summary's sentences.

import { html } from "./dom.js";
import { say } from "./problems.js";
import { claimLine, quoteLine } from "./report.js";
import { percent } from "./wording.js";

/** In characters, which mean the same in every script. `scores` has a span for each sentence. */
export function sizeOf(result, scores) {
  if (!scores.length) return "";
  const kept = (result.generated ?? result.sentences).map(({ text }) => text).join("");
  const share = [...kept].length / scores.reduce((sum, { start, end }) => sum + end - start, 0);
  return `${share < 0.01 ? "Under 1%" : percent(Math.min(share, 1))} of the original`;
}

function replacement({ unsupported }) {
  const caught = unsupported.map((word) => `“${word}”`).join(", ");
  const note = `Quoted in place of a sentence that said ${caught}, which the source does not.`;
  return caught && html("p", { class: "caution" }, note);
}

export function showSummary(parts, result, cite) {
  const { generated, sentences } = result;
  const supportOf = ({ support }) => support.map((index) => sentences[index]);
  const items =
    generated?.map((one) => [cite.claim(one.text, supportOf(one)), replacement(one)]) ??
    sentences.map((sentence) => [cite.quote(sentence)]);
  parts.sentences.replaceChildren(...items.map((item) => html("li", {}, ...item)));
  parts.warnings.replaceChildren(
    ...result.warnings.map(({ message }) => say(html("li", { class: "caution" }), message)),
  );
  return {
    cited: sentences,
    lines: generated?.map((one) => claimLine(one.text, supportOf(one))) ?? sentences.map(quoteLine),
    paragraph: result.summary,
    data: result,
  };
}
