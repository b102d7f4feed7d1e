// A failure, and the ways on from it.

import { retryJob, sendOnce, submitJob } from "./api.js";
import { addToComposer } from "./composer.js";
import { showControls, withoutControlled } from "./controls.js";
import { mount } from "./dom.js";
import { keepSentDraft } from "./draft.js";
import { confirmErasing, eraseJob, jobLink, refreshHistory } from "./history.js";
import { PASSWORD_FIELD, say, sayError } from "./problems.js";
import { randomId } from "./session.js";

// The server's message names the cause. These add what to do about it on this page.
const FAILURES = {
  canceled: ["Canceled"],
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
  "corrupt_file",
  "no_audio",
  "no_speech",
  "not_found",
];
// These are about one source, so any others can go on without it.
const OF_ONE_SOURCE = [...LASTING, "fetch_failed", "blocked_address", "no_text", "too_large"];

/** Show the box or the controls that could mend it. Returns what reads a job's options from them. */
function offerMending(parts, error, job) {
  if (PASSWORD_FIELD.test(error.message)) {
    parts.unlock.hidden = false;
    parts.password.required = true;
    parts.password.focus();
    return () => ({ ...job.options, password: parts.password.value });
  }
  const controls = showControls(parts.controls, job.options, { onChange: () => {} });
  parts.controls.hidden = !controls.unfoldNamed(error.message);
  if (parts.controls.hidden) return null;
  return () => ({ ...withoutControlled(job.options), ...controls.read() });
}

/** A job of several sources is named after the first, "and 2 more". */
const hasOthers = (job) => job && !job.options.skip_failed && / and [\d,]+ more$/.test(job.name);

/** The failure of a `job`, perhaps with the `draft` that made it, or of a step to try `again`. */
export function showFailure(main, error, { job, draft, again }) {
  const parts = mount(main, "failure");
  const [heading, advice = ""] = FAILURES[error.code] ?? ["That did not work"];
  const mended = job && offerMending(parts, error, job);
  parts.name.textContent = job?.name ?? "";
  parts.heading.textContent = heading;
  document.title = `${heading} · Gistmill`;
  say(parts.cause, error.message);
  parts.advice.textContent = advice;
  parts.retry.hidden = LASTING.includes(error.code) && !mended;
  parts.skip.hidden = !(OF_ONE_SOURCE.includes(error.code) && hasOthers(job));
  parts.change.hidden = !draft;
  parts.change.onclick = () => addToComposer({ ...draft, replaces: job.id });
  parts.fresh.hidden = Boolean(draft) || !parts.skip.hidden;
  parts.remove.hidden = !job;
  parts.remove.onclick = () => confirmErasing(job);

  let key = randomId();

  /** The new attempt takes this one's place, which would otherwise hold the files for good. */
  async function attempt(options) {
    const post = (key) =>
      options
        ? submitJob({ ...options, job: job.id, metadata: job.metadata }, { key })
        : retryJob(job.id, key);
    const next = await sendOnce(post, key, () => (key = randomId()));
    await Promise.allSettled([draft && keepSentDraft(next.id, draft), eraseJob(job.id)]);
    if (parts.form.isConnected) location.replace(jobLink(next.id));
    else refreshHistory();
  }

  async function goOn(options) {
    // A disabled button also keeps Enter from submitting the form.
    parts.retry.disabled = parts.skip.disabled = true;
    try {
      await (again ?? attempt)(options);
    } catch (refusal) {
      parts.retry.disabled = parts.skip.disabled = false;
      sayError(parts.problem, refusal);
    }
  }

  parts.skip.onclick = () => goOn({ ...job.options, skip_failed: true });
  parts.form.onsubmit = (event) => {
    event.preventDefault();
    goOn(mended?.());
  };
}
