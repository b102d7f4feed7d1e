// The first screen: text, links or files go in, and a job starts. It is built once, so an upload
// carries on while another summary is read, and is there to come back to.

import { sendOnce, submitJob, uploadJob } from "./api.js";
import { showControls } from "./controls.js";
import { html, mount } from "./dom.js";
import { changeDraft, draft, handOverDraft, openDraft, wouldLoseFiles } from "./draft.js";
import { checkReadable, fileChip, withAdded } from "./files.js";
import { optionsFor, showGoals } from "./goals.js";
import { eraseJob, jobLink, refreshHistory, showUpload } from "./history.js";
import { say, sayError, toast } from "./problems.js";
import { showProgress } from "./progress.js";
import { isCurrent, randomId } from "./session.js";
import { describe, formOf, jsonOf, readBox } from "./sources.js";
import { count } from "./wording.js";

const EXAMPLE_TITLE = "Why cities are digging up their rivers";

const root = html("div");
// Files may be dropped on any view, and wait here until the form is open and not being sent.
const arrivals = [];
let taking = Promise.resolve();
let parts, controls, showGoal, building;

/** Open the composer, and add `files`, or the whole draft of a failed job, to what it holds. */
export function addToComposer(arrival) {
  arrivals.push(arrival);
  if (parts?.fields.disabled) toast("That will be in the form once this upload has ended.");
  if (location.hash) location.hash = "";
  else if (parts) takeArrivals();
}

async function takeArrival() {
  if (!arrivals.length || parts.fields.disabled) return;
  const { files: added, text = "", key, ...rest } = arrivals.shift();
  const files = await withAdded(draft.files, added, Boolean(draft.replaces));
  const texts = draft.text.includes(text) ? [draft.text] : [draft.text, text];
  changeDraft({ ...rest, files, text: texts.filter(Boolean).join("\n\n") });
  fill();
  await takeArrival();
}

const takeArrivals = () => (taking = taking.then(takeArrival));

function change(changes) {
  changeDraft(changes);
  draw();
}

function draw() {
  const { text, files, fetches } = draft;
  const { sources, choice } = readBox(text, fetches);
  const removing = (file) => () => {
    change({ files: draft.files.filter((other) => other !== file) });
    parts.choose.focus();
  };
  parts.files.replaceChildren(...files.map((file) => fileChip(file, removing(file))));
  parts.hint.textContent = describe(sources, files);
  parts.links.hidden = !choice;
  parts.fetches.checked = choice?.fetches;
  if (choice)
    parts.linked.textContent = `Fetch and read the ${choice.links > 1 ? count(choice.links, "link") : "link"} in it`;
  const lost = draft.lost.filter((name) => !files.some((file) => file.name === name));
  say(
    parts.lost,
    lost.length ? `This browser could not keep ${lost.join(", ")}. Add it again.` : "",
  );
  say(parts.problem);
}

function fill() {
  parts.text.value = draft.text;
  controls.question.value = draft.question ?? "";
  showGoal(draft.goal);
  controls.write(draft.options);
  controls.unfoldChosen();
  draw();
}

async function upload(form, key) {
  const sending = new AbortController();
  const progress = showProgress(parts.sending, () => sending.abort());
  const show = (share) => {
    progress.show("Uploading", share);
    showUpload(share);
  };
  [parts.send.hidden, parts.sending.hidden] = [true, false];
  show(0);
  progress.focus();
  try {
    return await uploadJob(form, key, show, sending.signal);
  } finally {
    [parts.send.hidden, parts.sending.hidden] = [false, true];
    showUpload(null);
  }
}

function newKey() {
  changeDraft({ key: randomId() });
  return draft.key;
}

async function send(options) {
  const { text, files, fetches, replaces } = draft;
  const { sources } = readBox(text, fetches);
  if (!files.length && !sources.length)
    throw new Error("Paste some text or a link, or choose a file.");
  await checkReadable(files);
  const post = (key) =>
    files.length
      ? upload(formOf(files, sources, options), key)
      : submitJob(jsonOf(sources, options), { key });
  const job = await sendOnce(post, draft.key, newKey);
  await Promise.allSettled([handOverDraft(job.id), replaces && eraseJob(replaces)]);
  fill();
  return job;
}

async function sendExample(options) {
  const text = await (await fetch("page/example.txt")).text();
  const post = (key) => submitJob(jsonOf([{ text, title: EXAMPLE_TITLE }], options), { key });
  const job = await sendOnce(post, draft.key, newKey);
  newKey();
  return job;
}

/** The form is locked meanwhile, so that what it shows is what is being sent. */
async function start(submit) {
  if (parts.fields.disabled) return;
  parts.fields.disabled = true;
  say(parts.problem);
  try {
    const job = await submit({ ...controls.read(), ...optionsFor(draft) });
    if (root.isConnected) location.hash = jobLink(job.id);
    else refreshHistory();
  } catch (error) {
    sayError(parts.problem, error);
    controls.unfoldNamed(error.message);
    parts.problem.scrollIntoView({ block: "nearest" });
    if (!root.isConnected) toast(error.message);
  }
  parts.fields.disabled = false;
  if (!location.hash) parts.text.focus();
  takeArrivals();
}

async function build() {
  await openDraft();
  parts = mount(root, "composer");
  controls = showControls(parts.controls, {}, { onChange: (options) => changeDraft({ options }) });
  showGoal = showGoals(parts.goals, (goal) => changeDraft({ goal }));
  controls.question.oninput = () => changeDraft({ question: controls.question.value });
  parts.text.oninput = () => change({ text: parts.text.value });
  parts.fetches.onchange = () => change({ fetches: parts.fetches.checked });
  parts.form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) start(send);
  };
  parts.choose.onclick = () => parts.picker.click();
  parts.picker.onchange = () => {
    addToComposer({ files: [...parts.picker.files] });
    parts.picker.value = "";
  };
  parts.example.onclick = () => start(sendExample);
  parts.form.onsubmit = (event) => {
    event.preventDefault();
    start(send);
  };
  addEventListener("beforeunload", (event) => {
    if (isCurrent() && (!parts.sending.hidden || wouldLoseFiles())) event.preventDefault();
  });
  fill();
}

export async function showComposer(main, signal) {
  await (building ??= build());
  if (signal.aborted) return;
  main.replaceChildren(root);
  takeArrivals();
  if (matchMedia("(pointer: fine)").matches) parts.text.focus();
}
