// A result's warnings.

import { html } from "./dom.js";
import { say } from "./problems.js";
import { count } from "./wording.js";

const LEFT_OUT = "source_failed";

/** The warnings of `result`, but for those `known` from the job's first. */
export const warningsOf = (result, known = []) =>
  result.warnings
    .filter(({ code }) => code !== LEFT_OUT && !known.some((other) => other.code === code))
    .map(({ message }) => say(html("div", { class: "caution" }), message));

/** The sources that could not be read bear on every tab, and there may be hundreds. */
export function showLeftOut(parent, { warnings }) {
  const causes = warnings
    .filter(({ code }) => code === LEFT_OUT)
    .map(({ message }) => say(html("li"), message.replace(/ \(\w+\)$/, "")));
  if (!causes.length) return;
  const heading = html(
    "summary",
    {},
    `Made without ${count(causes.length, "source")} that could not be read`,
  );
  parent.append(html("details", { class: "caution" }, heading, html("ul", {}, ...causes)));
}
