// The first screen: text, links or files go in, and a job starts.

import { submitJob, uploadJob } from "./api.js";
import { showControls } from "./controls.js";
import { html, icon, mount, say, sayError } from "./dom.js";
import { clearDraft, readDraft, writeDraft } from "./draft.js";
import { jobLink, refreshHistory } from "./history.js";
import { showProgress } from "./progress.js";
import { bytes, count } from "./wording.js";

const EXAMPLE_TITLE = "Why cities are digging up their rivers";
const FORMATS = "PDF, Word, slides, subtitles, audio, video and more";
// The browser copies a drafted file to its own storage, which is too slow for a long video.
const MOST_DRAFTED_BYTES = 50e6;
const LINK = /^(https?:\/\/\S+|www\.\S+|([a-z\d-]+\.)+[a-z]{2,}\/\S*)$/i;

/** The links in `text`, if it holds nothing else. */
function linksIn(text) {
  const words = text.trim().split(/\s+/, 1001);
  if (!words.every((word) => LINK.test(word))) return [];
  return words.map((word) => (/^https?:/i.test(word) ? word : `https://${word}`));
}

function describe(text, files) {
  const links = linksIn(text).length;
  const sources = files.length + (links || (text.trim() ? 1 : 0));
  if (sources > 1) return `${count(sources, "source")} will make one summary`;
  return links ? "The link will be fetched and read" : FORMATS;
}

function formOf(text, files, options) {
  const form = new FormData();
  for (const [name, value] of Object.entries(options)) form.append(name, value);
  for (const file of files) form.append("file", file);
  const links = linksIn(text);
  for (const link of links) form.append("url", link);
  if (text.trim() && !links.length) form.append("file", new File([text], "Pasted text.txt"));
  return form;
}

// Files may be dropped on any view, and wait here until the composer is open.
let dropped = [];

export function takeDropped(files) {
  dropped = [...files];
  dispatchEvent(new Event("filesdropped"));
  if (location.hash) location.hash = "";
}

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

  function upload(form) {
    const sending = new AbortController();
    const progress = showProgress(parts.sending, () => sending.abort());
    [parts.send.hidden, parts.sending.hidden] = [true, false];
    progress.show("Uploading");
    progress.focus();
    return uploadJob(form, (share) => progress.show("Uploading", share), sending.signal);
  }

  async function send(options) {
    const text = parts.text.value;
    const links = linksIn(text);
    if (!files.length && !text.trim())
      throw new Error("Paste some text or a link, or choose a file.");
    // A reader chosen for files has no bearing on pasted text, and the server would refuse it.
    const sources = links.length
      ? { sources: links.map((url) => ({ url })) }
      : { text, reader: "auto" };
    const job = await (files.length
      ? upload(formOf(text, files, options))
      : submitJob({ ...options, ...sources }));
    if (!signal.aborted) await clearDraft();
    return job;
  }

  async function sendExample(options) {
    const text = await (await fetch("page/example.txt")).text();
    return submitJob({ ...options, text, title: EXAMPLE_TITLE, reader: "auto", column: null });
  }

  async function start(submit) {
    if (isSending) return;
    isSending = true;
    say(parts.problem);
    const warning = new AbortController();
    addEventListener("beforeunload", (event) => files.length && event.preventDefault(), {
      signal: warning.signal,
    });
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
      warning.abort();
    }
  }

  parts.text.value = text;
  parts.text.oninput = () => {
    writeDraft("text", parts.text.value);
    draw();
  };
  parts.text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) start(send);
  };
  parts.choose.onclick = () => parts.picker.click();
  parts.picker.onchange = () => {
    setFiles([...files, ...parts.picker.files]);
    parts.picker.value = "";
  };
  parts.example.onclick = () => start(sendExample);
  parts.form.onsubmit = (event) => {
    event.preventDefault();
    start(send);
  };
  const addDropped = () => dropped.length && setFiles([...files, ...dropped.splice(0)]);
  addEventListener("filesdropped", addDropped, { signal });
  addEventListener("beforeunload", (event) => isTooLargeToDraft() && event.preventDefault(), {
    signal,
  });
  draw();
  addDropped();
  if (matchMedia("(pointer: fine)").matches) parts.text.focus();
}
