// One job, from waiting to its summary or its failure.

import { cancelJob, followJob, getJob, hasEnded } from "./api.js";
import { mount } from "./dom.js";
import { dropSentDraft, jobsWithDrafts, sentDraft } from "./draft.js";
import { showFailure } from "./failure.js";
import { refreshHistory } from "./history.js";
import { showProgress } from "./progress.js";
import { showReader } from "./reader.js";

const CANCELED = {
  code: "canceled",
  message: "The server still has what you sent, so you can run it again.",
};

/** For jobs that succeeded or were deleted while no tab was watching. */
export async function dropFinishedDrafts() {
  for (const id of await jobsWithDrafts()) {
    const found = await getJob(id).catch((error) => error);
    if (found.status === "succeeded" || found.code === "not_found") dropSentDraft(id);
  }
}

function waitFor(main, job, signal) {
  const parts = mount(main, "waiting");
  parts.name.textContent = job.name;
  const progress = showProgress(parts.meter, () => cancelJob(job.id));
  return followJob(job, progress.showJob, signal);
}

export async function showJob(main, id, signal) {
  try {
    let job = await getJob(id, signal);
    if (!hasEnded(job)) job = await waitFor(main, job, signal);
    const draft = job.status !== "succeeded" && (await sentDraft(job.id));
    signal.throwIfAborted();
    refreshHistory();
    if (job.status !== "succeeded") return showFailure(main, job.error ?? CANCELED, { job, draft });
    dropSentDraft(job.id);
    showReader(main, job, signal);
  } catch (error) {
    if (!error.code) throw error;
    if (!signal.aborted) showFailure(main, error, { again: () => showJob(main, id, signal) });
  }
}
