// One job, from waiting to its summary or its failure.

import { cancelJob, deleteJob, followJob, getJob, hasEnded, retryJob, submitJob } from "./api.js";
import { addToComposer, sentDrafts } from "./composer.js";
import { mount, say, toast } from "./dom.js";
import { jobLink, refreshHistory } from "./history.js";
import { showProgress } from "./progress.js";
import { showReader } from "./reader.js";
import { dropOptions } from "./session.js";

// The server's message names the cause. These add what to do about it on this page.
const FAILURES = {
  password_required: ["This file is locked"],
  fetch_failed: [
    "The link could not be fetched",
    "If it opens in your browser, save it or copy its text, and summarize that.",
  ],
  blocked_address: [
    "That address is off limits",
    "Download the file yourself and drop it on this page.",
  ],
  unsupported_format: ["This kind of file cannot be read", "Save it as a PDF, or paste its text."],
  corrupt_file: ["The file is damaged"],
  no_text: ["There is no text to summarize", "If you can see text in it, copy and paste that."],
  no_audio: ["This recording has no sound"],
  no_speech: ["Nobody speaks in this recording"],
  unsupported_option: ["An option does not suit this source"],
  unsupported_language: ["An option does not suit this language"],
  too_large: ["This is too large"],
  not_found: ["This summary is gone", "It was deleted, or it belongs to another account."],
};
// Trying again would end the same way.
const LASTING = [
  "password_required",
  "unsupported_format",
  "unsupported_option",
  "unsupported_language",
  "corrupt_file",
  "no_audio",
  "no_speech",
  "not_found",
];
// Where a password would open the file, the server names the field to send. Here that is a box.
const PASSWORD_FIELD = /: [^:]*`password`.*/;
const CANCELED = {
  code: "canceled",
  message: "The server still has what you sent, so you can run it again.",
};

async function remove(job) {
  if (!confirm(`Delete “${job.name}” and everything stored with it?`)) return;
  await deleteJob(job.id);
  dropOptions(job.id);
  toast("Deleted.");
  if (location.hash === jobLink(job.id)) location.replace("#");
  else refreshHistory();
}

function showFailure(main, error, job) {
  const parts = mount(main, "failure");
  const [heading, advice = ""] = FAILURES[error.code] ?? [
    error === CANCELED ? "Canceled" : "That did not work",
  ];
  const takesPassword = error.code === "password_required" && PASSWORD_FIELD.test(error.message);
  parts.name.textContent = job?.name ?? "";
  parts.heading.textContent = heading;
  say(parts.cause, takesPassword ? error.message.replace(PASSWORD_FIELD, ".") : error.message);
  parts.advice.textContent = advice;
  parts.retry.hidden = LASTING.includes(error.code) && !takesPassword;
  const draft = sentDrafts.get(job?.id);
  parts.change.hidden = !draft || takesPassword;
  parts.change.onclick = () => addToComposer(draft);
  parts.fresh.hidden = !parts.change.hidden;
  parts.remove.hidden = !job;
  parts.remove.onclick = () => remove(job);
  parts.unlock.hidden = !takesPassword;
  parts.password.required = takesPassword;
  if (takesPassword) parts.password.focus();
  parts.form.onsubmit = async (event) => {
    event.preventDefault();
    if (!job) return location.reload();
    const unlocked = { ...job.options, job: job.id, password: parts.password.value };
    // A disabled button also keeps Enter from submitting the form.
    parts.retry.disabled = true;
    try {
      const next = await (takesPassword ? submitJob(unlocked) : retryJob(job.id));
      sentDrafts.set(next.id, draft);
      if (parts.form.isConnected) location.replace(jobLink(next.id));
      else refreshHistory();
    } catch (refusal) {
      parts.retry.disabled = false;
      throw refusal;
    }
  };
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
    signal.throwIfAborted();
    refreshHistory();
    document.title = `${job.name} · Gistmill`;
    if (job.status !== "succeeded") return showFailure(main, job.error ?? CANCELED, job);
    sentDrafts.delete(job.id);
    showReader(main, job, () => remove(job), signal);
  } catch (error) {
    if (!error.code) throw error;
    if (!signal.aborted) showFailure(main, error);
  }
}
