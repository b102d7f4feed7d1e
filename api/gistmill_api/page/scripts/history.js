// The list of past jobs, which keeps itself up to date while the tab is in view.

import { deleteJob, listJobs } from "./api.js";
import { html, partsOf } from "./dom.js";
import { dropSentDraft } from "./draft.js";
import { say, toast } from "./problems.js";
import { forget } from "./session.js";
import { percent } from "./wording.js";

const STEP = 40;
const MOST = 1000;
const REFRESH_MS = 4000;
const TYPING_PAUSE_MS = 200;
const STATUSES = { queued: "Waiting", running: "Working", failed: "Failed", canceled: "Canceled" };

const drawer = document.getElementById("history");
const parts = partsOf(drawer);
let limit = STEP;
let latest = 0;
let timer, drawn;

export const jobLink = (id) => `#job=${id}`;

function dayOf(job) {
  const created = new Date(job.created_at);
  if (created.toDateString() === new Date().toDateString()) return "Today";
  return created.toLocaleDateString("en", { dateStyle: "medium" });
}

function entry(job, hasNamesake) {
  const href = jobLink(job.id);
  const time = new Date(job.created_at).toLocaleTimeString([], { timeStyle: "short" });
  const status = STATUSES[job.status] ?? (hasNamesake && time);
  const link = html(
    "a",
    { href, title: job.name, "aria-current": href === location.hash ? "page" : null },
    html("span", { dir: "auto" }, job.name),
    status && html("small", { class: job.status }, status),
  );
  return html("li", {}, link);
}

function draw(jobs, words) {
  // Drawing the same again would swallow a click, and lose a screen reader's place.
  const shown = JSON.stringify([
    location.hash,
    words,
    jobs.map((job) => [job.id, job.name, job.status]),
  ]);
  if (shown === drawn) return;
  drawn = shown;
  const named = Map.groupBy(jobs, (job) => job.name);
  const focused = parts.days.querySelector(":focus")?.hash;
  const days = [...Map.groupBy(jobs, dayOf)].flatMap(([day, group]) => [
    html("h2", {}, day),
    html("ul", {}, ...group.map((job) => entry(job, named.get(job.name).length > 1))),
  ]);
  parts.days.replaceChildren(...days);
  if (!jobs.length)
    parts.days.append(
      html(
        "p",
        { class: "note" },
        words ? "No name or text has all those words." : "Your summaries will be listed here.",
      ),
    );
  if (focused) parts.days.querySelector(`[href="${focused}"]`)?.focus();
}

/** The server finds whole words. A name among the newest is found while it is still being typed. */
async function listFound(words) {
  const [page, recent] = await Promise.all([listJobs(limit, words), words && listJobs(limit)]);
  if (!words) return page;
  const typed = words.toLowerCase().split(/\s+/);
  const named = recent.jobs.filter(({ name }) =>
    typed.every((one) => name.toLowerCase().includes(one)),
  );
  const jobs = new Map([...page.jobs, ...named].map((job) => [job.id, job]));
  return { ...page, jobs: [...jobs.values()].sort((one, other) => (one.id < other.id ? 1 : -1)) };
}

export async function refreshHistory() {
  const turn = ++latest;
  const words = parts.search.value.trim();
  clearTimeout(timer);
  try {
    const page = await listFound(words);
    if (turn !== latest) return;
    draw(page.jobs, words);
    parts.older.hidden = !page.next_cursor || limit === MOST;
  } catch (error) {
    if (turn !== latest || error.code === "unauthorized") return;
    drawn = null;
    if (!parts.days.querySelector("a"))
      parts.days.replaceChildren(say(html("p", { class: "note" }), error.message));
  }
  timer = setTimeout(() => document.hidden || refreshHistory(), REFRESH_MS);
}

/** List an upload, which is no job yet, with the share that has been sent. Null when it has ended. */
export function showUpload(share) {
  parts.upload.hidden = share === null;
  parts.upload.replaceChildren("Uploading", html("small", { class: "running" }, percent(share)));
}

/** Remove a job from the server, and all that this browser keeps about it. */
export async function eraseJob(id) {
  await deleteJob(id);
  forget(id);
  await dropSentDraft(id);
}

export async function confirmErasing(job) {
  if (!confirm(`Delete “${job.name}” and everything stored with it?`)) return;
  await eraseJob(job.id);
  toast("Deleted.");
  if (location.hash === jobLink(job.id)) location.replace("#");
  else refreshHistory();
}

document.addEventListener("visibilitychange", () => latest && !document.hidden && refreshHistory());
parts.search.oninput = () => {
  limit = STEP;
  clearTimeout(timer);
  timer = setTimeout(refreshHistory, TYPING_PAUSE_MS);
};
parts.older.onclick = () => {
  limit = Math.min(limit * 2, MOST);
  refreshHistory();
};
drawer.onclick = (event) => {
  if (event.target.closest("a") && drawer.matches(":popover-open")) drawer.hidePopover();
};
