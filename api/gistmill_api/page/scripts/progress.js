// A stage, a percentage and a way to cancel.

import { mount } from "./dom.js";
import { percent } from "./wording.js";

const STAGES = {
  fetching: "Fetching",
  reading: "Reading",
  downloading_model: "Downloading a model, the first time only",
  transcribing: "Transcribing",
  summarizing: "Summarizing",
  cutting: "Cutting the reel",
};

export function showProgress(parent, onCancel) {
  const parts = mount(parent, "progress");
  parts.cancel.onclick = onCancel;

  function show(stage, share) {
    // Writing the same words again would have a screen reader repeat them.
    if (parts.stage.textContent !== stage) parts.stage.textContent = stage;
    parts.percent.textContent = share ? percent(share) : "";
    if (share) parts.bar.value = share;
    else parts.bar.removeAttribute("value");
  }

  function showJob(job) {
    if (job) parts.partial.textContent = job.partial?.join(" ") ?? "";
    if (!job) show("The server is not answering. Trying again");
    else if (job.status === "queued") show("Waiting for a free worker");
    else show(STAGES[job.stage] ?? "Starting", job.progress);
  }

  return { show, showJob, focus: () => parts.cancel.focus() };
}
