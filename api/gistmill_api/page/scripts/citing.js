// Quotations, each a way into the source.

import { html } from "./dom.js";
import { directionOf, lineOf, placeOf } from "./wording.js";

/** What a quotation and its highlight in the source know each other by. */
export const spanKey = ({ source, start, end }) => `${source}:${start}:${end}`;

/** The ways to quote from a result's sources. `reveal(span, element)` is called at a click. */
export function citing({ sources, language }, reveal) {
  const places = (...spans) =>
    [...new Set(spans.flatMap((span) => placeOf(span, sources)))].map((place) =>
      html("bdi", { class: "place", lang: "en" }, place),
    );

  function quotation(tag, text, spans, attributes) {
    const marks = { class: "quotation", lang: language, dir: directionOf(text), ...attributes };
    return html(tag, marks, html("span", { class: "words" }, text), " ", ...places(...spans));
  }

  /** A button with the words of `span`, and where in the sources it is. */
  function quote(span) {
    const onclick = (event) => reveal(span, event.currentTarget);
    return quotation("button", lineOf(span), [span], { onclick, "data-span": spanKey(span) });
  }

  const evidence = (heading, spans, kind = "") =>
    html("div", { class: `evidence ${kind}` }, html("h3", {}, heading), ...spans.map(quote));

  /**
   * Words that rest on `spans`, with the places of those that are `placed`. Unless they are one
   * span's own, a click unfolds the evidence.
   */
  function claim(text, spans, { lang = language, placed = spans }) {
    if (spans.length === 1 && lineOf(spans[0]) === text) return quote(spans[0]);
    const onclick = () =>
      folder.open || !spans.length || reveal(spans[0], folder.querySelector("button"), "in place");
    const folder = html(
      "details",
      { class: "claim" },
      quotation("summary", text, placed, { onclick, lang }),
      evidence("Evidence", spans),
    );
    return folder;
  }

  return { quote, evidence, claim };
}
