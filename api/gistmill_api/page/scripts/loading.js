// Waiting for the server inside one part of a view.

import { html } from "./dom.js";
import { sayError } from "./problems.js";
import { showProgress } from "./progress.js";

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
