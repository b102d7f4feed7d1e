// The summary's sentences, each a way into the source.

import { html, say } from "./dom.js";
import { directionOf, lineOf, percent, placeOf } from "./wording.js";

/** A button that quotes `span`, and says where in the sources it is. */
export function quotation(span, result, onclick) {
  const text = lineOf(span);
  const place = placeOf(span, result.sources).map((part) =>
    html("bdi", { class: "place", lang: "en" }, part),
  );
  const words = html("span", { class: "words" }, text);
  return html(
    "button",
    { class: "quotation", lang: result.language, dir: directionOf(text), onclick },
    words,
    " ",
    ...place,
  );
}

/** In characters, which mean the same in every script. `scores` has a span for each sentence. */
export function sizeOf(result, scores) {
  if (!scores.length) return "";
  const kept = (result.generated ?? result.sentences).map(({ text }) => text).join("");
  const share = [...kept].length / scores.reduce((sum, { start, end }) => sum + end - start, 0);
  return `${share < 0.01 ? "Under 1%" : percent(Math.min(share, 1))} of the original`;
}

function rewritten({ text, support, unsupported }, result, quote) {
  const caught = unsupported.map((word) => `“${word}”`).join(", ");
  return html(
    "li",
    { class: "rewritten" },
    html("p", { class: "words", lang: result.language, dir: directionOf(text) }, text),
    caught &&
      html(
        "p",
        { class: "caution" },
        `A rewrite was discarded: it said ${caught}, and the source does not.`,
      ),
    html("div", { class: "evidence" }, html("h3", {}, "Evidence"), ...support.map(quote)),
  );
}

export function showSummary(parts, result, revealing) {
  function quote(index) {
    const sentence = result.sentences[index];
    const button = quotation(sentence, result, revealing(sentence));
    button.dataset.sentence = index;
    return button;
  }

  parts.sentences.replaceChildren();
  for (const [index, sentence] of (result.generated ?? result.sentences).entries()) {
    parts.sentences.append(
      result.generated ? rewritten(sentence, result, quote) : html("li", {}, quote(index)),
    );
  }
  parts.warnings.replaceChildren(
    ...result.warnings.map(({ message }) => say(html("li", { class: "caution" }), message)),
  );
}
