// The sentiment of the whole, and its strongest sentences on each side.

import { html } from "./dom.js";
import { quoteLine } from "./report.js";

const CAVEAT = "This weighs praise against complaints. It does not judge whether news is good.";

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
