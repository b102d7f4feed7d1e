// The first screen: text, links or files go in, and a job starts.

import { submitJob, uploadJob } from "./api.js";
import { showControls } from "./controls.js";
import { html, icon, mount, say, sayError } from "./dom.js";
import { clearDraft, readDraft, writeDraft } from "./draft.js";
import { jobLink, refreshHistory } from "./history.js";
import { showProgress } from "./progress.js";
import { describe, formOf, jsonOf, sourcesIn } from "./sources.js";
import { bytes } from "./wording.js";

const EXAMPLE_TITLE = "Why cities are digging up their rivers";
// The browser copies a drafted file to its own storage, which is too slow for a long video.
const MOST_DRAFTED_BYTES = 50e6;

/** The draft that each job was made from in this tab, in case it fails and has to be changed. */
export const sentDrafts = new Map();

// Files may be dropped on any view, and wait here until the composer is open.
const arrivals = [];

/** Open the composer, and add `files` and any `text` and `options` to what it holds. */
export function addToComposer(draft) {
  arrivals.push(draft);
  dispatchEvent(new Event("arrival"));
  if (location.hash) location.hash = "";
}

const isSameFile = (one, other) =>
  ["name", "size", "lastModified"].every((fact) => one[fact] === other[fact]);

const warnOfLeaving = (wouldLose, signal) =>
  addEventListener("beforeunload", (event) => wouldLose() && event.preventDefault(), { signal });

export async function showComposer(main, signal) {
  let [text = "", files = [], options = {}] = await Promise.all(
    ["text", "files", "options"].map(readDraft),
  );
  if (signal.aborted) return;
  const parts = mount(main, "composer");
  const controls = showControls(parts.controls, options, {
    onChange: (chosen) => writeDraft("options", chosen),
  });
  const isTooLargeToDraft = () =>
    files.reduce((sum, file) => sum + file.size, 0) > MOST_DRAFTED_BYTES;
  let isSending = false;

  function fileChip(file) {
    const onclick = () => {
      setFiles(files.filter((other) => other !== file));
      parts.choose.focus();
    };
    const remove = html(
      "button",
      { type: "button", class: "button quiet", "aria-label": `Remove ${file.name}`, onclick },
      icon("close"),
    );
    return html(
      "li",
      {},
      html("bdi", {}, file.name),
      html("span", { class: "note" }, bytes(file.size)),
      remove,
    );
  }

  function draw() {
    parts.files.replaceChildren(...files.map(fileChip));
    parts.hint.textContent = describe(parts.text.value, files);
    say(parts.problem);
  }

  function setFiles(chosen) {
    files = chosen;
    writeDraft("files", isTooLargeToDraft() ? [] : files);
    draw();
  }

  const addFiles = (added) =>
    setFiles([...files, ...added.filter((file) => !files.some((had) => isSameFile(had, file)))]);

  function textChanged() {
    writeDraft("text", parts.text.value);
    draw();
  }

  function takeArrivals() {
    for (const arrival of arrivals.splice(0)) {
      addFiles(arrival.files);
      if (arrival.text && !parts.text.value.includes(arrival.text)) {
        parts.text.value = [parts.text.value, arrival.text].filter(Boolean).join("\n\n");
        textChanged();
      }
      if (arrival.options) controls.choose(arrival.options);
    }
  }

  function upload(form) {
    const sending = new AbortController();
    const progress = showProgress(parts.sending, () => sending.abort());
    [parts.send.hidden, parts.sending.hidden] = [true, false];
    progress.show("Uploading");
    progress.focus();
    return uploadJob(form, (share) => progress.show("Uploading", share), sending.signal);
  }

  async function send(options) {
    const draft = { text: parts.text.value, files, options };
    const sources = sourcesIn(draft.text);
    if (!files.length && !sources.length)
      throw new Error("Paste some text or a link, or choose a file.");
    const job = await (files.length
      ? upload(formOf(files, sources, options))
      : submitJob(jsonOf(sources, options)));
    sentDrafts.set(job.id, draft);
    if (!signal.aborted) await clearDraft();
    return job;
  }

  async function sendExample(options) {
    const text = await (await fetch("page/example.txt")).text();
    return submitJob(jsonOf([{ text, title: EXAMPLE_TITLE }], options));
  }

  async function start(submit) {
    if (isSending) return;
    isSending = true;
    say(parts.problem);
    const sent = new AbortController();
    warnOfLeaving(() => files.length, sent.signal);
    try {
      const job = await submit({ ...controls.read(), include: ["scores"] });
      if (signal.aborted) refreshHistory();
      else location.hash = jobLink(job.id);
    } catch (error) {
      // An upload carries on while another summary is being read, and may fail there.
      if (signal.aborted) throw error;
      [parts.send.hidden, parts.sending.hidden] = [false, true];
      sayError(parts.problem, error);
      parts.text.focus();
      isSending = false;
    } finally {
      sent.abort();
    }
  }

  parts.text.value = text;
  parts.text.oninput = textChanged;
  parts.form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) start(send);
  };
  parts.choose.onclick = () => parts.picker.click();
  parts.picker.onchange = () => {
    addFiles([...parts.picker.files]);
    parts.picker.value = "";
  };
  parts.example.onclick = () => start(sendExample);
  parts.form.onsubmit = (event) => {
    event.preventDefault();
    start(send);
  };
  addEventListener("arrival", takeArrivals, { signal });
  warnOfLeaving(isTooLargeToDraft, signal);
  draw();
  takeArrivals();
  if (matchMedia("(pointer: fine)").matches) parts.text.focus();
}
