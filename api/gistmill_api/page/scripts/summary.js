// The summary's sentences.

import { html } from "./dom.js";
import { claimLine, quoteLine } from "./report.js";
import { warningsOf } from "./warnings.js";
import { lineOf, percent } from "./wording.js";

/** In characters, which mean the same in every script. `scores` has a span for each sentence. */
export function sizeOf(result, scores) {
  if (!scores.length) return "";
  const kept = (result.generated ?? result.sentences).map(({ text }) => text).join("");
  const share = [...kept].length / scores.reduce((sum, { start, end }) => sum + end - start, 0);
  return `${share < 0.01 ? "Under 1%" : percent(Math.min(share, 1))} of the original`;
}

function replacement({ replaced, unsupported }) {
  const caught = unsupported.map((word) => `“${word}”`).join(", ");
  const reason = caught
    ? `The model wrote ${caught}, which the source does not have.`
    : replaced?.message;
  return reason && html("p", { class: "caution" }, `Replaced by the source's own words. ${reason}`);
}

export function showSummary(parts, result, { output_language }, cite) {
  const { generated, sentences } = result;
  const supportOf = ({ support }) => support.map((index) => sentences[index]);
  const items =
    generated?.map((one) => [
      cite.claim(one.text, supportOf(one), { lang: output_language }),
      replacement(one),
    ]) ?? sentences.map((sentence) => [cite.quote(sentence)]);
  parts.sentences.replaceChildren(...items.map((item) => html("li", {}, ...item)));
  parts.sentences.classList.toggle("bullets", result.style === "bullets");
  parts.warnings.replaceChildren(...warningsOf(result));
  return {
    cited: sentences,
    lines: generated?.map((one) => claimLine(one.text, supportOf(one))) ?? sentences.map(quoteLine),
    paragraph:
      result.style === "bullets" ? (generated ?? sentences).map(lineOf).join(" ") : result.summary,
    data: result,
  };
}
