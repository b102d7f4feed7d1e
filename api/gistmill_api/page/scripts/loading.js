// Waiting for the server inside one part of a view.

import { html } from "./dom.js";
import { say, sayError } from "./problems.js";
import { showProgress } from "./progress.js";
import { count } from "./wording.js";

const LEFT_OUT = "source_failed";

/**
 * What `load(signal, onProgress)` comes to, or null if it is canceled. Meanwhile `element` shows
 * the progress, or else the failure until the person tries again.
 */
export async function loadInto(element, load, signal) {
  const canceling = new AbortController();
  const progress = showProgress(element, () => canceling.abort());
  progress.show("Reading");
  try {
    return await load(AbortSignal.any([signal, canceling.signal]), progress.showJob);
  } catch (error) {
    if (error.name === "AbortError") return null;
    if (!error.code) throw error;
    const problem = html("div", { class: "problem", role: "alert" });
    await new Promise((retry) => element.replaceChildren(sayError(problem, error, retry)));
    return loadInto(element, load, signal);
  }
}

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
